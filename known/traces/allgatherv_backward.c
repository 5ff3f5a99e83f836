/* 2 ranks. A long nonblocking allgatherv divides its piece size by the extent, which may be
 * negative. */
#include "trace.h"

enum { COUNT = 1 << 17 };

int main(void)
{
    static int data[2 * COUNT];
    const int rank = start();
    const int counts[2] = { COUNT, COUNT };
    const int displs[2] = { 0, COUNT };
    MPI_Datatype backward = MPI_DATATYPE_NULL;
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Type_create_resized(MPI_INT, 0, -(MPI_Aint)sizeof(int), &backward);
    MPI_Type_commit(&backward);
    data[0] = rank == 1 ? 12345 : -1;
    MPI_Iallgatherv(MPI_IN_PLACE, 0, MPI_INT, &data[2 * COUNT - 1], counts, displs, backward,
                    MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return finish(12345, data[0]);
}
