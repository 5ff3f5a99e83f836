/* Memory that was allocated before MPI_Init, and so before the MPI could watch the allocators. */
#include <stdio.h>

#include "tests/memory/traffic.h"

enum { BYTES = 4 << 20 };

static struct early {
    void *memory;
    enum gpu_status status;
    char error[256];
} early[GPU_MATRIX_KIND_COUNT];

static void allocate_early(unsigned kinds)
{
    for (int kind = 0; kind < GPU_MATRIX_KIND_COUNT; kind++) {
        if (kinds & 1U << kind) {
            early[kind].status = gpu_alloc(kind, gpu_device(), BYTES, &early[kind].memory);
            snprintf(early[kind].error, sizeof early[kind].error, "%s", gpu_error());
        }
    }
}

static void before_init(struct mtest_cell *c)
{
    const struct traffic traffic = traffic_describe(c);
    const struct early *own = &early[c->send_kind];

    if (own->status == GPU_BROKEN)
        mtest_fail("cannot allocate before MPI_Init: %s", own->error);
    else if (own->status != GPU_OK)
        mtest_skip("cannot allocate before MPI_Init: %s", own->error);
    else
        traffic_lend(traffic, own->memory, BYTES);
    traffic_rounds(c, traffic);
}

int main(int argc, char **argv)
{
    static const struct mtest tests[] = {
        { .name = "memory/before_init",
          .run = before_init,
          .axes = MEMORY_AXES,
          .counts = traffic_counts,
          .own_axes = traffic_axes },
        { 0 },
    };

    return mtest_main_with(argc, argv, tests,
                           &(struct mtest_startup){ .before_mpi = allocate_early });
}
