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
    X(hipHostRegister)                                                                             \
    X(hipHostUnregister)                                                                           \
    X(hipMalloc)                                                                                   \
    X(hipMallocManaged)                                                                            \
    X(hipMemGetInfo)                                                                               \
    X(hipMemPrefetchAsync)                                                                         \
    X(hipMemcpyAsync)                                                                              \
    X(hipPointerGetAttributes)                                                                     \
    X(hipRuntimeGetVersion)                                                                        \
    X(hipSetDevice)                                                                                \
    X(hipStreamCreateWithFlags)                                                                    \
    X(hipStreamDestroy)                                                                            \
    X(hipStreamSynchronize)

/* Pools and virtual memory came with ROCm 5.2. */
#define HAS_NEW_ALLOCATORS (HIP_VERSION >= 50200000)
#if HAS_NEW_ALLOCATORS
#define OPTIONAL_CALLS(X)                                                                          \
    X(hipFreeAsync)                                                                                \
    X(hipMallocAsync)                                                                              \
    X(hipMemAddressFree)                                                                           \
    X(hipMemAddressReserve)                                                                        \
    X(hipMemCreate)                                                                                \
    X(hipMemGetAllocationGranularity)                                                              \
    X(hipMemMap)                                                                                   \
    X(hipMemRelease)                                                                               \
    X(hipMemSetAccess)                                                                             \
    X(hipMemUnmap)
#define POOL_CALL GPU_OPTIONAL_CALL
#else
#define OPTIONAL_CALLS(X)
#define POOL_CALL(name, ...) gpu_fail(GPU_UNSUPPORTED, "hip: the build's headers have no " #name)
#endif

#define CALL(name, ...) check(#name, api.name(__VA_ARGS__))
#define SONAME(major) ("libamdhip64.so." GPU_STRING(major))

/* The value of hipMemoryTypeDevice is the runtime's, whatever the headers say. */
enum { ROCM_6 = 60000000, DEVICE_TYPE_IN_ROCM_5 = 1, DEVICE_TYPE_SINCE_ROCM_6 = 2 };

