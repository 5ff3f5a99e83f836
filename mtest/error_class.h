/* The words for MPI's errors. */
#ifndef MTEST_ERROR_CLASS_H
#define MTEST_ERROR_CLASS_H

#include <mpi.h>

/* In place of MPI_Error_string. */
void mtest_error_text(int code, char text[MPI_MAX_ERROR_STRING]);

/* Such as "MPI_ERR_TRUNCATE". A class that no call under test should give is "MPI_ERR_UNKNOWN". */
const char *mtest_error_class_name(int error_class);

#endif
