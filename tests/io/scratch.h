/* A file that the ranks of a communicator share, written and read without MPI. Trouble with the
 * folder says nothing about the MPI, so it ends the job with no verdict. */
#ifndef TESTS_IO_SCRATCH_H
#define TESTS_IO_SCRATCH_H

#include <limits.h>

#include "mtest/mtest.h"

/* The rank whose buffer stands for the file's bytes. */
enum { SCRATCH_OWNER = 0 };

struct scratch {
    char path[PATH_MAX];
    MPI_Offset start; /* where the owner's `ptr` lies in the file */
};

/* Collective. Makes a file of the owner's whole allocation, gaps and guards too. */
void scratch_create(struct scratch *file, const struct mtest_cell *c,
                    const struct mtest_buf *image);

/* Collective, once MPI has closed the file. Reads it back into that allocation, and removes it. */
void scratch_collect(const struct scratch *file, const struct mtest_cell *c,
                     const struct mtest_buf *image);

#endif
