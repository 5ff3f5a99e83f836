/* What some failures share, as far as that sets them apart from the cells that passed. */
#ifndef RUNNER_FINDINGS_CONDITION_H
#define RUNNER_FINDINGS_CONDITION_H

#include "runner/findings/evidence.h"

/* Stands for the memory of either side. */
enum { EITHER_AXIS = MOST_AXES };

struct clause {
    int axis;
    guint64 values;
};

struct condition {
    struct clause clauses[3]; /* more would not be read */
    guint count;
    bool needs_size; /* in each test, the smallest that failed there */
    guint64 passes;  /* cells of these tests that meet it, and passed */
};

bool clause_holds(struct clause clause, const struct sample *sample);

/* Every failure meets it, and each part of it is unlikely to be chance. */
struct condition condition_of(const struct evidence *evidence, const GPtrArray *failures);
/* Axis -> values. "memory" is that of either side. */
json_t *condition_value(const struct evidence *evidence, const struct condition *condition);

#endif
