/* 2 ranks. With an op that does not commute, Reduce_scatter_block sizes its scratch buffers by the
 * type's true extent, and overruns them if the extent is larger. */
#include "trace.h"

enum { COUNT = 1000 };

static void keep_right(void *in, void *inout, int *length, MPI_Datatype *type)
{
    (void)in, (void)inout, (void)length, (void)type;
}

int main(void)
{
    static struct {
        double value;
        int index;
    } in[2 * COUNT], out[COUNT];
    const int rank = start();
    MPI_Op op = MPI_OP_NULL;

    for (int i = 0; i < 2 * COUNT; i++)
        in[i].index = rank * i;
    MPI_Op_create(keep_right, 0, &op);
    MPI_Reduce_scatter_block(in, out, COUNT, MPI_DOUBLE_INT, op, MPI_COMM_WORLD);
    return finish(rank * COUNT + COUNT - 1, out[COUNT - 1].index);
}
