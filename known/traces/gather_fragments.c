/* 4 ranks. A gather forwards packed bytes, and a fragment ends inside an element of 12 bytes. */
#include "trace.h"

enum { COUNT = 1000 };

int main(void)
{
    static struct {
        double value;
        int index;
    } in[COUNT], out[4 * COUNT];
    const int rank = start();

    in[COUNT - 1].index = 12345;
    MPI_Gather(in, COUNT, MPI_DOUBLE_INT, out, COUNT, MPI_DOUBLE_INT, 0, MPI_COMM_WORLD);
    return finish(rank == 0 ? 12345 : 0, out[4 * COUNT - 1].index);
}
