/* 2 ranks. The kind of memory is told from a type's origin, not from its data. An alltoall on a
 * type of negative extent puts a block's origin below the allocation. */
#include "trace_gpu.h"

int main(void)
{
    const int in[2] = { 12345, 12345 };
    int out[2] = { 0 };
    MPI_Datatype shifted = MPI_DATATYPE_NULL;
    MPI_Datatype backward = MPI_DATATYPE_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    const int one = 1;
    const MPI_Aint up = sizeof(int);

    start();
    MPI_Type_create_hindexed(1, &one, &up, MPI_INT, &shifted);
    MPI_Type_create_resized(shifted, 0, -up, &backward);
    MPI_Type_commit(&backward);
    MPI_Ialltoall(upload(in, sizeof in), 1, backward, out, 1, MPI_INT, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return finish(12345, out[0]);
}
