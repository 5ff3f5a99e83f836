/* Virtual memory management. None of it needs a context. */
#include "gpu/sim/cuda/driver.h"

static CUresult check(bool arguments_are_valid)
{
    const CUresult result = cuda_check_started();
    return result == CUDA_SUCCESS && !arguments_are_valid ? CUDA_ERROR_INVALID_VALUE : result;
}

static CUresult check_location(const CUmemLocation *location)
{
    const CUresult result = check(location && location->type != CU_MEM_LOCATION_TYPE_INVALID);
    if (result != CUDA_SUCCESS || !location)
        return result;
    return location->type == CU_MEM_LOCATION_TYPE_DEVICE
               ? cuda_check_device(location->id)
               : cuda_unsupported("virtual memory on the host");
}

static CUresult check_properties(const CUmemAllocationProp *properties)
{
    if (!properties || properties->type != CU_MEM_ALLOCATION_TYPE_PINNED)
        return CUDA_ERROR_INVALID_VALUE;
    return properties->requestedHandleTypes == CU_MEM_HANDLE_TYPE_NONE
               ? check_location(&properties->location)
               : cuda_unsupported("shareable virtual memory");
}

CUresult cuMemGetAllocationGranularity(size_t *granularity, const CUmemAllocationProp *prop,
                                       CUmemAllocationGranularity_flags option)
{
    (void)option;
    return cuda_answer(check_properties(prop), granularity, &(size_t){ sim_granularity() },
                       sizeof *granularity);
}

/* The address is a hint, which may be ignored. */
CUresult cuMemAddressReserve(CUdeviceptr *ptr, size_t size, size_t alignment, CUdeviceptr addr,
                             unsigned long long flags)
{
    (void)addr;
    CUresult result = check(ptr && flags == 0);
    if (result != CUDA_SUCCESS)
        return result;
    if (alignment > sim_granularity())
        return cuda_unsupported("alignment above the granularity");
    CUcontext context;
    void *base = NULL;
    const int device =
        cuda_current(&context) == CUDA_SUCCESS ? context->physical : cuda_physical(0);
    result = cuda_result(sim_reserve(device, size, &base));
    return cuda_answer(result, ptr, &(CUdeviceptr){ (uintptr_t)base }, sizeof *ptr);
}

CUresult cuMemAddressFree(CUdeviceptr ptr, size_t size)
{
    const CUresult result = cuda_check_started();
    return result == CUDA_SUCCESS ? cuda_result(sim_unreserve(cuda_pointer(ptr), size)) : result;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t size,
                     const CUmemAllocationProp *prop, unsigned long long flags)
{
    uint64_t chunk = 0;
    CUresult result = handle && flags == 0 ? check_properties(prop) : CUDA_ERROR_INVALID_VALUE;
    if (result == CUDA_SUCCESS)
        result = cuda_result(sim_chunk_create(cuda_physical(prop->location.id), size, &chunk));
    return cuda_answer(result, handle, &chunk, sizeof *handle);
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *addr)
{
    uint64_t chunk = 0;
    CUresult result = check(handle != NULL);
    if (result == CUDA_SUCCESS)
        result = cuda_result(sim_chunk_retain(addr, &chunk));
    return cuda_answer(result, handle, &chunk, sizeof *handle);
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle)
{
    const CUresult result = cuda_check_started();
    return result == CUDA_SUCCESS ? cuda_result(sim_chunk_release(handle)) : result;
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *prop,
                                                CUmemGenericAllocationHandle handle)
{
    int device = 0;
    CUresult result = cuda_check_started();
    if (result == CUDA_SUCCESS)
        result = cuda_result(sim_chunk_device(handle, &device));
    const CUmemAllocationProp properties = {
        .type = CU_MEM_ALLOCATION_TYPE_PINNED,
        .location = { .type = CU_MEM_LOCATION_TYPE_DEVICE, .id = cuda_visible(device) },
    };
    return cuda_answer(result, prop, &properties, sizeof properties);
}

CUresult cuMemMap(CUdeviceptr ptr, size_t size, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags)
{
    const CUresult result = check(offset == 0 && flags == 0);
    return result == CUDA_SUCCESS ? cuda_result(sim_map(cuda_pointer(ptr), size, handle)) : result;
}

CUresult cuMemUnmap(CUdeviceptr ptr, size_t size)
{
    const CUresult result = cuda_check_started();
    return result == CUDA_SUCCESS ? cuda_result(sim_unmap(cuda_pointer(ptr), size)) : result;
}

/* Access is one switch for each chunk, which its own device's entry sets. */
CUresult cuMemSetAccess(CUdeviceptr ptr, size_t size, const CUmemAccessDesc *desc, size_t count)
{
    struct cuda_memory memory = { 0 };
    CUresult result = check(desc && count > 0 && cuda_memory_find(ptr, &memory));
    for (size_t i = 0; desc && i < count && result == CUDA_SUCCESS; i++) {
        result = check_location(&desc[i].location);
        if (result == CUDA_SUCCESS &&
            cuda_physical(desc[i].location.id) == memory.allocation.device)
            result = cuda_result(sim_set_access(cuda_pointer(ptr), size,
                                                desc[i].flags != CU_MEM_ACCESS_FLAGS_PROT_NONE));
    }
    return result;
}

CUresult cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location, CUdeviceptr ptr)
{
    struct cuda_memory memory;
    const CUresult result = check_location(location);
    if (result != CUDA_SUCCESS)
        return result;
    if (!flags || !cuda_memory_find(ptr, &memory) || memory.allocation.origin != SIM_VIRTUAL)
        return CUDA_ERROR_INVALID_VALUE;
    *flags =
        cuda_physical(location->id) == memory.allocation.device && sim_has_access(cuda_pointer(ptr))
            ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
            : CU_MEM_ACCESS_FLAGS_PROT_NONE;
    return CUDA_SUCCESS;
}
