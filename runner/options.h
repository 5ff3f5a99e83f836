/* The command line and the variables that stand in for it. */
#ifndef RUNNER_OPTIONS_H
#define RUNNER_OPTIONS_H

#include <glib.h>
#include <stdbool.h>

struct options {
    char **lists;
    const char *gpu;
    char *memtypes;
    const char *level;
    guint64 seed;
    GPtrArray *only, *skip;
    const char *results; /* this and the next three may be null */
    const char *known;
    const char *mpiexec;
    const char *wrapper;
    guint64 timeout;
    bool list, help, version;
};

extern const char options_help[];

/* Call options_clear afterwards, whatever the result. */
bool options_parse(struct options *options, char *const *arguments, GError **error);
void options_clear(struct options *options);

/* Adds the options that fix a matrix program's cells, for listing them and for running them. */
void options_for_program(const struct options *options, const char *gpu, unsigned ranks,
                         GPtrArray *words);

/* A shell command that repeats this run's settings; it lacks only a selection. */
char *options_rerun_command(const struct options *options, const char *runner, const char *gpu);

#endif
