/* 2 ranks. A nonblocking alltoall in place fails on a type of negative extent. */
#include "trace.h"

enum { COUNT = 1000 };

int main(void)
{
    static int data[2 * COUNT];
    const int rank = start();
    MPI_Datatype backward = MPI_DATATYPE_NULL;
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Type_create_resized(MPI_INT, 0, -(MPI_Aint)sizeof(int), &backward);
    MPI_Type_commit(&backward);
    data[0] = data[COUNT] = rank;
    MPI_Ialltoall(MPI_IN_PLACE, 0, MPI_INT, &data[2 * COUNT - 1], COUNT, backward, MPI_COMM_WORLD,
                  &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return finish(1, data[0]);
}
