/* Finds out, in a launch of its own, what the run will run on and whether that can work. */
#ifndef RUNNER_PROBE_H
#define RUNNER_PROBE_H

#include "runner/launcher.h"

struct platform {
    char *gpu; /* never "auto" or "real" */
    bool simulated;
    char *mpi;   /* null if not probed */
    char *claim; /* what the MPI says about GPU support; may be null */
    GPtrArray *hosts, *devices;
};

/* Plain programs with no real back end need no launch: nothing is left to resolve. */
bool probe_platform(struct platform *platform, struct launcher *launcher,
                    const struct options *options, const struct suite *suite, bool has_matrix,
                    GError **error);
void platform_clear(struct platform *platform);

/* Notes a `rank` event's host and device. */
void platform_add_rank(struct platform *platform, const char *host, const char *device);

/* "MPICH 4.0.2, GPU back end sim (simulated, not hardware)" */
char *platform_describe(const struct platform *platform);

#endif
