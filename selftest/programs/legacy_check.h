/* The assertion of the MPICH-style self-tests: its value is an error count. */
#ifndef SELFTEST_LEGACY_CHECK_H
#define SELFTEST_LEGACY_CHECK_H

#include <stdbool.h>
#include <stdio.h>

#define FAILS(condition) fails(condition, #condition, __LINE__)

static inline int fails(bool holds, const char *condition, int line)
{
    if (!holds)
        fprintf(stderr, "line %d: %s does not hold\n", line, condition);
    return !holds;
}

#endif
