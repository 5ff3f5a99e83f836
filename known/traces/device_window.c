/* 2 ranks, with --mca osc rdma. Device memory cannot be a window, nor be attached to one. */
#include "trace_gpu.h"

int main(void)
{
    const int zero = 0;
    int refusals = 0;
    MPI_Win win = MPI_WIN_NULL;

    start();

    void *memory = upload(&zero, sizeof zero);

    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    refusals += MPI_Win_attach(win, memory, sizeof zero) != MPI_SUCCESS;
    MPI_Win_free(&win);
    if (MPI_Win_create(memory, sizeof zero, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win) == MPI_SUCCESS)
        MPI_Win_free(&win);
    else
        refusals++;
    return finish(0, refusals);
}
