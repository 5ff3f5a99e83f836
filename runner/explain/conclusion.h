/* What the experiments on one example say about a whole finding. */
#ifndef RUNNER_EXPLAIN_CONCLUSION_H
#define RUNNER_EXPLAIN_CONCLUSION_H

#include "runner/explain/lab.h"

#define NOT_NARROWED "not narrowed down in time"

/* Sets the finding's `simplest_summary`. The condition and the size become the finding's own only
 * if all of its failures meet them. */
void conclude(const struct lab *lab, const struct cell_id *point, GPtrArray *when, enum size size,
              struct finding *finding);

#endif
