/* The back end with no device: host memory only. */
#include "gpu/backend.h"

#include <string.h>

static enum gpu_status none_open(int *device_count)
{
    *device_count = 0;
    return GPU_OK;
}

static enum gpu_status none_close(void)
{
    return GPU_OK;
}

static enum gpu_status none_describe(int device, struct gpu_device_info *info)
{
    (void)device, (void)info;
    return gpu_fail(GPU_ABSENT, "no GPU is open");
}

static enum gpu_status refuse(enum gpu_kind kind)
{
    return gpu_fail(GPU_UNSUPPORTED, "%s memory needs a GPU, and none is open",
                    gpu_kind_name(kind));
}

static enum gpu_status none_alloc(enum gpu_kind kind, int device, size_t bytes, void **memory)
{
    (void)device, (void)bytes, (void)memory;
    return refuse(kind);
}

static enum gpu_status none_free(enum gpu_kind kind, int device, void *memory)
{
    (void)device, (void)memory;
    return refuse(kind);
}

static enum gpu_status none_copy(int device, void *to, const void *from, size_t bytes)
{
    (void)device;
    memmove(to, from, bytes);
    return GPU_OK;
}

static enum gpu_status none_find_owner(int device, const void *address, int *owner)
{
    (void)device, (void)address;
    *owner = GPU_NO_DEVICE;
    return GPU_OK;
}

const struct gpu_backend gpu_none_backend = {
    .name = "none",
    .open = none_open,
    .close = none_close,
    .describe = none_describe,
    .alloc = none_alloc,
    .free = none_free,
    .copy = none_copy,
    .find_owner = none_find_owner,
};
