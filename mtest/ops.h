/* The MPI handles of the matrix's reduction ops. */
#ifndef MTEST_OPS_H
#define MTEST_OPS_H

#include <mpi.h>

#include "dtp/layout.h"

/* The user-defined op works on items of this layout, until the next call. */
MPI_Op mtest_op(enum dtp_op op, const struct dtp_layout *layout);
void mtest_ops_free(void);

#endif
