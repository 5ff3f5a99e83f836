/* 2 ranks. A reduction stages device memory from the buffer's address, not its true lower bound. */
#include "trace_gpu.h"

static void keep_right(void *in, void *inout, int *length, MPI_Datatype *type)
{
    (void)in, (void)inout, (void)length, (void)type;
}

int main(void)
{
    const int in[2] = { -1, 12345 };
    const int second = 1;
    int out[2] = { 0 };
    MPI_Datatype shifted = MPI_DATATYPE_NULL;
    MPI_Op op = MPI_OP_NULL;

    start();
    MPI_Type_create_indexed_block(1, 1, &second, MPI_INT, &shifted);
    MPI_Type_commit(&shifted);
    MPI_Op_create(keep_right, 0, &op);
    MPI_Allreduce(upload(in, sizeof in), out, 1, shifted, op, MPI_COMM_WORLD);
    return finish(12345, out[1]);
}
