/* 2 ranks, with --mca btl self,smcuda. MPI_Init fails unless a CUDA context is already current.
 * With the default transports, another one takes over and this passes. */
#include "trace_gpu.h"

int main(void)
{
    say_it_begins();
    MPI_Init(NULL, NULL);
    open_gpu();
    return finish(0, 0);
}
