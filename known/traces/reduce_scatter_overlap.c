/* 2 ranks. Reduce_scatter in place aborts when a block is larger than those before it. */
#include "trace.h"

int main(void)
{
    static int values[150000];
    const int counts[] = { 50000, 100000 };

    start();
    MPI_Reduce_scatter(MPI_IN_PLACE, values, counts, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return finish(0, values[0]);
}
