/* 4 ranks. A persistent Reduce_scatter_block on an intercommunicator fails its second start. */
#include "trace.h"

enum { COUNT = 1000 };

int main(void)
{
    static int in[2 * COUNT], out[COUNT];
    const int rank = start();
    MPI_Comm half = MPI_COMM_NULL, inter = MPI_COMM_NULL;
    MPI_Request request = MPI_REQUEST_NULL;

    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &half);
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 0, &inter);
    MPI_Reduce_scatter_block_init(in, out, COUNT, MPI_INT, MPI_MAX, inter, MPI_INFO_NULL, &request);
    for (int round = 1; round <= 2; round++) {
        in[0] = in[COUNT] = round;
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    return finish(2, out[0]);
}
