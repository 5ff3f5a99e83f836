/* 4 ranks. MPI_Allgatherv between groups gathers each rank's count of the type of its group's
 * leader, though that rank may describe its data with another. */
#include "trace.h"

enum { COUNT = 100 };

int main(void)
{
    static int in[COUNT];
    static int out[2 * COUNT];
    const int rank = start();
    const int counts[2] = { COUNT, COUNT }, displs[2] = { 0, COUNT };
    MPI_Datatype row = MPI_DATATYPE_NULL;

    MPI_Type_contiguous(COUNT, MPI_INT, &row);
    MPI_Type_commit(&row);
    in[COUNT - 1] = 12345;
    MPI_Allgatherv(in, rank % 2 ? 1 : COUNT, rank % 2 ? row : MPI_INT, out, counts, displs, MPI_INT,
                   join_halves(rank, 4));
    return finish(12345, out[2 * COUNT - 1]);
}
