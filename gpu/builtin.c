/* The `sim` back end: the software GPU, linked in and open to the CPU, so that any MPI works. */
#include "gpu/backend.h"
#include "gpu/sim/sim.h"

#include <stdio.h>

static const enum sim_kind sim_kinds[GPU_KIND_COUNT] = {
    [GPU_REG_HOST] = SIM_PINNED,
    [GPU_DEVICE] = SIM_DEVICE,
    [GPU_MANAGED] = SIM_MANAGED,
};

static enum gpu_status check(const char *call, enum sim_result result)
{
    if (result == SIM_OK)
        return GPU_OK;
    return gpu_fail(result == SIM_NO_MEMORY ? GPU_NO_MEMORY : GPU_BROKEN, "sim: %s: %s", call,
                    sim_result_text(result));
}

static enum gpu_status builtin_open(int *device_count)
{
    char message[256];
    if (!sim_start(SIM_OPEN, message, sizeof message))
        return gpu_fail(GPU_BROKEN, "sim: %s", message);
    *device_count = sim_device_count();
    return GPU_OK;
}

static enum gpu_status builtin_close(void)
{
    return check("close", sim_stop());
}

static enum gpu_status builtin_describe(int device, struct gpu_device_info *info)
{
    snprintf(info->name, sizeof info->name, "Memtrix software GPU");
    snprintf(info->id, sizeof info->id, "sim-%d", device);
    return check("describe", sim_memory_info(device, &info->free_bytes, &info->total_bytes));
}

static enum gpu_status builtin_alloc(enum gpu_kind kind, int device, size_t bytes, void **memory)
{
    return check("allocate", sim_alloc(sim_kinds[kind], device, bytes, memory));
}

static enum gpu_status builtin_free(enum gpu_kind kind, int device, void *memory)
{
    (void)device;
    return check("free", sim_free(sim_kinds[kind], memory));
}

static enum gpu_status builtin_copy(int device, void *to, const void *from, size_t bytes)
{
    (void)device;
    return check("copy", sim_copy(to, from, bytes));
}

static enum gpu_status builtin_find_owner(int device, const void *address, int *owner)
{
    (void)device;
    struct sim_allocation found;
    const bool on_device =
        sim_find(address, &found) && (found.kind == SIM_DEVICE || found.kind == SIM_IMPORTED);
    *owner = on_device ? found.device : GPU_NO_DEVICE;
    return GPU_OK;
}

const struct gpu_backend gpu_sim_backend = {
    .name = "sim",
    .simulated = true,
    .open = builtin_open,
    .close = builtin_close,
    .describe = builtin_describe,
    .alloc = builtin_alloc,
    .free = builtin_free,
    .copy = builtin_copy,
    .find_owner = builtin_find_owner,
};
