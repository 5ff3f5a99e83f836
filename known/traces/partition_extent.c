/* 2 ranks. Partitions lie one extent of their items apart, not one size. */
#include "trace.h"

int main(void)
{
    int data[3] = { 0 };
    MPI_Datatype spaced = MPI_DATATYPE_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    const int rank = start();

    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    if (rank == 0) {
        data[2] = 12345;
        MPI_Psend_init(data, 2, 1, spaced, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    } else {
        MPI_Precv_init(data, 2, 1, spaced, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    }
    MPI_Start(&request);
    if (rank == 0)
        MPI_Pready_range(0, 1, request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Request_free(&request);
    MPI_Type_free(&spaced);
    return finish(12345, data[2]);
}
