/* 1 rank. A file call ignores the displacement of a contiguous datatype if it is negative. */
#include "trace_file.h"

int main(void)
{
    const int numbers[2] = { 1, 2 }, before = -1;
    int found = 0;
    MPI_Datatype type;

    start();
    MPI_Type_create_indexed_block(1, 1, &before, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_File file = open_scratch();
    MPI_File_write_at(file, 0, &numbers[1], 1, type, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, &found, 1, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    return finish(numbers[0], found);
}
