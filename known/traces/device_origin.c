/* 2 ranks, with --mca osc rdma. The CPU reads an origin buffer in device memory. */
#include "trace_gpu.h"

int main(void)
{
    const int rank = start();
    const int in = 12345;
    int exposed = 0;
    MPI_Win win = MPI_WIN_NULL;

    MPI_Win_create(&exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Put(upload(&in, sizeof in), 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    return finish(12345, exposed);
}
