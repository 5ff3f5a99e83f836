/* For the traces that need device memory. Build them with CUDA's headers and -lcuda. They run on a
 * GPU, or with the software GPU's folder first on LD_LIBRARY_PATH. */
#ifndef KNOWN_TRACE_CUDA_H
#define KNOWN_TRACE_CUDA_H

#include "trace.h"

#include <cuda.h>
#include <stdint.h>
#include <stdlib.h>

static inline void check(CUresult result)
{
    if (result != CUDA_SUCCESS) {
        printf("CUDA error %d\n", (int)result);
        exit(2);
    }
}

static inline int start_on_device(void)
{
    CUdevice device;
    CUcontext context;

    check(cuInit(0));
    check(cuDeviceGet(&device, 0));
    check(cuDevicePrimaryCtxRetain(&context, device));
    check(cuCtxSetCurrent(context));
    return start();
}

static inline void *upload(const void *bytes, size_t size)
{
    CUdeviceptr memory;

    check(cuMemAlloc(&memory, size));
    check(cuMemcpyHtoD(memory, bytes, size));
    check(cuCtxSynchronize());
    return (void *)(uintptr_t)memory;
}

static inline void download(void *bytes, const void *memory, size_t size)
{
    check(cuMemcpyDtoH(bytes, (uintptr_t)memory, size));
}

#endif
