/* 1 rank. A file call misplaces the data of a type that is resized to a lower bound above 0. */
#include "trace_file.h"

int main(void)
{
    MPI_Datatype blocks, type;

    start();
    MPI_Type_create_indexed_block(2, 1, (int[]){ 1, 4 }, MPI_INT, &blocks);
    MPI_Type_create_resized(blocks, sizeof(int), 10 * sizeof(int), &type);
    return finish(0, misplaced_ints(type));
}
