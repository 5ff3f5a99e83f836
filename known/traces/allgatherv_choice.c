/* 4 ranks. Ranks that receive the same data of an allgatherv with different types pick different
 * algorithms. */
#include "trace.h"

enum { RANKS = 4, COUNT = 331 };

int main(void)
{
    static double in[COUNT];
    static double out[RANKS * COUNT];
    const int rank = start();
    const int items = rank == 0 ? 1 : COUNT;
    const int counts[RANKS] = { items, items, items, items };
    const int displs[RANKS] = { 0, items, 2 * items, 3 * items };
    MPI_Datatype item = MPI_DATATYPE_NULL;

    MPI_Type_contiguous(COUNT / items, MPI_DOUBLE, &item);
    MPI_Type_commit(&item);
    in[COUNT - 1] = 12345;
    MPI_Allgatherv(in, COUNT, MPI_DOUBLE, out, counts, displs, item, MPI_COMM_WORLD);
    return finish(12345, (long long)out[RANKS * COUNT - 1]);
}
