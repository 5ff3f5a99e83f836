/* 2 ranks, or 1. Unpacking overruns a buffer when a fragment ends inside a 32-byte element. */
#include "trace.h"

enum { COUNT = 4095 };

int main(void)
{
    static long double _Complex in[2 * COUNT], out[2 * COUNT];
    MPI_Datatype spread = MPI_DATATYPE_NULL;
    MPI_Datatype padded = MPI_DATATYPE_NULL;
    int size = 0;
    const int rank = start();

    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Type_vector(COUNT, 1, 2, MPI_C_LONG_DOUBLE_COMPLEX, &spread);
    MPI_Type_commit(&spread);
    MPI_Type_create_resized(MPI_C_LONG_DOUBLE_COMPLEX, 0, 2 * sizeof *in, &padded);
    MPI_Type_commit(&padded);
    MPI_Sendrecv(in, COUNT, padded, size - 1 - rank, 0, out, 1, spread, size - 1 - rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return finish(0, 0);
}
