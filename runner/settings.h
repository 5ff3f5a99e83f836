/* A run's settings, as run.json keeps them and as a command repeats them. */
#ifndef RUNNER_SETTINGS_H
#define RUNNER_SETTINGS_H

#include "runner/options.h"
#include "runner/values.h"

json_t *settings_value(const struct options *options);

/* Adds the stored options that the command line does not replace. To run cells again,
 * this process also takes the run's folder and variables. */
bool settings_restore(struct options *options, const json_t *stored, GError **error);

/* The name of an option or variable that could make two runs' cells fare differently, or null. */
char *settings_difference(const json_t *one, const json_t *other);

/* Appends the flags that have all of the traits `with`, and none of `without`. */
void settings_append_flags(const struct options *options, unsigned with, unsigned without,
                           GString *command);
/* "cd FOLDER && env VARIABLES RUNNER" */
GString *settings_start_command(const char *runner);
/* A shell command that repeats this run's settings; it lacks only a selection. */
char *settings_rerun_command(const struct options *options, const char *runner, const char *gpu);

#endif
