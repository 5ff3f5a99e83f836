/* Named sets of variables and launcher options: `NAME [env=...] [mpiexecarg=...]` on each line. */
#ifndef RUNNER_LISTS_PROFILES_H
#define RUNNER_LISTS_PROFILES_H

#include "runner/cli/suite.h"
#include "runner/lists/line.h"

/* Each is a struct list_line with no program. Without -profiles there is one, whose name is empty.
 */
GPtrArray *profiles_read(const struct options *options, const struct suite *suite, GError **error);

#endif
