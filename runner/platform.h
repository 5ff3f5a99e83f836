/* What a run runs on. */
#ifndef RUNNER_PLATFORM_H
#define RUNNER_PLATFORM_H

#include "runner/values.h"

#include <stdbool.h>

struct platform {
    char *gpu; /* never "auto" or "real" */
    bool simulated;
    char *mpi;     /* null if not probed */
    char *claim;   /* what the MPI says about GPU support; may be null */
    json_t *ranks; /* each place that a rank has had, by its own text */
    bool crossed_nodes;
    double transfer_seconds; /* the probe's quickest */
    double launch_seconds;   /* the probe's, up to its last transfer */
    char *first_host;        /* of the latest launch */
};

/* Notes a `rank` event. */
void platform_add_rank(struct platform *platform, unsigned ranks, const char *const *fields);
/* Adds the places in a run.json. */
void platform_add_places(struct platform *platform, const json_t *run);
void platform_store(const struct platform *platform, json_t *run);
void platform_clear(struct platform *platform);

/* Of a run.json: "MPICH 4.0.2, GPU back end sim (simulated, not hardware)" */
char *platform_describe(const json_t *run);

#endif
