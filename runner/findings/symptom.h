/* How a cell failed, without what differs from cell to cell. */
#ifndef RUNNER_FINDINGS_SYMPTOM_H
#define RUNNER_FINDINGS_SYMPTOM_H

#include "runner/journal.h"

#define WRONG_DATA "wrong data"

/* Such as "the CPU touches device memory in ompi_op_reduce". Empty for a hang. */
char *symptom_of(const json_t *cell);
/* A crash may come in another function when the cell changes a little. */
bool symptoms_are_alike(const char *one, const char *other);

#endif
