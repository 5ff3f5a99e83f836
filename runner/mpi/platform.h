/* What a run runs on. All zero is empty. */
#ifndef RUNNER_MPI_PLATFORM_H
#define RUNNER_MPI_PLATFORM_H

#include <glib.h>
#include <stdbool.h>

/* Where a rank has been. */
struct place {
    unsigned ranks, rank;
    const char *host, *device, *device_name;
};

struct platform {
    char *gpu; /* never "auto" or "real" */
    bool simulated;
    char *mpi;         /* null if not probed */
    char *claim;       /* what the MPI says about GPU support; may be null */
    GPtrArray *places; /* each once, or null */
    GHashTable *seen;
    bool crossed_nodes;
};

void platform_add_place(struct platform *platform, struct place place);
/* Takes the other's places, and whatever else it does not know itself. */
void platform_absorb(struct platform *platform, const struct platform *other);
void platform_clear(struct platform *platform);

/* The name of the first device, or "". */
const char *platform_device(const struct platform *platform);
/* "MPICH 4.0.2, GPU back end sim (simulated, not hardware)" */
char *platform_describe(const struct platform *platform);

#endif
