/* 2 ranks, with --mca osc rdma and CUDA support. An empty window at a null address is refused. */
#include "trace_gpu.h"

int main(void)
{
    MPI_Win win = MPI_WIN_NULL;

    start();
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);

    const int error = MPI_Win_create(NULL, 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);

    if (error == MPI_SUCCESS)
        MPI_Win_free(&win);
    return finish(MPI_SUCCESS, error);
}
