/* The MPI datatypes of base types and layouts. */
#ifndef MTEST_DATATYPES_H
#define MTEST_DATATYPES_H

#include <mpi.h>

#include "dtp/layout.h"

/* Each returns an MPI error code, and gives a committed or a predefined type. */
int mtest_base_type_create(const struct dtp_type *base, MPI_Datatype *type);
/* For a layout that is its base type alone, `*type` is `base` itself. */
int mtest_layout_type_create(const struct dtp_layout *layout, MPI_Datatype base,
                             MPI_Datatype *type);

/* Frees the type unless it is null, predefined or `keep`. */
int mtest_type_free(MPI_Datatype *type, MPI_Datatype keep);

#endif
