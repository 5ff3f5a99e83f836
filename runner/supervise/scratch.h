/* The folder for the tests' files. The runner owns it, since a rank that dies removes nothing. */
#ifndef RUNNER_SUPERVISE_SCRATCH_H
#define RUNNER_SUPERVISE_SCRATCH_H

#include "runner/cli/options.h"

/* Refuses a place that would fail the file tests, before any time is spent. */
bool scratch_check(const struct options *options, bool has_file_tests, GError **error);

/* Makes a new folder in MTEST_SCRATCH, or else in `fallback`. Returns its absolute path, or null.
 */
char *scratch_folder_make(const char *fallback, GError **error);

/* Removes it with all that it holds, or warns. */
void scratch_folder_remove(const char *folder);

#endif
