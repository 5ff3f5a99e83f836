/* A reproducer's elements, datatypes and reduction op. */
#ifndef RUNNER_REPRO_CONSTRUCTORS_H
#define RUNNER_REPRO_CONSTRUCTORS_H

#include "runner/repro/drawn_layout.h"

/* Defines `element`, VALUES and VALUE_TYPE, and value(); for a reduction also reduced() and OP. */
void repro_append_values(GString *source, const struct cell_id *id);
/* Statements that zero the padding within the array `values`, if its elements have any. */
void repro_append_clearing(GString *source, const struct cell_id *id);
/* Statements that make `base`, and `derived` if there is a layout. */
void repro_append_types(GString *source, const struct cell_id *id, const struct dtp_layout *layout,
                        GString *ending);

#endif
