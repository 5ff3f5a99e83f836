/* 2 ranks. The second start of a persistent buffered send from device memory sends wrong data. */
#include "trace_gpu.h"

enum { COUNT = 10000 };

int main(void)
{
    static int numbers[COUNT];
    static char attached[2 * (sizeof numbers + MPI_BSEND_OVERHEAD)];
    const int rank = start();
    void *memory = upload(numbers, sizeof numbers);
    MPI_Request request = MPI_REQUEST_NULL;
    int size = 0;

    MPI_Buffer_attach(attached, sizeof attached);
    MPI_Bsend_init(memory, COUNT, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
    for (int round = 1; round <= 2; round++) {
        numbers[COUNT - 1] = round;
        check(gpu_copy(memory, numbers, sizeof numbers));
        MPI_Start(&request);
        MPI_Recv(numbers, COUNT, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
    MPI_Buffer_detach(&memory, &size);
    return finish(2, numbers[COUNT - 1]);
}
