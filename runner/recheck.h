/* Runs a few new failures of each test once more, alone. Their first verdicts stand. */
#ifndef RUNNER_RECHECK_H
#define RUNNER_RECHECK_H

#include "runner/run.h"

/* No cell may be pending. */
void recheck_failures(struct run *run);

#endif
