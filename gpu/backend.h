/* What a back end provides, and the help that it gets. */
#ifndef GPU_BACKEND_H
#define GPU_BACKEND_H

#include "gpu/gpu.h"

#include <stdint.h>

enum { GPU_MAX_DEVICES = 64, GPU_NO_DEVICE = -1 };

/* The steps to virtual memory. A handle is the vendor's own, as a number. */
struct gpu_virtual {
    enum gpu_status (*granularity)(int device, size_t bytes, size_t *granularity);
    enum gpu_status (*reserve)(int device, size_t bytes, void **base);
    enum gpu_status (*unreserve)(void *base, size_t bytes);
    enum gpu_status (*create)(int device, size_t bytes, uint64_t *handle);
    enum gpu_status (*destroy)(uint64_t handle);
    enum gpu_status (*map)(void *address, size_t bytes, uint64_t handle);
    enum gpu_status (*unmap)(void *address, size_t bytes);
    /* Optional: for runtimes in which a new mapping has no access. */
    enum gpu_status (*allow)(int device, void *address, size_t bytes);
};

/* gpu.c serves GPU_HOST itself, and passes on only valid devices and sizes above 0. */
struct gpu_backend {
    const char *name;
    bool simulated;
    const char *masks[3]; /* see gpu_mask_variables */
    /* Null if the back end was not built. After a failure, nothing is left to close. */
    enum gpu_status (*open)(int *device_count);
    enum gpu_status (*close)(void);
    /* Optional: for runtimes in which a thread has a current device. */
    enum gpu_status (*make_current)(int device);
    enum gpu_status (*describe)(int device, struct gpu_device_info *info);
    /* Never asked for GPU_LOCKED or GPU_VMM, which gpu/special.c makes. */
    enum gpu_status (*alloc)(enum gpu_kind kind, int device, size_t bytes, void **memory);
    /* In the next three, `device` owns the device memory involved, or else is the process's. */
    enum gpu_status (*free)(enum gpu_kind kind, int device, void *memory);
    enum gpu_status (*copy)(int device, void *to, const void *from, size_t bytes);
    /* The owner of anything but device memory is GPU_NO_DEVICE. */
    enum gpu_status (*find_owner)(int device, const void *address, int *owner);

    /* Each may be null, which means unsupported. */
    enum gpu_status (*prefetch)(int device, void *memory, size_t bytes);
    enum gpu_status (*lock)(int device, void *memory, size_t bytes);
    enum gpu_status (*unlock)(int device, void *memory);
    const struct gpu_virtual *virtual_memory;
};

extern const struct gpu_backend gpu_cuda_backend;
extern const struct gpu_backend gpu_hip_backend;
extern const struct gpu_backend gpu_ze_backend;
extern const struct gpu_backend gpu_sim_backend;
extern const struct gpu_backend gpu_none_backend;

/* The next gpu_fail in this thread replaces its message. */
void gpu_begin_call(void);
/* Adds to this thread's message, so that a failed clean-up does not hide the first cause. */
enum gpu_status gpu_fail(enum gpu_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
enum gpu_status gpu_first_failure(enum gpu_status first, enum gpu_status second);

/* One lock for the back ends' own state. */
void gpu_lock(void);
void gpu_unlock(void);

void gpu_set_uuid(struct gpu_device_info *info, const unsigned char uuid[16]);

#endif
