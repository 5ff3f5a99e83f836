/* 1 rank. MPI_Pack writes a packed buffer in device memory with the CPU, and MPI_Unpack reads it
 * so. With an argument: the external32 calls do that to the unpacked buffer too. */
#include "trace_gpu.h"

int main(int argc, char **argv)
{
    const int value = 12345;
    char packed[sizeof value] = { 0 };
    int position = 0;
    MPI_Aint external_position = 0;

    (void)argv;
    start();
    if (argc > 1)
        MPI_Pack_external("external32", upload(&value, sizeof value), 1, MPI_INT, packed,
                          sizeof packed, &external_position);
    else
        MPI_Pack(&value, 1, MPI_INT, upload(packed, sizeof packed), sizeof packed, &position,
                 MPI_COMM_WORLD);
    return finish(sizeof value, position + external_position);
}
