/* 2 ranks. A contiguous message of 32-byte elements does not fit a vector of the same size. */
#include "trace.h"

enum { COUNT = 513 };

int main(void)
{
    static long double _Complex data[2 * COUNT];
    MPI_Datatype spread = MPI_DATATYPE_NULL;
    const int rank = start();

    MPI_Type_vector(COUNT, 1, 2, MPI_C_LONG_DOUBLE_COMPLEX, &spread);
    MPI_Type_commit(&spread);
    if (rank == 0)
        MPI_Send(data, COUNT, MPI_C_LONG_DOUBLE_COMPLEX, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(data, 1, spread, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return finish(0, 0);
}
