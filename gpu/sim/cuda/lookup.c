/* cuGetProcAddress, which finds a call by its base name and a CUDA version. */
#include "gpu/sim/cuda/driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#if CUDA_VERSION < 12000
typedef enum {
    CU_GET_PROC_ADDRESS_SUCCESS,
    CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND
} CUdriverProcAddressQueryResult;
#endif

/* When a base name came to mean its _v2. For the others that was in CUDA 4.0, or before. */
static const struct revision {
    const char *name;
    int version;
} revisions[] = {
    { "cuCtxGetDevice", 13000 },   { "cuCtxSynchronize", 13000 },
    { "cuDeviceGetUuid", 11040 },  { "cuDevicePrimaryCtxRelease", 11000 },
    { "cuGetProcAddress", 12000 }, { "cuIpcOpenMemHandle", 11010 },
    { "cuMemHostRegister", 6050 }, { "cuMemPrefetchAsync", 12020 },
};

static void *exported(const char *name, const char *suffix)
{
    char symbol[128];
    Dl_info self;
    if (strncmp(name, "cu", 2) != 0 || !dladdr(revisions, &self) ||
        snprintf(symbol, sizeof symbol, "%s%s", name, suffix) >= (int)sizeof symbol)
        return NULL;
    void *library = dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD);
    if (!library)
        return NULL;
    void *address = dlsym(library, symbol);
    return dlclose(library) == 0 ? address : NULL;
}

static void *look_up(const char *name, int version)
{
    for (size_t i = 0; i < sizeof revisions / sizeof *revisions; i++)
        if (strcmp(name, revisions[i].name) == 0)
            return exported(name, version >= revisions[i].version ? "_v2" : "");
    void *revised = exported(name, "_v2");
    return revised ? revised : exported(name, "");
}

CUresult cuGetProcAddress_v2(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *symbolStatus)
{
    if (!symbol || !pfn || cudaVersion > CUDA_DRIVER_VERSION ||
        flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
        return CUDA_ERROR_INVALID_VALUE;
    *pfn = look_up(symbol, cudaVersion);
    if (symbolStatus)
        *symbolStatus = *pfn ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}

/* CUDA 11's form, for which an unknown name is an error. */
#undef cuGetProcAddress
CUresult cuGetProcAddress(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags)
{
    const CUresult result = cuGetProcAddress_v2(symbol, pfn, cudaVersion, flags, NULL);
    return result == CUDA_SUCCESS && !*pfn ? CUDA_ERROR_NOT_FOUND : result;
}
