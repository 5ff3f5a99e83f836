/* The cells of a run: those of its lists, its shard, or the failures of an earlier run. */
#ifndef RUNNER_RUN_SELECTION_H
#define RUNNER_RUN_SELECTION_H

#include "runner/lists/planner.h"

/* `more` are ids to add where a program can run them, or null. Call plan_clear afterwards. */
bool select_cells(struct plan *plan, const GPtrArray *more, const struct options *options,
                  const struct suite *suite, GError **error);

#endif
