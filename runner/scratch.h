/* The folder for the tests' files. The runner owns it, since a rank that dies removes nothing. */
#ifndef RUNNER_SCRATCH_H
#define RUNNER_SCRATCH_H

#include <glib.h>

/* Makes a new folder in MTEST_SCRATCH, or else in `fallback`. Returns its absolute path, or null.
 */
char *scratch_folder_make(const char *fallback, GError **error);

/* Removes it with all that it holds, or warns. */
void scratch_folder_remove(const char *folder);

#endif
