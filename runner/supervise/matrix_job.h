/* Launches a matrix program again and again, until each of its cells has a verdict. */
#ifndef RUNNER_SUPERVISE_MATRIX_JOB_H
#define RUNNER_SUPERVISE_MATRIX_JOB_H

#include "runner/supervise/ledger.h"

void matrix_job_run(struct ledger *ledger, const struct job *job);

#endif
