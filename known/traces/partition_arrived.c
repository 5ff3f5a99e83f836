/* 2 ranks. With fewer partitions sent than received, the last one is never reported as arrived. */
#include "trace.h"

enum { SENT = 2, RECEIVED = 4 };

int main(void)
{
    int data[RECEIVED] = { 0 };
    MPI_Request request = MPI_REQUEST_NULL;
    const int rank = start();
    int arrived = rank == 0;

    if (rank == 0)
        MPI_Psend_init(data, SENT, 2, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    else
        MPI_Precv_init(data, RECEIVED, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    MPI_Start(&request);
    if (rank == 0)
        MPI_Pready_range(0, SENT - 1, request);
    while (!arrived)
        MPI_Parrived(request, RECEIVED - 1, &arrived);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    return finish(1, arrived);
}
