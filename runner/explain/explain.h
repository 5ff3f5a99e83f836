/* -explain: experiments on each finding, then its reproducer and its bug report. */
#ifndef RUNNER_EXPLAIN_EXPLAIN_H
#define RUNNER_EXPLAIN_EXPLAIN_H

#include "runner/cli/suite.h"
#include "runner/store/results.h"

/* The results are open. */
bool explain(struct results *results, const struct options *options, const struct suite *suite,
             GError **error);

#endif
