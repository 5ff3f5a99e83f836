/* 2 ranks, with --mca osc ucx. MPI_Accumulate reads a contiguous origin from the buffer's address,
 * not from its true lower bound. */
#include "trace.h"

int main(void)
{
    const int rank = start();
    const int in[2] = { -1, 12345 };
    const int second = 1;
    int exposed = 0;
    MPI_Datatype shifted = MPI_DATATYPE_NULL;
    MPI_Win win = MPI_WIN_NULL;

    MPI_Type_create_indexed_block(1, 1, &second, MPI_INT, &shifted);
    MPI_Type_commit(&shifted);
    MPI_Win_create(&exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Accumulate(in, 1, shifted, 1 - rank, 0, 1, MPI_INT, MPI_SUM, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    return finish(12345, exposed);
}
