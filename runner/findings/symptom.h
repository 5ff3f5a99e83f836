/* How a cell failed, without what differs from cell to cell. */
#ifndef RUNNER_FINDINGS_SYMPTOM_H
#define RUNNER_FINDINGS_SYMPTOM_H

#include "runner/journal.h"

#define WRONG_DATA "wrong data"

/* Such as "the CPU touches device memory in ompi_op_reduce". Empty for a hang. */
char *symptom_of(const json_t *cell);
/* A crash may come in another function when the cell changes a little. */
bool symptoms_are_alike(const char *one, const char *other);
/* Both are the CPU's touch of device memory, or signals, or errors that MPI returns. */
bool symptoms_are_of_a_kind(const char *one, const char *other);
/* Their functions' names begin with the same three words, such as mca_coll_cuda. */
bool symptoms_share_component(const char *one, const char *other);

#endif
