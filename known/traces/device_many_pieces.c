/* 2 ranks, with --mca btl self,smcuda. The memory is the host's. A put of some thousand pieces
 * makes smcuda call a null pointer; sm does not. */
#include "trace_gpu.h"

enum { COUNT = 8192 };

int main(void)
{
    static long in[COUNT];
    static long exposed[COUNT][2];
    const int rank = start();
    MPI_Datatype gapped = MPI_DATATYPE_NULL;
    MPI_Win win = MPI_WIN_NULL;

    in[COUNT - 1] = 12345;
    MPI_Type_vector(COUNT, 1, 2, MPI_LONG, &gapped);
    MPI_Type_commit(&gapped);
    MPI_Win_create(exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Put(in, COUNT, MPI_LONG, 1 - rank, 0, 1, gapped, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    return finish(12345, exposed[COUNT - 1][0]);
}
