/* 2 ranks. A persistent gather copies the root's own block when it is made, not when it starts. */
#include "trace.h"

int main(void)
{
    int in = -1;
    int out[2] = { 0 };
    MPI_Request request = MPI_REQUEST_NULL;
    const int rank = start();

    MPI_Gather_init(&in, 1, MPI_INT, out, 1, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    in = 12345;
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    return finish(12345, rank == 0 ? out[0] : in);
}
