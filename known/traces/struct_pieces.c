/* 2 ranks. As external_pieces.c, in a receive that copies straight from the sender's memory. MPICH
 * does that once a send buffer comes a second time. */
#include <malloc.h>

#include "trace.h"

enum { BLOCK = 1000, COUNT = 5, INTS = COUNT * 2 * BLOCK };

int main(void)
{
    static int in[INTS];
    static int out[2 * INTS];
    const int lengths[2] = { 1, BLOCK };
    const MPI_Aint offsets[2] = { -BLOCK * (MPI_Aint)sizeof(int), 0 };
    const int rank = start();
    MPI_Datatype types[2] = { MPI_DATATYPE_NULL, MPI_INT };
    MPI_Datatype both = MPI_DATATYPE_NULL;
    MPI_Datatype spaced = MPI_DATATYPE_NULL;

    MPI_Type_contiguous(BLOCK, MPI_INT, &types[0]);
    MPI_Type_create_struct(2, lengths, offsets, types, &both);
    MPI_Type_create_resized(both, 0, sizeof(int) * 4 * BLOCK, &spaced);
    MPI_Type_commit(&spaced);
    mallopt(M_PERTURB, 1);
    in[0] = 12345;
    for (int round = 0; round < 4; round++)
        MPI_Sendrecv(in, INTS, MPI_INT, 1 - rank, 0, &out[BLOCK], COUNT, spaced, 1 - rank, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return finish(12345, out[0]);
}
