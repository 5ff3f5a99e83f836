/* 2 ranks. With a type that ends in padding, the end of a device input never reaches the host. */
#include "trace_gpu.h"

int main(void)
{
    const struct {
        double value;
        int index;
    } in[2] = { { 1, 12345 }, { 1, 12345 } };
    struct {
        double value;
        int index;
    } out;

    start();
    MPI_Reduce_scatter_block(upload(in, sizeof in), &out, 1, MPI_DOUBLE_INT, MPI_MAXLOC,
                             MPI_COMM_WORLD);
    return finish(12345, out.index);
}
