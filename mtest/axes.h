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

/* Names the program's tests, which one with no name ends. */
void mtest_axes_declare(const struct mtest *tests);
/* Of the library's axes and those of the program's tests, the one most like `name`. */
const char *mtest_nearest_axis(const char *name);

/* The plan holds until the next call. False if the test takes none of the types asked for. */
bool mtest_plan(const struct mtest *test, const struct mtest_options *options, int np,
                struct dtp_plan *plan);

#endif
