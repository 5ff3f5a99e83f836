/* A run from its plan to its last cell: a new one, or one that is resumed. */
#ifndef RUNNER_RUN_EXECUTE_H
#define RUNNER_RUN_EXECUTE_H

#include "runner/known/rules.h"
#include "runner/store/results.h"
#include "runner/supervise/site.h"

/* Under -resume the results are open. Returns whether there are results to report, which there may
 * be after an error too. */
bool execute(struct plan *plan, const struct known *known, struct results *results,
             const struct options *options, const struct suite *suite, GError **error);

/* Is the probed site's platform that of an earlier run? */
bool check_same_platform(const struct site *site, const struct run_info *earlier, GError **error);

#endif
