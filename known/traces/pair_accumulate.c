/* 2 ranks, with --mca osc ucx. MPI_Accumulate on a pair type with padding overruns the heap. */
#include "trace.h"

enum { COUNT = 513 };

int main(void)
{
    static struct {
        double value;
        int index;
    } exposed[COUNT], operand[COUNT];
    const int rank = start();
    MPI_Win win = MPI_WIN_NULL;

    operand[COUNT - 1].value = 12345;
    MPI_Win_create(exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Accumulate(operand, COUNT, MPI_DOUBLE_INT, 1 - rank, 0, COUNT, MPI_DOUBLE_INT, MPI_MAXLOC,
                   win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    return finish(12345, (long long)exposed[COUNT - 1].value);
}
