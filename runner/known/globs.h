/* Finds which of many globs match a text, without trying each.
 *
 * A text can match a glob only if it holds each of the glob's literal runs. So each glob is filed
 * under its rarest run, and is tried only on texts that hold that. */
#ifndef RUNNER_KNOWN_GLOBS_H
#define RUNNER_KNOWN_GLOBS_H

#include <glib.h>

struct glob_index;

/* It borrows the globs. */
struct glob_index *glob_index_new(const GPtrArray *globs);
void glob_index_free(struct glob_index *index);

/* The places of the globs that match, as guint, in order. */
GArray *glob_index_match(const struct glob_index *index, const char *text);

#endif
