/* 1 rank. In a struct with no gaps that starts below 0, external32 packing counts more pieces than
 * it then lists. It follows the pointers that the heap holds in their place. */
#include <malloc.h>

#include "trace.h"

enum { COUNT = 5 };

int main(void)
{
    static int out[COUNT * 8];
    static char packed[COUNT * 6 * sizeof(int)];
    const int lengths[2] = { 1, 3 };
    const MPI_Aint offsets[2] = { -3 * (MPI_Aint)sizeof(int), 0 };
    MPI_Datatype types[2] = { MPI_DATATYPE_NULL, MPI_INT };
    MPI_Datatype both = MPI_DATATYPE_NULL;
    MPI_Datatype spaced = MPI_DATATYPE_NULL;
    MPI_Aint position = 0;

    start();
    MPI_Type_contiguous(3, MPI_INT, &types[0]);
    MPI_Type_create_struct(2, lengths, offsets, types, &both);
    MPI_Type_create_resized(both, 0, 8 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    mallopt(M_PERTURB, 1);
    MPI_Unpack_external("external32", packed, sizeof packed, &position, &out[3], COUNT, spaced);
    return finish(sizeof packed, position);
}
