/* An MPI program that does nothing. Each rank prints "peak" and its peak memory in bytes. */
#include <mpi.h>
#include <stdio.h>

#include "bench/measure.h"

int main(int argc, char **argv)
{
    bench_require(MPI_Init(&argc, &argv) == MPI_SUCCESS, "MPI_Init");
    bench_require(MPI_Finalize() == MPI_SUCCESS, "MPI_Finalize");
    return printf("peak\t%zu\n", bench_peak_bytes()) < 0;
}
