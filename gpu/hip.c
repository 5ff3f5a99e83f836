/* AMD, through HIP. A build against the headers of ROCm 5, 6 or 7 runs on all three, so this file
 * stays away from what changed between them, such as hipDeviceProp_t. */
#include "config.h"

#include "gpu/backend.h"
#include "gpu/loader.h"

#include <hip/hip_runtime_api.h>
#include <string.h>

#define CALLS(X)                                                                                   \
    X(hipDeviceGet)                                                                                \
    X(hipDeviceGetName)                                                                            \
    X(hipDeviceGetPCIBusId)                                                                        \
    X(hipFree)                                                                                     \
    X(hipGetDevice)                                                                                \
    X(hipGetDeviceCount)                                                                           \
    X(hipGetErrorName)                                                                             \
    X(hipGetErrorString)                                                                           \
    X(hipGetLastError)                                                                             \
    X(hipHostFree)                                                                                 \
    X(hipHostMalloc)                                                                               \
    X(hipMalloc)                                                                                   \
    X(hipMallocManaged)                                                                            \
    X(hipMemGetInfo)                                                                               \
    X(hipMemcpyAsync)                                                                              \
    X(hipPointerGetAttributes)                                                                     \
    X(hipRuntimeGetVersion)                                                                        \
    X(hipSetDevice)                                                                                \
    X(hipStreamCreateWithFlags)                                                                    \
    X(hipStreamDestroy)                                                                            \
    X(hipStreamSynchronize)

#define CALL(name, ...) check(#name, api.name(__VA_ARGS__))
#define SONAME(major) ("libamdhip64.so." GPU_STRING(major))

/* The value of hipMemoryTypeDevice is the runtime's, whatever the headers say. */
enum { ROCM_6 = 60000000, DEVICE_TYPE_IN_ROCM_5 = 1, DEVICE_TYPE_SINCE_ROCM_6 = 2 };

static struct {
    CALLS(GPU_POINTER)
} api;

static int runtime_version;
static hipStream_t streams[GPU_MAX_DEVICES];

static enum gpu_status status_of(hipError_t result)
{
    switch (result) {
    case hipErrorNoDevice:
        return GPU_ABSENT;
    case hipErrorOutOfMemory:
        return GPU_NO_MEMORY;
    case hipErrorNotSupported:
        return GPU_UNSUPPORTED;
    default:
        return GPU_BROKEN;
    }
}

/* HIP keeps an error for the thread's next hipGetLastError, which may be the MPI's. */
static void forget_error(void)
{
    (void)api.hipGetLastError();
}

static enum gpu_status check(const char *call, hipError_t result)
{
    if (result == hipSuccess)
        return GPU_OK;
    forget_error();
    return gpu_fail(status_of(result), "hip: %s returned %d (%s): %s", call, (int)result,
                    api.hipGetErrorName(result), api.hipGetErrorString(result));
}

/* Makes a device current until `leave`. */
static enum gpu_status enter(int device, int *previous)
{
    const enum gpu_status status = CALL(hipGetDevice, previous);
    return status == GPU_OK ? CALL(hipSetDevice, device) : status;
}

static enum gpu_status leave(enum gpu_status status, int previous)
{
    return gpu_first_failure(status, CALL(hipSetDevice, previous));
}

static enum gpu_status hip_open(int *device_count)
{
    static const char *const sonames[] = {
        SONAME(HIP_VERSION_MAJOR), /* the headers' own version is the likeliest */
        SONAME(7),
        SONAME(6),
        SONAME(5),
        NULL,
    };
    static const struct gpu_symbol symbols[] = { CALLS(GPU_SYMBOL){ 0 } };
    enum gpu_status status =
        gpu_load(&(struct gpu_runtime){ "hip", sonames, MEMTRIX_HIP_LIBDIR, symbols });
    /* This comes first: with no GPU, ROCm 5's other calls say "invalid device". */
    if (status == GPU_OK)
        status = CALL(hipGetDeviceCount, device_count);
    if (status == GPU_OK && *device_count == 0)
        return gpu_fail(GPU_ABSENT, "hip: hipGetDeviceCount found no device");
    return status == GPU_OK ? CALL(hipRuntimeGetVersion, &runtime_version) : status;
}

