/* Launches a matrix program again and again, until each of its cells has a verdict. */
#ifndef RUNNER_MATRIX_H
#define RUNNER_MATRIX_H

#include "runner/run.h"

void matrix_run(struct run *run, const struct job *job);

#endif
