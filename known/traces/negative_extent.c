/* 2 ranks. Allreduce with a user-defined op overruns its scratch buffer if the extent is negative.
 */
#include "trace.h"

enum { COUNT = 100000 };

static void keep_right(void *in, void *inout, int *length, MPI_Datatype *type)
{
    (void)in, (void)inout, (void)length, (void)type;
}

int main(void)
{
    static int in[COUNT], out[COUNT];
    MPI_Datatype backwards = MPI_DATATYPE_NULL;
    MPI_Op op = MPI_OP_NULL;

    in[0] = start();
    MPI_Type_create_resized(MPI_INT, 0, -(MPI_Aint)sizeof(int), &backwards);
    MPI_Type_commit(&backwards);
    MPI_Op_create(keep_right, 0, &op);
    MPI_Allreduce(&in[COUNT - 1], &out[COUNT - 1], COUNT, backwards, op, MPI_COMM_WORLD);
    return finish(1, out[0]);
}
