/* 1 rank. A file call aborts on a predefined pair type that has padding. */
#include "trace_file.h"

int main(void)
{
    const struct {
        double value;
        int index;
    } pairs[2] = { { 1, 2 }, { 3, 4 } };
    MPI_Offset size = 0;

    start();
    MPI_File file = open_scratch();
    MPI_File_write(file, pairs, 2, MPI_DOUBLE_INT, MPI_STATUS_IGNORE);
    MPI_File_get_size(file, &size);
    MPI_File_close(&file);
    return finish(2 * (sizeof(double) + sizeof(int)), size);
}
