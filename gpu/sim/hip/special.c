/* Prefetching, stream-ordered allocation and virtual memory. */
#include "gpu/sim/hip/hip.h"

static hipError_t answer(enum sim_result result)
{
    return result == SIM_MAPPED_BEFORE ? face_refuse("mapping a chunk twice")
                                       : face_result(result, hipErrorInvalidValue);
}

/* No page moves. */
hipError_t hipMemPrefetchAsync(const void *dev_ptr, size_t count, int device, hipStream_t stream)
{
    const hipError_t error = face_check_stream(stream);
    if (error != hipSuccess)
        return error;
    if (device != hipCpuDeviceId && face_physical_of(device) < 0)
        return face_return(hipErrorInvalidDevice);
    struct sim_allocation found;
    const bool fits = sim_find(dev_ptr, &found) && found.kind == SIM_MANAGED &&
                      count <= (uintptr_t)found.base + found.size - (uintptr_t)dev_ptr;
    return answer(fits ? SIM_OK : SIM_WRONG_KIND);
}

#if HIP_VERSION >= 50200000
/* Both take effect at once, and freeing first runs the work that uses the memory. */
hipError_t hipMallocAsync(void **dev_ptr, size_t size, hipStream_t stream)
{
    const hipError_t error =
        dev_ptr ? face_check_stream(stream) : face_return(hipErrorInvalidValue);
    return error == hipSuccess ? answer(sim_alloc_pooled(face_physical_device(), size, dev_ptr))
                               : error;
}

hipError_t hipFreeAsync(void *dev_ptr, hipStream_t stream)
{
    const hipError_t error = face_check_stream(stream);
    return error == hipSuccess ? answer(sim_free(SIM_DEVICE, dev_ptr)) : error;
}

static bool is_on_a_device(const hipMemLocation *location)
{
    return location->type == hipMemLocationTypeDevice && face_physical_of(location->id) >= 0;
}

static bool is_valid(const hipMemAllocationProp *properties)
{
    return face_start() == hipSuccess && properties &&
           properties->type == hipMemAllocationTypePinned && is_on_a_device(&properties->location);
}

hipError_t hipMemGetAllocationGranularity(size_t *granularity, const hipMemAllocationProp *prop,
                                          hipMemAllocationGranularity_flags option)
{
    (void)option;
    if (!granularity || !is_valid(prop))
        return face_return(hipErrorInvalidValue);
    *granularity = sim_granularity();
    return hipSuccess;
}

hipError_t hipMemAddressReserve(void **ptr, size_t size, size_t alignment, void *addr,
                                unsigned long long flags)
{
    (void)addr;
    const hipError_t error = ptr && flags == 0 ? face_start() : face_return(hipErrorInvalidValue);
    if (error != hipSuccess)
        return error;
    if (alignment > sim_granularity())
        return face_refuse("alignment above the granularity");
    return answer(sim_reserve(face_physical_device(), size, ptr));
}

hipError_t hipMemAddressFree(void *devPtr, size_t size)
{
    return answer(sim_unreserve(devPtr, size));
}

hipError_t hipMemCreate(hipMemGenericAllocationHandle_t *handle, size_t size,
                        const hipMemAllocationProp *prop, unsigned long long flags)
{
    if (!handle || flags != 0 || !is_valid(prop))
        return face_return(hipErrorInvalidValue);
    uint64_t chunk = 0;
    const enum sim_result result =
        sim_chunk_create(face_physical_of(prop->location.id), size, &chunk);
    *handle = (hipMemGenericAllocationHandle_t)(uintptr_t)chunk;
    return answer(result);
}

hipError_t hipMemRelease(hipMemGenericAllocationHandle_t handle)
{
    return answer(sim_chunk_release((uintptr_t)handle));
}

hipError_t hipMemMap(void *ptr, size_t size, size_t offset, hipMemGenericAllocationHandle_t handle,
                     unsigned long long flags)
{
    return answer(offset == 0 && flags == 0 ? sim_map(ptr, size, (uintptr_t)handle)
                                            : SIM_BAD_MAPPING);
}

hipError_t hipMemUnmap(void *ptr, size_t size)
{
    return answer(sim_unmap(ptr, size));
}

/* Access is one switch for each chunk, which its own device's entry sets. */
hipError_t hipMemSetAccess(void *ptr, size_t size, const hipMemAccessDesc *desc, size_t count)
{
    struct sim_allocation found;
    if (!desc || count == 0 || !sim_find(ptr, &found))
        return face_return(hipErrorInvalidValue);
    enum sim_result result = SIM_OK;
    for (size_t i = 0; i < count && result == SIM_OK; i++) {
        if (!is_on_a_device(&desc[i].location))
            result = SIM_BAD_DEVICE;
        else if (face_physical_of(desc[i].location.id) == found.device)
            result = sim_set_access(ptr, size, desc[i].flags != hipMemAccessFlagsProtNone);
    }
    return answer(result);
}
#endif
