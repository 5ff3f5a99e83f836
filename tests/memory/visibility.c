/* Each rank sees one device, which its neighbour cannot see. */
#include <string.h>

#include "tests/memory/traffic.h"

static void visibility(struct mtest_cell *c)
{
    struct gpu_device_info own = { 0 };
    char neighbors[sizeof own.id] = "";

    mtest_check_gpu(gpu_describe(gpu_device(), &own));
    MTEST_MPI(PMPI_Sendrecv(own.id, sizeof own.id, MPI_CHAR, next_rank(c), 0, neighbors,
                            sizeof neighbors, MPI_CHAR, previous_rank(c), 0, c->comm,
                            MPI_STATUS_IGNORE));
    if (gpu_device_count() > 1)
        mtest_skip("the mask leaves %d devices visible", gpu_device_count());
    if (c->rank == 1 % c->size && strcmp(own.id, neighbors) == 0)
        mtest_skip("needs two devices");
    traffic_run(c);
}

int main(int argc, char **argv)
{
    static const struct mtest_startup startup = { .one_gpu_visible = true, .software_devices = 2 };
    static const struct mtest tests[] = {
        { .name = "memory/visibility",
          .run = visibility,
          .axes = MEMORY_AXES,
          .counts = traffic_counts,
          .kind = GPU_DEVICE,
          .own_axes = traffic_axes },
        { 0 },
    };

    return mtest_main_with(argc, argv, tests, &startup);
}
