/* -batch writes a script that runs each line and keeps its output; checktests judges that. */
#ifndef RUNNER_BATCH_BATCH_H
#define RUNNER_BATCH_BATCH_H

#include "runner/cli/suite.h"
#include "runner/store/results.h"

bool batch_write(const struct plan *plan, const struct options *options, const struct suite *suite,
                 GError **error);
/* Makes a results folder with one cell for each line. */
bool batch_check(struct results *results, struct options *options, GError **error);

#endif
