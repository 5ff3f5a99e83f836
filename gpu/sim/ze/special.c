/* Virtual memory, and Intel's extension that locks host memory. */
#include "gpu/sim/ze/ze.h"

#include <string.h>

static ze_result_t answer(enum sim_result result)
{
    if (result == SIM_MAPPED_BEFORE)
        return face_refuse("mapping a chunk twice");
    return result == SIM_NO_MEMORY ? ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY : face_result(result);
}

static ze_result_t check(ze_context_handle_t context, bool pointers_are_valid)
{
    return face_check(face_is(FACE_CONTEXT, context), pointers_are_valid);
}

static ze_result_t check_with(ze_context_handle_t context, ze_device_handle_t device,
                              bool pointers_are_valid)
{
    return face_check(face_is(FACE_CONTEXT, context) && face_physical(device) >= 0,
                      pointers_are_valid);
}

ze_result_t zeVirtualMemQueryPageSize(ze_context_handle_t hContext, ze_device_handle_t hDevice,
                                      size_t size, size_t *pagesize)
{
    const ze_result_t result = check_with(hContext, hDevice, pagesize != NULL);
    if (result != ZE_RESULT_SUCCESS)
        return result;
    *pagesize = sim_granularity();
    return answer(size > 0 ? SIM_OK : SIM_BAD_SIZE);
}

/* The call names no device, so the addresses count against the first. */
ze_result_t zeVirtualMemReserve(ze_context_handle_t hContext, const void *pStart, size_t size,
                                void **pptr)
{
    (void)pStart;
    const ze_result_t result = check(hContext, pptr != NULL);
    return result == ZE_RESULT_SUCCESS
               ? answer(sim_reserve(face_physical(face_device(0)), size, pptr))
               : result;
}

ze_result_t zeVirtualMemFree(ze_context_handle_t hContext, const void *ptr, size_t size)
{
    const ze_result_t result = check(hContext, ptr != NULL);
    return result == ZE_RESULT_SUCCESS ? answer(sim_unreserve(ptr, size)) : result;
}

ze_result_t zePhysicalMemCreate(ze_context_handle_t hContext, ze_device_handle_t hDevice,
                                ze_physical_mem_desc_t *desc,
                                ze_physical_mem_handle_t *phPhysicalMemory)
{
    ze_result_t result = check_with(hContext, hDevice, desc && phPhysicalMemory);
    if (result != ZE_RESULT_SUCCESS)
        return result;
    uint64_t chunk = 0;
    result = answer(sim_chunk_create(face_physical(hDevice), desc->size, &chunk));
    *phPhysicalMemory = (ze_physical_mem_handle_t)(uintptr_t)chunk;
    return result;
}

ze_result_t zePhysicalMemDestroy(ze_context_handle_t hContext,
                                 ze_physical_mem_handle_t hPhysicalMemory)
{
    const ze_result_t result = check(hContext, true);
    return result == ZE_RESULT_SUCCESS ? answer(sim_chunk_release((uintptr_t)hPhysicalMemory))
                                       : result;
}

ze_result_t zeVirtualMemMap(ze_context_handle_t hContext, const void *ptr, size_t size,
                            ze_physical_mem_handle_t hPhysicalMemory, size_t offset,
                            ze_memory_access_attribute_t access)
{
    ze_result_t result = check(hContext, ptr != NULL);
    if (result == ZE_RESULT_SUCCESS)
        result = offset == 0 ? answer(sim_map((void *)ptr, size, (uintptr_t)hPhysicalMemory))
                             : face_refuse("mapping a part of a chunk");
    if (result == ZE_RESULT_SUCCESS)
        result = answer(sim_set_access(ptr, size, access != ZE_MEMORY_ACCESS_ATTRIBUTE_NONE));
    return result;
}

ze_result_t zeVirtualMemUnmap(ze_context_handle_t hContext, const void *ptr, size_t size)
{
    const ze_result_t result = check(hContext, ptr != NULL);
    return result == ZE_RESULT_SUCCESS ? answer(sim_unmap(ptr, size)) : result;
}

static ze_result_t import_pointer(ze_driver_handle_t driver, void *base, size_t size)
{
    const ze_result_t result = face_check(face_is_driver(driver), base != NULL);
    return result == ZE_RESULT_SUCCESS ? face_result(sim_register(0, base, size)) : result;
}

static ze_result_t release_pointer(ze_driver_handle_t driver, void *base)
{
    const ze_result_t result = face_check(face_is_driver(driver), base != NULL);
    return result == ZE_RESULT_SUCCESS ? face_result(sim_unregister(base)) : result;
}

ze_result_t zeDriverGetExtensionFunctionAddress(ze_driver_handle_t hDriver, const char *name,
                                                void **ppFunctionAddress)
{
    const ze_result_t result = face_check(face_is_driver(hDriver), name && ppFunctionAddress);
    if (result != ZE_RESULT_SUCCESS)
        return result;
    if (strcmp(name, "zexDriverImportExternalPointer") == 0)
        *ppFunctionAddress = (void *)import_pointer;
    else if (strcmp(name, "zexDriverReleaseImportedPointer") == 0)
        *ppFunctionAddress = (void *)release_pointer;
    else
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    return result;
}
