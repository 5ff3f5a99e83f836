/* 1 rank. A long message to self, from host memory into device memory, is copied by the CPU. */
#include "trace_gpu.h"

enum { COUNT = 1000 };

int main(void)
{
    static int numbers[COUNT];

    start();

    void *memory = upload(numbers, sizeof numbers);

    numbers[0] = 12345;
    MPI_Sendrecv(numbers, COUNT, MPI_INT, 0, 0, memory, COUNT, MPI_INT, 0, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    numbers[0] = 0;
    download(numbers, memory, sizeof numbers);
    return finish(12345, numbers[0]);
}
