/* 1 rank. A file call mishandles an indexed type that has an empty block of a derived type. */
#include "trace_file.h"

int main(void)
{
    MPI_Datatype vector, type;

    start();
    MPI_Type_vector(2, 1, 2, MPI_INT, &vector);
    MPI_Type_indexed(3, (int[]){ 1, 0, 2 }, (int[]){ 0, 2, 3 }, vector, &type);
    return finish(0, misplaced_ints(type));
}
