/* Shrinks a datatype by editing the choices that drew it, so that each candidate is valid. */
#ifndef RUNNER_EXPLAIN_SHAPE_H
#define RUNNER_EXPLAIN_SHAPE_H

#include "runner/explain/lab.h"

/* Gives all of the point's random layouts one shape that still fails, and makes it simpler. */
void shape_shrink(struct lab *lab, json_t **point);
/* The constructors of its shape other than contiguous; or null. */
json_t *shape_constructors(const json_t *point);

#endif
