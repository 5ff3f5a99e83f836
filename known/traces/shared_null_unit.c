/* 2 ranks, with --mca osc ucx. The query for MPI_PROC_NULL gives a wrong displacement unit. */
#include "trace.h"

int main(void)
{
    const int rank = start();
    MPI_Win win = MPI_WIN_NULL;
    MPI_Aint size = 0;
    void *base = NULL;
    int unit = 0;

    MPI_Win_allocate_shared(8, 1 + rank, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);
    MPI_Win_shared_query(win, MPI_PROC_NULL, &size, &unit, &base);
    MPI_Win_free(&win);
    return finish(1, unit);
}
