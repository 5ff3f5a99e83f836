/* 2 ranks. A nonblocking alltoallw takes a block of negative extent for an empty one. */
#include "trace.h"

enum { COUNT = 1000 };

int main(void)
{
    static int in[2 * COUNT];
    static int out[2 * COUNT];
    const int counts[2] = { COUNT, COUNT };
    const int displs[2] = { (COUNT - 1) * sizeof(int), (2 * COUNT - 1) * sizeof(int) };
    const int rank = start();
    MPI_Datatype types[2] = { MPI_DATATYPE_NULL };
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Type_create_resized(MPI_INT, 0, -(MPI_Aint)sizeof(int), &types[0]);
    MPI_Type_commit(&types[0]);
    types[1] = types[0];
    in[0] = in[COUNT] = 12345;
    MPI_Ialltoallw(in, counts, displs, types, out, counts, displs, types, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return finish(12345, out[rank == 0 ? COUNT : 0]);
}
