/* What the file calls have in common: each rank moves its own part of one file. */
#ifndef TESTS_IO_ACCESS_H
#define TESTS_IO_ACCESS_H

#include "mtest/mtest.h"

#ifdef MTEST_HAVE_IO
/* A call's arguments. */
struct access {
    bool writes;
    MPI_File file;
    MPI_Offset offset;
    void *ptr;
    MPI_Count count;
    MPI_Datatype type;
};

/* A read and the write that mirrors it. */
struct file_call {
    /* Makes the call, completes it and leaves its status in the cell. False after an error. */
    bool (*make)(struct mtest_cell *c, const struct access *a);
    enum { OWN_POINTER, AT_OFFSET, SHARED_POINTER } place;
};

void test_file_call(struct mtest_cell *c, const struct file_call *call, bool writes);
#endif

#endif
