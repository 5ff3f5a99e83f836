/* 4 ranks. A gather between groups picks its algorithm by the count, not by the bytes, so ranks
 * that describe the same data with different types disagree. With an argument, a scatter does. */
#include "trace.h"

enum { COUNT = 1025 };

int main(int argc, char **argv)
{
    static int one[COUNT];
    static int all[2 * COUNT];
    const int rank = start();
    const int roots[] = { MPI_ROOT, MPI_PROC_NULL, 0, 0 };
    const MPI_Comm inter = join_halves(rank, 4);
    MPI_Datatype row = MPI_DATATYPE_NULL;

    (void)argv;
    MPI_Type_contiguous(COUNT, MPI_INT, &row);
    MPI_Type_commit(&row);
    if (argc > 1) {
        all[COUNT] = 12345;
        MPI_Scatter(all, 1, row, one, COUNT, MPI_INT, roots[rank], inter);
        return finish(rank == 3 ? 12345 : 0, one[0]);
    }
    one[0] = 12345;
    MPI_Gather(one, COUNT, MPI_INT, all, 1, row, roots[rank], inter);
    return finish(rank == 0 ? 12345 : 0, all[COUNT]);
}
