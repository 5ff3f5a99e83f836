/* 1 rank. MPI_Pack_external takes a struct of two types. */
#include "trace.h"

int main(void)
{
    const double data[6] = { 0 };
    const int lengths[2] = { 2, 2 };
    const MPI_Aint offsets[2] = { 0, 8 };
    const MPI_Datatype types[2] = { MPI_INT, MPI_DOUBLE };
    MPI_Datatype mixed = MPI_DATATYPE_NULL;
    char packed[48];
    MPI_Aint position = 0;

    start();
    MPI_Type_create_struct(2, lengths, offsets, types, &mixed);
    MPI_Type_commit(&mixed);
    MPI_Pack_external("external32", data, 2, mixed, packed, sizeof packed, &position);
    MPI_Type_free(&mixed);
    return finish(sizeof packed, position);
}