static struct {
    CALLS(GPU_POINTER)
    OPTIONAL_CALLS(GPU_POINTER)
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

/* As `enter`, for work on our stream. */
static enum gpu_status enter_stream(int device, int *previous)
{
    enum gpu_status status = enter(device, previous);
    if (status != GPU_OK)
        return status;
    status = prepare_stream(device);
    return status == GPU_OK ? status : leave(status, *previous);
}

/* As `leave`, once that work is done. */
static enum gpu_status finish(enum gpu_status status, int device, int previous)
{
    return leave(status == GPU_OK ? CALL(hipStreamSynchronize, streams[device]) : status, previous);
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
    static const struct gpu_symbol optional[] = { OPTIONAL_CALLS(GPU_SYMBOL){ 0 } };
    enum gpu_status status =
        gpu_load(&(struct gpu_runtime){ "hip", sonames, MEMTRIX_HIP_LIBDIR, symbols, optional });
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
    enum gpu_status status = enter_stream(device, &previous);
    if (status != GPU_OK)
        return status;
    if (kind == GPU_POOL)
        return finish(POOL_CALL(hipMallocAsync, memory, bytes, streams[device]), device, previous);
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
    enum gpu_status status = enter_stream(device, &previous);
    if (status != GPU_OK)
        return status;
    if (kind == GPU_POOL)
        return finish(POOL_CALL(hipFreeAsync, memory, streams[device]), device, previous);
    status = kind == GPU_REG_HOST ? CALL(hipHostFree, memory) : CALL(hipFree, memory);
    return leave(status, previous);
}

static enum gpu_status hip_copy(int device, void *to, const void *from, size_t bytes)
{
    int previous;
    enum gpu_status status = enter_stream(device, &previous);
    if (status != GPU_OK)
        return status;
    status = CALL(hipMemcpyAsync, to, from, bytes, hipMemcpyDefault, streams[device]);
    return finish(status, device, previous);
}

static enum gpu_status hip_prefetch(int device, void *memory, size_t bytes)
{
    int previous;
    enum gpu_status status = enter_stream(device, &previous);
    if (status != GPU_OK)
        return status;
    status = CALL(hipMemPrefetchAsync, memory, bytes, device, streams[device]);
    return finish(status, device, previous);
}

static enum gpu_status hip_lock(int device, void *memory, size_t bytes)
{
    int previous;
    const enum gpu_status status = enter(device, &previous);
    return status == GPU_OK
               ? leave(CALL(hipHostRegister, memory, bytes, hipHostRegisterPortable), previous)
               : status;
}

static enum gpu_status hip_unlock(int device, void *memory)
{
    int previous;
    const enum gpu_status status = enter(device, &previous);
    return status == GPU_OK ? leave(CALL(hipHostUnregister, memory), previous) : status;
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

#if HAS_NEW_ALLOCATORS
static hipMemLocation location_of(int device)
{
    return (hipMemLocation){ .type = hipMemLocationTypeDevice, .id = device };
}

static hipMemAllocationProp chunk_on(int device)
{
    return (hipMemAllocationProp){ .type = hipMemAllocationTypePinned,
                                   .location = location_of(device) };
}

static enum gpu_status hip_granularity(int device, size_t bytes, size_t *granularity)
{
    enum { MINOR = 100000 };
    (void)bytes;
    /* The members of hipMemAllocationProp changed places during ROCm 5. */
    if ((runtime_version < ROCM_6 || HIP_VERSION < ROCM_6) &&
        runtime_version / MINOR != HIP_VERSION / MINOR)
        return gpu_fail(GPU_UNSUPPORTED,
                        "hip: virtual memory needs a build with this runtime's headers");
    const hipMemAllocationProp chunk = chunk_on(device);
    return GPU_OPTIONAL_CALL(hipMemGetAllocationGranularity, granularity, &chunk,
                             hipMemAllocationGranularityMinimum);
}

static enum gpu_status hip_reserve(int device, size_t bytes, void **base)
{
    int previous;
    const enum gpu_status status = enter(device, &previous);
    return status == GPU_OK
               ? leave(GPU_OPTIONAL_CALL(hipMemAddressReserve, base, bytes, 0, NULL, 0), previous)
               : status;
}

static enum gpu_status hip_unreserve(void *base, size_t bytes)
{
    return GPU_OPTIONAL_CALL(hipMemAddressFree, base, bytes);
}

static enum gpu_status hip_create(int device, size_t bytes, uint64_t *handle)
{
    const hipMemAllocationProp chunk = chunk_on(device);
    hipMemGenericAllocationHandle_t created = NULL;
    const enum gpu_status status = GPU_OPTIONAL_CALL(hipMemCreate, &created, bytes, &chunk, 0);
    *handle = (uintptr_t)created;
    return status;
}

static enum gpu_status hip_destroy(uint64_t handle)
{
    return GPU_OPTIONAL_CALL(hipMemRelease, (void *)(uintptr_t)handle);
}

static enum gpu_status hip_map(void *address, size_t bytes, uint64_t handle)
{
    return GPU_OPTIONAL_CALL(hipMemMap, address, bytes, 0, (void *)(uintptr_t)handle, 0);
}

static enum gpu_status hip_unmap(void *address, size_t bytes)
{
    return GPU_OPTIONAL_CALL(hipMemUnmap, address, bytes);
}

static enum gpu_status hip_allow(int device, void *address, size_t bytes)
{
    const hipMemAccessDesc access = { location_of(device), hipMemAccessFlagsProtReadWrite };
    return GPU_OPTIONAL_CALL(hipMemSetAccess, address, bytes, &access, 1);
}

static const struct gpu_virtual hip_virtual = {
    .granularity = hip_granularity,
    .reserve = hip_reserve,
    .unreserve = hip_unreserve,
    .create = hip_create,
    .destroy = hip_destroy,
    .map = hip_map,
    .unmap = hip_unmap,
    .allow = hip_allow,
};
#endif

const struct gpu_backend gpu_hip_backend = {
    .name = "hip",
    .masks = { "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES" },
    .open = hip_open,
    .close = hip_close,
    .make_current = hip_make_current,
    .describe = hip_describe,
    .alloc = hip_alloc,
    .free = hip_free,
    .copy = hip_copy,
    .find_owner = hip_find_owner,
    .prefetch = hip_prefetch,
    .lock = hip_lock,
    .unlock = hip_unlock,
#if HAS_NEW_ALLOCATORS
    .virtual_memory = &hip_virtual,
#endif
};
