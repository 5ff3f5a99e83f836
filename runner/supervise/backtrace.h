/* The stacks that ranks sent from a crash or a stall, with source lines where addr2line has them.
 */
#ifndef RUNNER_SUPERVISE_BACKTRACE_H
#define RUNNER_SUPERVISE_BACKTRACE_H

#include "runner/cell/event.h"

#include <glib.h>

/* An empty array of stacks. */
GPtrArray *backtraces_new(void);

/* A crash, touch or stall event starts a stack; a frame event adds to its rank's latest one. */
void backtraces_take(GPtrArray *stacks, const struct event *event);
bool backtraces_have(const GPtrArray *stacks, const char *id, const char *rank);
/* Forgets the stalls in a cell that ended after all. */
void backtraces_forget_stalls(GPtrArray *stacks, const char *id);

/* Modules are named as the ranks saw them, from `folder`. */
void backtraces_resolve(GPtrArray *stacks, const char *folder);
char *backtraces_text(const GPtrArray *stacks);
/* The innermost frames of the first crash, or else of the first rank that stalled in the test. */
GPtrArray *backtraces_top(const GPtrArray *stacks);

#endif
