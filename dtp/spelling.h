/* Finds the word that a user probably meant. */
#ifndef DTP_SPELLING_H
#define DTP_SPELLING_H

#include <stddef.h>

/* Insertions, deletions, replacements and swaps of neighbours, ignoring letter case. */
size_t dtp_edit_distance(const char *word, const char *other);

/* The closest of `choices`, which a null pointer ends. Null only if there are none. */
const char *dtp_nearest(const char *word, const char *const *choices);

#endif