static enum gpu_status hip_close(void)
{
    enum gpu_status status = GPU_OK;
    for (int device = 0; device < GPU_MAX_DEVICES; device++) {
        if (streams[device])
            status = gpu_first_failure(status, CALL(hipStreamDestroy, streams[device]));
        streams[device] = NULL;
    }
    return status;
}

static enum gpu_status hip_make_current(int device)
{
    return CALL(hipSetDevice, device);
}

static enum gpu_status hip_describe(int device, struct gpu_device_info *info)
{
    int previous;
    enum gpu_status status = enter(device, &previous);
    if (status != GPU_OK)
        return status;
    hipDevice_t handle;
    status = CALL(hipDeviceGet, &handle, device);
    if (status == GPU_OK)
        status = CALL(hipDeviceGetName, info->name, sizeof info->name, handle);
    if (status == GPU_OK)
        status = CALL(hipDeviceGetPCIBusId, info->id, sizeof info->id, device);
    if (status == GPU_OK)
        status = CALL(hipMemGetInfo, &info->free_bytes, &info->total_bytes);
    return leave(status, previous);
}

static enum gpu_status hip_alloc(enum gpu_kind kind, int device, size_t bytes, void **memory)
{
    int previous;
    enum gpu_status status = enter(device, &previous);
    if (status != GPU_OK)
        return status;
    if (kind == GPU_REG_HOST)
        status = CALL(hipHostMalloc, memory, bytes, hipHostMallocDefault);
    else if (kind == GPU_DEVICE)
        status = CALL(hipMalloc, memory, bytes);
    else
        status = CALL(hipMallocManaged, memory, bytes, hipMemAttachGlobal);
    return leave(status, previous);
}

static enum gpu_status hip_free(enum gpu_kind kind, int device, void *memory)
{
    int previous;
    enum gpu_status status = enter(device, &previous);
    if (status != GPU_OK)
        return status;
    status = kind == GPU_REG_HOST ? CALL(hipHostFree, memory) : CALL(hipFree, memory);
    return leave(status, previous);
}

/* The device is current. A non-blocking stream does not wait for the default stream. */
static enum gpu_status prepare_stream(int device)
{
    enum gpu_status status = GPU_OK;
    gpu_lock();
    if (!streams[device]) {
        hipStream_t stream;
        status = CALL(hipStreamCreateWithFlags, &stream, hipStreamNonBlocking);
        if (status == GPU_OK)
            streams[device] = stream;
    }
    gpu_unlock();
    return status;
}

static enum gpu_status hip_copy(int device, void *to, const void *from, size_t bytes)
{
    int previous;
    enum gpu_status status = enter(device, &previous);
    if (status != GPU_OK)
        return status;
    status = prepare_stream(device);
    if (status == GPU_OK)
        status = CALL(hipMemcpyAsync, to, from, bytes, hipMemcpyDefault, streams[device]);
    if (status == GPU_OK)
        status = CALL(hipStreamSynchronize, streams[device]);
    return leave(status, previous);
}

static enum gpu_status hip_find_owner(int device, const void *address, int *owner)
{
    (void)device;
    *owner = GPU_NO_DEVICE;
    hipPointerAttribute_t attributes = { 0 };
    const hipError_t result = api.hipPointerGetAttributes(&attributes, address);
    if (result == hipErrorInvalidValue) { /* how ROCm 5 answers for malloc's memory */
        forget_error();
        return GPU_OK;
    }
    /* The first member is `memoryType` in ROCm 5, and `type` since. */
    int type;
    memcpy(&type, &attributes, sizeof type);
    const int device_type =
        runtime_version < ROCM_6 ? DEVICE_TYPE_IN_ROCM_5 : DEVICE_TYPE_SINCE_ROCM_6;
    if (result == hipSuccess && type == device_type && !attributes.isManaged)
        *owner = attributes.device;
    return check("hipPointerGetAttributes", result);
}

const struct gpu_backend gpu_hip_backend = {
    .name = "hip",
    .open = hip_open,
    .close = hip_close,
    .make_current = hip_make_current,
    .describe = hip_describe,
    .alloc = hip_alloc,
    .free = hip_free,
    .copy = hip_copy,
    .find_owner = hip_find_owner,
};
