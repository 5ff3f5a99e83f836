/* A run's settings, as its results keep them. */
#ifndef RUNNER_STORE_SETTINGS_H
#define RUNNER_STORE_SETTINGS_H

#include "runner/base/values.h"
#include "runner/cli/options.h"

struct settings {
    GPtrArray *values[OPTION_COUNT]; /* null for an option that was not given */
    char *folder;                    /* where the run was started */
    GPtrArray *environment;          /* the variables that steer it, with secrets masked */
};

/* Each replaces what the settings held. */
void settings_capture(struct settings *settings, const struct options *options);
void settings_read(struct settings *settings, const json_t *value);
json_t *settings_value(const struct settings *settings);
void settings_clear(struct settings *settings);

/* The option's last value, or "". */
const char *settings_text(const struct settings *settings, enum option option);
/* The name of an option or variable that could make two runs' cells fare differently, or null. */
char *settings_difference(const struct settings *one, const struct settings *other);

/* Whether NAME=VALUE steers the tests or an MPI, so that a rerun needs it too. */
bool variable_steers_run(const char *setting);
/* Those of this process. */
GPtrArray *steering_variables(void);
/* With `to` in place of the folder `from`, wherever a path begins with that. */
char *with_folder(const char *text, const char *from, const char *to);

#endif
