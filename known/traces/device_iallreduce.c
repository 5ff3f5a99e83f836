/* 2 ranks. A nonblocking reduction applies its op to device memory with the CPU. */
#include "trace_gpu.h"

int main(void)
{
    int value = 1;
    MPI_Request request;

    start();
    void *in = upload(&value, sizeof value), *out = upload(&value, sizeof value);
    MPI_Iallreduce(in, out, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    download(&value, out, sizeof value);
    return finish(2, value);
}
