/* 2 ranks, with --mca osc rdma. MPI_Win_flush_all does not wait for a target that MPI_Win_lock has
 * locked. MPI_Win_flush does. */
#include "trace.h"

int main(void)
{
    const int rank = start();
    int exposed = 12345;
    int got = 0;
    MPI_Win win = MPI_WIN_NULL;

    MPI_Win_create(&exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_lock(MPI_LOCK_SHARED, 1 - rank, 0, win);
    MPI_Get(&got, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, win);
    MPI_Win_flush_all(win);

    const int found = got;

    MPI_Win_unlock(1 - rank, win);
    MPI_Win_free(&win);
    return finish(12345, found);
}
