/* -explain: experiments on each finding, then its reproducer and its bug report. */
#ifndef RUNNER_EXPLAIN_EXPLAIN_H
#define RUNNER_EXPLAIN_EXPLAIN_H

#include "runner/run.h"

/* The run's results are open. Sets run->error if it fails. */
bool explain_run(struct run *run);

#endif
