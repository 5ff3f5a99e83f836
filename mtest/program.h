/* The parts of mtest_main, for a program that has more to do. */
#ifndef MTEST_PROGRAM_H
#define MTEST_PROGRAM_H

#include "mtest/mtest.h"
#include "mtest/options.h"

/* Runs the selected cells in a world that has started, ends it, and gives the exit status. Here
 * a CPU touch of device memory kills. */
int mtest_run_and_end(const struct mtest *tests, const struct mtest_options *options);

#endif
