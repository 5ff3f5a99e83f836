/* 2 ranks. A nonblocking alltoallw in place sizes a block by the type of another block. */
#include "trace.h"

int main(void)
{
    const int rank = start();
    int data[4] = { rank, rank, rank, rank };
    const int counts[2] = { 2, 1 };
    const int displs[2] = { 0, 2 * sizeof(int) };
    MPI_Datatype types[2] = { MPI_INT, MPI_DATATYPE_NULL };
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Type_contiguous(2, MPI_INT, &types[1]);
    MPI_Type_commit(&types[1]);
    MPI_Ialltoallw(MPI_IN_PLACE, counts, displs, types, data, counts, displs, types, MPI_COMM_WORLD,
                   &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return finish(1 - rank, data[rank == 0 ? 3 : 1]);
}
