/* Memory that the matrix does not have. */
#include "tests/memory/alloc_kinds.h"
#include "tests/memory/traffic.h"

static void move_to_device(const struct mtest_buf *buf)
{
    if (buf && buf->kind == GPU_MANAGED)
        mtest_check_gpu(gpu_prefetch(buf->allocation, buf->allocation_size));
}

/* The CPU fills managed memory, so its pages live on the host until they are prefetched. */
static void managed_pages(struct mtest_cell *c)
{
    const struct traffic traffic = traffic_describe(c);
    const bool both = mtest_is(c, "pages", "device");

    if (!mtest_allocate(c))
        return;

    const struct mtest_buf *any = traffic.in ? traffic.in : traffic.out;

    if (any->kind == GPU_MANAGED &&
        gpu_prefetch(any->allocation, any->allocation_size) == GPU_UNSUPPORTED)
        mtest_skip("%s", gpu_error());
    while (mtest_round(c)) {
        if (both || mtest_is(c, "pages", "device_send"))
            move_to_device(traffic.in);
        if (both || mtest_is(c, "pages", "device_recv"))
            move_to_device(traffic.out);
        traffic_move(c, traffic);
    }
}

static const struct dtp_axis page_axes[] = {
    CALL_AXIS,
    MTEST_OWN_AXIS("pages", true, "device", "device_send", "device_recv", "host"),
    { 0 },
};

#define TRAFFIC .axes = MEMORY_AXES, .counts = traffic_counts

int main(int argc, char **argv)
{
    static const struct mtest tests[] = {
        { .name = "memory/locked",
          .run = traffic_run,
          TRAFFIC,
          .kind = GPU_LOCKED,
          .own_axes = traffic_axes },
        { .name = "memory/pool",
          .run = traffic_run,
          TRAFFIC,
          .kind = GPU_POOL,
          .own_axes = traffic_axes },
        { .name = "memory/vmm",
          .run = traffic_run,
          TRAFFIC,
          .kind = GPU_VMM,
          .own_axes = traffic_axes },
        { .name = "memory/managed_pages",
          .run = managed_pages,
          TRAFFIC,
          .kind = GPU_MANAGED,
          .own_axes = page_axes },
        { .name = "memory/alloc_kinds", .run = alloc_kinds, TRAFFIC, .own_axes = alloc_kinds_axes },
        { 0 },
    };

    return mtest_main_with(argc, argv, tests,
                           &(struct mtest_startup){ .before_finalize = alloc_kinds_end });
}
