/* What the one-sided scenarios share. */
#ifndef TESTS_RMA_SCENARIO_H
#define TESTS_RMA_SCENARIO_H

#include "mtest/mtest.h"

/* A window over a buffer's whole allocation, with displacements in bytes. */
struct exposure {
    MPI_Win win;
    MPI_Aint start; /* where the data begins; the same on all ranks */
};

/* Collective. Allocates the cell's buffers. A rank with no buffer exposes nothing. */
bool expose(struct mtest_cell *c, const struct mtest_buf *buf, int target,
            struct exposure *exposure);

/* Collective. Makes the window's public and private copies agree, between two passive epochs. */
void settle(const struct mtest_cell *c, MPI_Win win);

#endif
