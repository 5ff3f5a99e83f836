/* 2 ranks, with --mca btl self,smcuda. MPI_Init fails unless a CUDA context is already current. */
#include "trace_cuda.h"

int main(void)
{
    start();
    check(cuInit(0));
    return finish(0, 0);
}
