/* Shrinks a datatype by editing the choices that drew it, so that each candidate is valid. */
#ifndef RUNNER_EXPLAIN_SHAPE_H
#define RUNNER_EXPLAIN_SHAPE_H

#include "runner/explain/lab.h"

/* Spells out the point's random layouts in its id, if it then still fails: as one shape for all, or
 * else as one for each side of each rank. */
void shape_fix(struct lab *lab, const struct cell_id **point);
/* The same with no experiment, so with all that its ranks drew. */
const struct cell_id *shape_as_drawn(struct lab *lab, const struct cell_id *point);
/* As shape_fix, and makes it simpler. */
void shape_shrink(struct lab *lab, const struct cell_id **point);
/* A bit for each constructor of its shape, other than contiguous. */
unsigned shape_constructors(const struct cell_id *point);
/* Names them, if there are any. */
void shape_add_clause(const struct cell_id *point, GPtrArray *condition);

#endif
