/* 2 ranks, with --mca osc rdma. An accumulate into the caller's own window, from GPU memory with a
 * type that has gaps, gives a wrong result. */
#include "trace_gpu.h"

enum { COUNT = 331 };

int main(void)
{
    static int in[2 * COUNT];
    static int exposed[COUNT];
    const int rank = start();
    MPI_Datatype spread = MPI_DATATYPE_NULL;
    MPI_Win win = MPI_WIN_NULL;
    int wrong = 0;

    for (int i = 0; i < 2 * COUNT; i++)
        in[i] = 12345;
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spread);
    MPI_Type_commit(&spread);
    MPI_Win_create(exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Accumulate(upload(in, sizeof in), COUNT, spread, rank, 0, COUNT, MPI_INT, MPI_SUM, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    for (int i = 0; i < COUNT; i++)
        wrong += exposed[i] != 12345;
    return finish(0, wrong);
}
