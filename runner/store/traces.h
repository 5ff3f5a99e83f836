/* traces.jsonl: what each bug's trace gave. Reports take a bug's title from here, so a folder
 * needs no catalogue. */
#ifndef RUNNER_STORE_TRACES_H
#define RUNNER_STORE_TRACES_H

#include "runner/cell/bug.h"

#include <glib.h>
#include <stdbool.h>

#define TRACES_FILE "traces.jsonl"

enum trace_outcome { TRACE_FAILS, TRACE_PASSES, TRACE_FAILS_OTHERWISE, TRACE_CANNOT_RUN };

struct trace_result {
    struct bug_label bug;
    char *settings; /* the line's and the profile's, as ids end in them */
    enum trace_outcome outcome;
    char *message;
    char *command;
};

bool traces_append(const char *folder, const struct trace_result *result, GError **error);
/* An array of struct trace_result. It is empty if the folder has no such file, and short after an
 * error. */
GPtrArray *traces_load(const char *folder, GError **error);
/* Takes a verdict's `bug`. Null if there is none, and the bare name if its trace is not there. */
char *traces_describe(const GPtrArray *traces, const char *bug);
/* The first result for that bug, or null. */
const struct trace_result *traces_find(const GPtrArray *traces, const char *bug);

#endif
