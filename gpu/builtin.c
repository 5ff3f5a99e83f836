/* The `sim` back end: the software GPU, linked in and open to the CPU, so that any MPI works. */
#include "gpu/backend.h"
#include "gpu/sim/face.h"

#include <stdio.h>

static const enum sim_kind sim_kinds[GPU_KIND_COUNT] = {
    [GPU_REG_HOST] = SIM_PINNED,
    [GPU_DEVICE] = SIM_DEVICE,
    [GPU_MANAGED] = SIM_MANAGED,
    [GPU_POOL] = SIM_DEVICE,
};

static struct sim_visible visible;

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
    visible = sim_visible_devices(gpu_sim_backend.masks[0]);
    *device_count = visible.count;
    if (visible.count > 0)
        return GPU_OK;
    gpu_fail(GPU_BROKEN, "sim: %s names no device", gpu_sim_backend.masks[0]);
    return gpu_first_failure(GPU_BROKEN, check("close", sim_stop()));
}

static enum gpu_status builtin_close(void)
{
    return check("close", sim_stop());
}

static enum gpu_status builtin_describe(int device, struct gpu_device_info *info)
{
    snprintf(info->name, sizeof info->name, "Memtrix software GPU");
    snprintf(info->id, sizeof info->id, "sim-%d", visible.physical[device]);
    return check("describe",
                 sim_memory_info(visible.physical[device], &info->free_bytes, &info->total_bytes));
}

static enum gpu_status builtin_alloc(enum gpu_kind kind, int device, size_t bytes, void **memory)
{
    const int physical = visible.physical[device];
    return check("allocate", kind == GPU_POOL
                                 ? sim_alloc_pooled(physical, bytes, memory)
                                 : sim_alloc(sim_kinds[kind], physical, bytes, memory));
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
    *owner = on_device ? sim_visible_index(&visible, found.device) : GPU_NO_DEVICE;
    return GPU_OK;
}

/* No page moves. */
static enum gpu_status builtin_prefetch(int device, void *memory, size_t bytes)
{
    (void)device, (void)bytes;
    struct sim_allocation found;
    return check("prefetch",
                 sim_find(memory, &found) && found.kind == SIM_MANAGED ? SIM_OK : SIM_WRONG_KIND);
}

static enum gpu_status builtin_lock(int device, void *memory, size_t bytes)
{
    return check("register", sim_register(visible.physical[device], memory, bytes));
}

static enum gpu_status builtin_unlock(int device, void *memory)
{
    (void)device;
    return check("unregister", sim_unregister(memory));
}

static enum gpu_status builtin_granularity(int device, size_t bytes, size_t *granularity)
{
    (void)device, (void)bytes;
    *granularity = sim_granularity();
    return GPU_OK;
}

static enum gpu_status builtin_reserve(int device, size_t bytes, void **base)
{
    return check("reserve", sim_reserve(visible.physical[device], bytes, base));
}

static enum gpu_status builtin_unreserve(void *base, size_t bytes)
{
    return check("unreserve", sim_unreserve(base, bytes));
}

static enum gpu_status builtin_create(int device, size_t bytes, uint64_t *handle)
{
    return check("create", sim_chunk_create(visible.physical[device], bytes, handle));
}

static enum gpu_status builtin_destroy(uint64_t handle)
{
    return check("release", sim_chunk_release(handle));
}

static enum gpu_status builtin_map(void *address, size_t bytes, uint64_t handle)
{
    return check("map", sim_map(address, bytes, handle));
}

static enum gpu_status builtin_unmap(void *address, size_t bytes)
{
    return check("unmap", sim_unmap(address, bytes));
}

static enum gpu_status builtin_allow(int device, void *address, size_t bytes)
{
    (void)device;
    return check("allow", sim_set_access(address, bytes, true));
}

static const struct gpu_virtual builtin_virtual = {
    .granularity = builtin_granularity,
    .reserve = builtin_reserve,
    .unreserve = builtin_unreserve,
    .create = builtin_create,
    .destroy = builtin_destroy,
    .map = builtin_map,
    .unmap = builtin_unmap,
    .allow = builtin_allow,
};

const struct gpu_backend gpu_sim_backend = {
    .name = "sim",
    .masks = { "MTEST_SIM_VISIBLE" },
    .simulated = true,
    .open = builtin_open,
    .close = builtin_close,
    .describe = builtin_describe,
    .alloc = builtin_alloc,
    .free = builtin_free,
    .copy = builtin_copy,
    .find_owner = builtin_find_owner,
    .prefetch = builtin_prefetch,
    .lock = builtin_lock,
    .unlock = builtin_unlock,
    .virtual_memory = &builtin_virtual,
};
