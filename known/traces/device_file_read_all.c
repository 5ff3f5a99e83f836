/* 3 ranks. A collective read copies the reading rank's own part to device memory with the CPU. */
#include "trace_cuda.h"
#include "trace_file.h"

enum { COUNT = 331 };

int main(void)
{
    static int numbers[COUNT];
    const MPI_Offset offset = start_on_device() * (MPI_Offset)sizeof numbers;
    void *memory = upload(numbers, sizeof numbers);
    MPI_File file = open_scratch();

    numbers[COUNT - 1] = 1;
    MPI_File_write_at(file, offset, numbers, COUNT, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_sync(file);
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_read_at_all(file, offset, memory, COUNT, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    download(numbers, memory, sizeof numbers);
    return finish(1, numbers[COUNT - 1]);
}
