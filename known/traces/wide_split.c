/* 2 ranks. Unpacking overruns a buffer when a fragment ends inside a 32-byte element. */
#include "trace.h"

enum { COUNT = 4095 };

int main(void)
{
    static long double _Complex data[2 * COUNT];
    MPI_Datatype spread = MPI_DATATYPE_NULL;
    MPI_Datatype padded = MPI_DATATYPE_NULL;
    const int rank = start();

    MPI_Type_vector(COUNT, 1, 2, MPI_C_LONG_DOUBLE_COMPLEX, &spread);
    MPI_Type_commit(&spread);
    MPI_Type_create_resized(MPI_C_LONG_DOUBLE_COMPLEX, 0, 2 * sizeof *data, &padded);
    MPI_Type_commit(&padded);
    if (rank == 0)
        MPI_Send(data, COUNT, padded, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(data, 1, spread, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return finish(0, 0);
}
