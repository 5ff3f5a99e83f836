/* 2 ranks. MPI_Get_accumulate on a pair type that ends in padding overruns the heap. */
#include "trace.h"

enum { COUNT = 331 };

int main(void)
{
    static struct {
        long value;
        int index;
    } exposed[COUNT], operand[COUNT], result[COUNT];
    const int rank = start();
    MPI_Win win = MPI_WIN_NULL;

    exposed[COUNT - 1].value = 12345;
    MPI_Win_create(exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Get_accumulate(operand, COUNT, MPI_LONG_INT, result, COUNT, MPI_LONG_INT, 1 - rank, 0,
                       COUNT, MPI_LONG_INT, MPI_MAXLOC, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    return finish(12345, result[COUNT - 1].value);
}
