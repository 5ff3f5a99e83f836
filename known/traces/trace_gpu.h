/* For the traces that need device memory. They use the back end that MTEST_GPU names. */
#ifndef KNOWN_TRACE_GPU_H
#define KNOWN_TRACE_GPU_H

#include "trace.h"

#include "gpu/gpu.h"
#include "mtest/launcher.h"

#include <stdlib.h>

static inline void check(enum gpu_status status)
{
    if (status != GPU_OK) {
        printf(TRACE_GIVES_UP ": %s\n", gpu_error());
        exit(2);
    }
}

static inline void open_gpu(void)
{
    const char *choice = getenv("MTEST_GPU");
    const int local_rank = mtest_local_rank();

    check(gpu_open(choice ? choice : "real", local_rank > 0 ? local_rank : 0));
}

static inline int start_on_device(void)
{
    open_gpu();
    return start();
}

static inline void *upload_to(enum gpu_kind kind, const void *bytes, size_t size)
{
    void *memory = NULL;

    check(gpu_alloc(kind, gpu_device(), size, &memory));
    check(gpu_copy(memory, bytes, size));
    return memory;
}

static inline void *upload(const void *bytes, size_t size)
{
    return upload_to(GPU_DEVICE, bytes, size);
}

static inline void download(void *bytes, const void *memory, size_t size)
{
    check(gpu_copy(bytes, memory, size));
}

#endif
