/* 4 ranks. A persistent scatter works only the first time that it starts. */
#include "trace.h"

int main(void)
{
    int in[4] = { 0 };
    int out = -1;
    MPI_Request request = MPI_REQUEST_NULL;

    start();
    MPI_Scatter_init(in, 1, MPI_INT, &out, 1, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    for (int round = 1; round <= 2; round++) {
        in[0] = in[1] = in[2] = in[3] = round;
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
    return finish(2, out);
}
