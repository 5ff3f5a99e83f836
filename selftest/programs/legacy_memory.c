/* A test in MPICH's style. Its argument is an offset at which it writes one stray byte. */
#include "mtest/compat/mpitest.h"

enum { COUNT = 100 };

static int broadcast(mtest_mem_type_e type, int rank, const char *stray_offset)
{
    const size_t size = COUNT * sizeof(int);
    void *host = NULL;
    void *device = NULL;
    int errs = 0;

    MTestCalloc(size, type, &host, &device, rank);
    errs += (host == device) == (type == MTEST_MEM_TYPE__DEVICE);

    int *values = host;

    MTestCopyContent(device, host, size, type);
    for (int i = 0; i < COUNT; i++) {
        errs += values[i] != 0;
        values[i] = rank == 0 ? i + 1 : -1;
    }
    MTestCopyContent(host, device, size, type);
    errs += MPI_Bcast(device, COUNT, MPI_INT, 0, MPI_COMM_WORLD) != MPI_SUCCESS;
    MTestCopyContent(device, host, size, type);
    for (int i = 0; i < COUNT; i++)
        errs += values[i] != i + 1;

    if (stray_offset && rank == 1)
        MTestCopyContent("", (char *)device + strtol(stray_offset, NULL, 10), 1, type);
    MTestFree(type, host, device);
    return errs;
}

int main(int argc, char **argv)
{
    int rank = 0;
    int errs = 0;

    MTest_Init(&argc, &argv);
    errs += MPI_Comm_rank(MPI_COMM_WORLD, &rank) != MPI_SUCCESS;
    for (mtest_mem_type_e type = MTEST_MEM_TYPE__UNREGISTERED_HOST; type <= MTEST_MEM_TYPE__SHARED;
         type++)
        errs += broadcast(type, rank, argv[1]);
    MTest_Finalize(errs);
    errs += MPI_Finalize() != MPI_SUCCESS;
    return MTestReturnValue(errs);
}
