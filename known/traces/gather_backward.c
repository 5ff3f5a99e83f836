/* 3 ranks. A gather sizes its scratch buffer wrongly for a type of negative extent. */
#include "trace.h"

enum { COUNT = 100 };

int main(void)
{
    static int in[COUNT];
    static int out[3 * COUNT];
    const int rank = start();
    MPI_Datatype backward = MPI_DATATYPE_NULL;

    MPI_Type_create_resized(MPI_INT, 0, -(MPI_Aint)sizeof(int), &backward);
    MPI_Type_commit(&backward);
    in[0] = 12345;
    MPI_Gather(&in[COUNT - 1], COUNT, backward, out, COUNT, MPI_INT, 0, MPI_COMM_WORLD);
    return finish(rank == 0 ? 12345 : 0, out[3 * COUNT - 1]);
}
