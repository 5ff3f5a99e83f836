/* From one failing cell to the simplest one, and to the values under which it fails. */
#ifndef RUNNER_EXPLAIN_NARROW_H
#define RUNNER_EXPLAIN_NARROW_H

#include "runner/explain/lab.h"

struct narrowed {
    const struct cell_id *simplest;
    const struct cell_id *roomy; /* the same, before its count shrank */
};

/* Takes a point that fails alone. Gives it no derived datatype, or else spells out its own, if it
 * then still fails. */
const struct cell_id *narrow_layout(struct lab *lab, const struct cell_id *point);
/* Takes a point that fails alone. Updates the finding's `when`, `size`, `min_bytes` and `ranks`,
 * unless the time runs out first. */
struct narrowed narrow_down(struct lab *lab, const struct cell_id *example,
                            struct finding *finding);

#endif
