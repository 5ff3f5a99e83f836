/* The standard's names for the classes of MPI's errors, which no MPI call gives. */
#ifndef MTEST_ERROR_CLASS_H
#define MTEST_ERROR_CLASS_H

/* Such as "MPI_ERR_TRUNCATE". A class that no call under test should give is "MPI_ERR_UNKNOWN". */
const char *mtest_error_class_name(int error_class);

#endif
