/* 2 ranks. MPI_Scatterv between groups applies the root's counts to the receivers' type. */
#include "trace.h"

enum { COUNT = 100 };

int main(void)
{
    static int in[COUNT];
    static int out[COUNT];
    const int rank = start();
    const int one = 1, zero = 0;
    MPI_Datatype row = MPI_DATATYPE_NULL;

    MPI_Type_contiguous(COUNT, MPI_INT, &row);
    MPI_Type_commit(&row);
    in[COUNT - 1] = 12345;
    MPI_Scatterv(in, &one, &zero, row, out, COUNT, MPI_INT, rank == 0 ? MPI_ROOT : 0,
                 join_halves(rank, 2));
    return finish(rank == 0 ? 0 : 12345, out[COUNT - 1]);
}
