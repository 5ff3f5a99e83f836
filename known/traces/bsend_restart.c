/* 2 ranks. A persistent buffered send that is started again sends the data of its first start. */
#include "trace.h"

enum { COUNT = 65537 };

int main(void)
{
    static int numbers[COUNT][2];
    static char attached[2 * (sizeof numbers + MPI_BSEND_OVERHEAD)];
    const int rank = start();
    MPI_Datatype spread = MPI_DATATYPE_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    void *address = NULL;
    int size = 0;

    MPI_Type_vector(COUNT, 1, 2, MPI_INT, &spread);
    MPI_Type_commit(&spread);
    MPI_Buffer_attach(attached, sizeof attached);
    MPI_Bsend_init(numbers, 1, spread, 1 - rank, 0, MPI_COMM_WORLD, &request);
    for (int round = 1; round <= 2; round++) {
        numbers[0][0] = round;
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Recv(numbers, 1, spread, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Request_free(&request);
    MPI_Buffer_detach(&address, &size);
    return finish(2, numbers[0][0]);
}
