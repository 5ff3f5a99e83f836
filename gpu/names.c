/* The names alone, for programs that list or check options and open no device. */
#include "config.h"

#include "gpu/gpu.h"

#include <string.h>

static const char *const kind_names[GPU_KIND_COUNT] = {
    [GPU_HOST] = "host",       [GPU_REG_HOST] = "reg_host", [GPU_DEVICE] = "device",
    [GPU_MANAGED] = "managed", [GPU_LOCKED] = "locked",     [GPU_POOL] = "pool",
    [GPU_VMM] = "vmm",
};

const char *gpu_kind_name(enum gpu_kind kind)
{
    return (unsigned)kind < GPU_KIND_COUNT ? kind_names[kind] : "unknown";
}

bool gpu_kind_parse(const char *name, enum gpu_kind *kind)
{
    if (strcmp(name, "shared") == 0) {
        *kind = GPU_MANAGED;
        return true;
    }
    for (enum gpu_kind candidate = 0; candidate < GPU_KIND_COUNT; candidate++) {
        if (strcmp(name, kind_names[candidate]) == 0) {
            *kind = candidate;
            return true;
        }
    }
    return false;
}

enum gpu_kind gpu_kind_relative(enum gpu_kind kind)
{
    if (kind == GPU_LOCKED)
        return GPU_REG_HOST;
    return kind == GPU_POOL || kind == GPU_VMM ? GPU_DEVICE : kind;
}

bool gpu_kind_cpu_can_touch(enum gpu_kind kind)
{
    return gpu_kind_relative(kind) != GPU_DEVICE;
}

const char *const *gpu_choices(void)
{
    static const char *const choices[] = { "auto",     "real",    "cuda",   "hip",  "ze", "sim",
                                           "sim-cuda", "sim-hip", "sim-ze", "none", NULL };
    return choices;
}

const char *gpu_configured_default(void)
{
#ifdef MEMTRIX_DEFAULT_GPU
    return MEMTRIX_DEFAULT_GPU;
#else
    return NULL;
#endif
}
