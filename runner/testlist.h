/* Reads lists: a program, a folder or `!FOLDER:TARGET` on each line. */
#ifndef RUNNER_TESTLIST_H
#define RUNNER_TESTLIST_H

#include "runner/line.h"
#include "runner/suite.h"

/* The lines that name programs and targets, in order, or null. */
GPtrArray *testlist_read(const struct options *options, const struct suite *suite, GError **error);

#endif
