/* A reproducer's datatypes. */
#ifndef RUNNER_REPRO_CONSTRUCTORS_H
#define RUNNER_REPRO_CONSTRUCTORS_H

#include "runner/repro/drawn_layout.h"

/* Statements that make the types, with $base for the base type. Returns the name of each layout's.
 */
GPtrArray *repro_append_types(GString *source, const struct cell_id *id, const GPtrArray *layouts);

#endif
