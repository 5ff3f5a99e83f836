/* Turns a list line into a command for mpiexec or its like. */
#ifndef RUNNER_LAUNCHER_H
#define RUNNER_LAUNCHER_H

#include "runner/face.h"
#include "runner/line.h"
#include "runner/process.h"

struct launcher {
    const struct options *options;
    char **words; /* null under MPITEST_SINGLETON */
    char **wrapper;
    bool is_open_mpi; /* Hydra needs no options */
    bool is_srun;
    bool is_intel;
    struct face face;
    unsigned cores;
    const char *yield_library;
    char *scratch; /* the jobs' MTEST_SCRATCH; null during the probe */
    GHashTable *announced;
};

bool launcher_open(struct launcher *launcher, const struct options *options,
                   const struct suite *suite, GError **error);
void launcher_clear(struct launcher *launcher);

/* The command up to and including the line's arguments. `settings` are NAME=VALUE for a plain
 * program, and null for a matrix program. What is set on the user's behalf is printed, once. */
struct command launcher_command(struct launcher *launcher, const struct list_line *line,
                                const struct list_line *profile, const GPtrArray *settings);

#endif
