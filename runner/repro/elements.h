/* A reproducer's elements: their C type, their values and what a reduction makes of them. */
#ifndef RUNNER_REPRO_ELEMENTS_H
#define RUNNER_REPRO_ELEMENTS_H

#include "runner/cell/id.h"

#define FOLD_TO_FIRST "a"
#define FOLD_TO_LAST "b"

/* The cell's op, as an expression in a and b. */
const char *repro_fold(const struct cell_id *id);
/* Defines `element` and value(). */
void repro_append_value(GString *source, const struct cell_id *id, bool has_turns);
/* Defines mix(), which stands for a user's op. */
void repro_append_mix(GString *source);
void repro_append_reduced(GString *source, const struct cell_id *id);
/* An expression that copies an element between two char pointers, without its gaps. */
char *repro_element_copy(const struct cell_id *id, const char *to, const char *from);
/* A condition on the index i, to follow another: that this byte is not a long double's padding. */
const char *repro_byte_counts(const struct cell_id *id);

#endif
