/* Reads lists: a program, a folder or `!FOLDER:TARGET` on each line. */
#ifndef RUNNER_LISTS_TESTLIST_H
#define RUNNER_LISTS_TESTLIST_H

#include "runner/cli/suite.h"
#include "runner/lists/line.h"

/* The lines that name programs and targets, in order, or null. */
GPtrArray *testlist_read(const struct options *options, const struct suite *suite, GError **error);

#endif
