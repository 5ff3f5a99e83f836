/* A reproducer's elements, datatypes and reduction op. */
#ifndef RUNNER_EXPLAIN_REPRO_TYPE_H
#define RUNNER_EXPLAIN_REPRO_TYPE_H

#include "runner/explain/point.h"

/* Defines `element`, VALUES and VALUE_TYPE, and value(); for a reduction also reduced() and OP. */
void repro_append_values(GString *source, const json_t *point);
/* Statements that make `base`, and `derived` if there is a layout. */
void repro_append_types(GString *source, const json_t *point, const struct dtp_layout *layout,
                        GString *ending);

#endif
