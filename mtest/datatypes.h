/* The MPI handles of the matrix's types and ops. */
#ifndef MTEST_DATATYPES_H
#define MTEST_DATATYPES_H

#include <mpi.h>

#include "dtp/layout.h"

MPI_Datatype mtest_base_type(const struct dtp_type *type);

/* The user-defined op works on items of this layout, until the next call. */
MPI_Op mtest_op(enum dtp_op op, const struct dtp_layout *layout);
void mtest_ops_free(void);

#endif
