/* Shell commands that repeat this run's settings. */
#ifndef RUNNER_STORE_RERUN_H
#define RUNNER_STORE_RERUN_H

#include "runner/cli/options.h"

/* Appends the flags that have all of the traits `with`, and none of `without`. */
void rerun_append_flags(const struct options *options, unsigned with, unsigned without,
                        GString *command);
/* "cd FOLDER && env VARIABLES RUNNER" */
GString *rerun_start(const char *runner);
/* A shell command that repeats this run's settings; it lacks only a selection. */
char *rerun_command(const struct options *options, const char *runner, const char *gpu);

#endif
