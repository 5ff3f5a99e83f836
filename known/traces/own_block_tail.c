/* 1 rank. A rank copies its own block in pieces of 64 KiB, and stops early if the send type is one
 * run of bytes with a gap after it, and a piece ends inside the last item. */
#include "trace.h"

enum { RUN = 5462, ITEMS = 3 };

int main(void)
{
    static int in[ITEMS][2 * RUN];
    static int out[ITEMS * RUN];
    MPI_Datatype run = MPI_DATATYPE_NULL;
    MPI_Datatype padded = MPI_DATATYPE_NULL;

    start();
    MPI_Type_contiguous(RUN, MPI_INT, &run);
    MPI_Type_create_resized(run, 0, sizeof in[0], &padded);
    MPI_Type_commit(&padded);
    in[ITEMS - 1][RUN - 1] = 12345;
    MPI_Gather(in, ITEMS, padded, out, ITEMS * RUN, MPI_INT, 0, MPI_COMM_WORLD);
    return finish(12345, out[ITEMS * RUN - 1]);
}
