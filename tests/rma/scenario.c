#include "tests/rma/scenario.h"

#include <string.h>

bool expose(struct mtest_cell *c, const struct mtest_buf *buf, int target,
            struct exposure *exposure)
{
    static int nothing;
    void *empty = strcmp(mtest_value(c, "empty"), "null") == 0 ? NULL : &nothing;

    if (!mtest_allocate(c))
        return false;
    exposure->start = buf ? (char *)buf->ptr - (char *)buf->allocation : 0;
    MTEST_MPI(PMPI_Bcast(&exposure->start, 1, MPI_AINT, target, c->comm));
    return MTEST_MPI(MPI_Win_create(buf ? buf->allocation : empty,
                                    buf ? (MPI_Aint)buf->allocation_size : 0, 1, MPI_INFO_NULL,
                                    c->comm, &exposure->win)) &&
           MTEST_MPI(PMPI_Win_set_errhandler(exposure->win, MPI_ERRORS_RETURN));
}

void settle(const struct mtest_cell *c, MPI_Win win)
{
    MTEST_MPI(PMPI_Barrier(c->comm));
    if (MTEST_MPI(PMPI_Win_lock(MPI_LOCK_EXCLUSIVE, c->rank, 0, win)))
        MTEST_MPI(PMPI_Win_unlock(c->rank, win));
    MTEST_MPI(PMPI_Barrier(c->comm));
}
