/* The axes of a test. */
#ifndef MTEST_AXES_H
#define MTEST_AXES_H

#include "mtest/mtest.h"
#include "mtest/options.h"

/* In the order of their axes' values. */
enum mtest_position { MTEST_INSIDE, MTEST_AT_BASE, MTEST_ON_ELEMENT, MTEST_SLICE };
enum mtest_layouts {
    MTEST_CONTIGUOUS,
    MTEST_RANDOM,
    MTEST_RANDOM_SEND,
    MTEST_RANDOM_RECV,
    MTEST_BACKWARD
};

/* The plan holds until the next call. False if the test takes none of the types asked for. */
bool mtest_plan(const struct mtest *test, const struct mtest_options *options, int np,
                struct dtp_plan *plan);

#endif
