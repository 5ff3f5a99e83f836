/* Each kind of memory that the MPI claims under the info key mpi_memory_alloc_kinds works. */
#ifndef TESTS_MEMORY_ALLOC_KINDS_H
#define TESTS_MEMORY_ALLOC_KINDS_H

#include "mtest/mtest.h"

extern const struct dtp_axis alloc_kinds_axes[];

void alloc_kinds(struct mtest_cell *c);
/* Ends the session that the cells share. */
void alloc_kinds_end(void);

#endif
