/* From one failing cell to the simplest one, and to the values under which it fails. */
#ifndef RUNNER_EXPLAIN_NARROW_H
#define RUNNER_EXPLAIN_NARROW_H

#include "runner/explain/lab.h"

/* Takes a point that fails alone, and returns the simplest found. Updates the finding's `when`,
 * `size`, `min_bytes` and `np`, unless the time runs out first. */
json_t *narrow_down(struct lab *lab, const json_t *example, json_t *finding);

#endif
