/* 2 ranks. As wide_truncated.c, with no derived type: an allgather between groups forwards packed
 * bytes, and a fragment ends inside an element of 12 bytes. */
#include "trace.h"

enum { COUNT = 1000 };

int main(void)
{
    static struct {
        double value;
        int index;
    } in[COUNT], out[COUNT];
    const int rank = start();

    in[COUNT - 1].index = 12345;
    MPI_Allgather(in, COUNT, MPI_DOUBLE_INT, out, COUNT, MPI_DOUBLE_INT, join_halves(rank, 2));
    return finish(12345, out[COUNT - 1].index);
}
