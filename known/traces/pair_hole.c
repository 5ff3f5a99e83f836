/* 2 ranks. An accumulate moves MPI_SHORT_INT as if it had no hole: 6 bytes for each 8. */
#include "trace.h"

enum { COUNT = 331 };

int main(void)
{
    static struct {
        short value;
        int index;
    } exposed[COUNT], operand[COUNT];
    const int rank = start();
    MPI_Win win = MPI_WIN_NULL;

    operand[COUNT - 1].index = 12345;
    MPI_Win_create(exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Accumulate(operand, COUNT, MPI_SHORT_INT, 1 - rank, 0, COUNT, MPI_SHORT_INT, MPI_REPLACE,
                   win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    return finish(12345, exposed[COUNT - 1].index);
}
