/* 2 ranks. MPI_Fetch_and_op on the caller's own window copies MPI_SHORT_INT as if it had no hole.
 */
#include "trace.h"

int main(void)
{
    struct {
        short value;
        int index;
    } exposed = { 1, 0x12345678 }, operand = { 0 }, got = { 0 };
    const int rank = start();
    MPI_Win win = MPI_WIN_NULL;

    MPI_Win_create(&exposed, sizeof exposed, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Fetch_and_op(&operand, &got, MPI_SHORT_INT, rank, 0, MPI_MAXLOC, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    return finish(0x12345678, got.index);
}
