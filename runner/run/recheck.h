/* Runs a few new failures of each test once more, alone. Their first verdicts stand. */
#ifndef RUNNER_RUN_RECHECK_H
#define RUNNER_RUN_RECHECK_H

#include "runner/store/results.h"
#include "runner/supervise/site.h"

bool recheck_failures(const struct plan *plan, struct site *site, struct results *results,
                      GError **error);

#endif
