/* 2 ranks. Reduce in place, at a root other than 0, reads from the address MPI_IN_PLACE. */
#include "trace.h"

int main(void)
{
    static int values[513] = { 1 };
    const int rank = start();

    MPI_Reduce(rank == 1 ? MPI_IN_PLACE : values, rank == 1 ? values : NULL, 513, MPI_INT, MPI_SUM,
               1, MPI_COMM_WORLD);
    return finish(1 + rank, values[0]);
}
