/* Turns a list line into a command for mpiexec or its like. */
#ifndef RUNNER_LAUNCHER_H
#define RUNNER_LAUNCHER_H

#include "runner/face.h"
#include "runner/options.h"
#include "runner/process.h"
#include "runner/testlist.h"

struct launcher {
    char **words;
    char **wrapper;
    bool is_open_mpi; /* Hydra and srun pass the environment on, and need no options */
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
                                const GPtrArray *settings);

#endif
