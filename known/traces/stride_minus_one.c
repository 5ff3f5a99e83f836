/* 1 rank. A vector whose stride is -1 byte is built as if the stride were +1. */
#include "trace.h"

int main(void)
{
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Aint lb = 0;
    MPI_Aint extent = 0;

    start();
    MPI_Type_vector(2, 1, -1, MPI_BYTE, &type);
    MPI_Type_get_extent(type, &lb, &extent);
    return finish(-1, lb);
}
