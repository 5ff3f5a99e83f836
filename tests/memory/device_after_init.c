/* The process makes no GPU call before MPI_Init, and then need not choose the first device. */
#include "tests/memory/traffic.h"

int main(int argc, char **argv)
{
    static const struct mtest_startup startup = { .gpu_after_mpi = true, .software_devices = 2 };
    static const struct mtest tests[] = {
        { .name = "memory/device_after_init",
          .run = traffic_run,
          .axes = MEMORY_AXES,
          .counts = traffic_counts,
          .own_axes = traffic_axes },
        { 0 },
    };

    return mtest_main_with(argc, argv, tests, &startup);
}
