/* The part of NVML that UCX needs before it offers its CUDA transports: devices with no NVLink.
 * nvml.h is a separate package, so the few types are declared here.
 */
#include "gpu/sim/cuda/pci.h"
#include "gpu/sim/face.h"
#include "gpu/sim/settings.h"

#include <stdatomic.h>
#include <stdio.h>

enum nvml_result {
    NVML_SUCCESS = 0,
    NVML_ERROR_UNINITIALIZED = 1,
    NVML_ERROR_INVALID_ARGUMENT = 2,
    NVML_ERROR_NOT_SUPPORTED = 3,
    NVML_ERROR_UNKNOWN = 999,
};

struct nvml_field {
    unsigned field, scope;
    long long timestamp, latency;
    int type;
    enum nvml_result result;
    unsigned long long value;
};

struct nvml_pci {
    char short_bus_id[16];
    unsigned domain, bus, device, device_id, subsystem_id;
    char bus_id[32];
};

/* A handle is the address of one of these. As on hardware, no visibility mask applies. */
static const char devices[SIM_MAX_DEVICES];
static atomic_uint device_count;
static atomic_int references;

enum nvml_result nvmlInit_v2(void)
{
    struct sim_settings settings;
    char message[256];
    if (!sim_settings_read(&settings, message, sizeof message)) {
        fprintf(stderr, "software GPU: %s\n", message);
        return NVML_ERROR_UNKNOWN;
    }
    device_count = (unsigned)settings.devices;
    references++;
    return NVML_SUCCESS;
}

enum nvml_result nvmlShutdown(void)
{
    int held = references;
    while (held > 0 && !atomic_compare_exchange_weak(&references, &held, held - 1))
        continue;
    return held > 0 ? NVML_SUCCESS : NVML_ERROR_UNINITIALIZED;
}

const char *nvmlErrorString(enum nvml_result result)
{
    static const char *const texts[] = { "Success", "Uninitialized", "Invalid Argument",
                                         "Not Supported" };
    return (size_t)result < sizeof texts / sizeof *texts ? texts[result] : "Unknown Error";
}

static enum nvml_result check(bool is_valid)
{
    if (references == 0)
        return NVML_ERROR_UNINITIALIZED;
    return is_valid ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}

static enum nvml_result check_device(const char *device, const void *answer)
{
    return check(answer && (uintptr_t)device - (uintptr_t)devices < device_count);
}

enum nvml_result nvmlDeviceGetCount_v2(unsigned *count)
{
    const enum nvml_result result = check(count);
    if (result == NVML_SUCCESS)
        *count = device_count;
    return result;
}

enum nvml_result nvmlDeviceGetHandleByIndex_v2(unsigned index, const char **device)
{
    const enum nvml_result result = check(device && index < device_count);
    if (result == NVML_SUCCESS)
        *device = &devices[index];
    return result;
}

enum nvml_result nvmlDeviceGetPciInfo_v3(const char *device, struct nvml_pci *pci)
{
    const enum nvml_result result = check_device(device, pci);
    if (result != NVML_SUCCESS)
        return result;
    const unsigned char bus = (unsigned char)(device - devices);
    *pci = (struct nvml_pci){ .domain = CUDA_PCI_DOMAIN, .bus = bus };
    snprintf(pci->short_bus_id, sizeof pci->short_bus_id, CUDA_PCI_FORMAT, CUDA_PCI_DOMAIN, bus);
    snprintf(pci->bus_id, sizeof pci->bus_id, "0000" CUDA_PCI_FORMAT, CUDA_PCI_DOMAIN, bus);
    return NVML_SUCCESS;
}

enum nvml_result nvmlDeviceGetFieldValues(const char *device, int count, struct nvml_field *fields)
{
    const enum nvml_result result = check_device(device, fields);
    for (int i = 0; i < count && result == NVML_SUCCESS; i++)
        fields[i].result = NVML_ERROR_NOT_SUPPORTED;
    return result;
}

/* What a real device with no NVLink answers too. */
static enum nvml_result lacks_nvlink(const char *device, const void *answer)
{
    const enum nvml_result result = check_device(device, answer);
    return result == NVML_SUCCESS ? NVML_ERROR_NOT_SUPPORTED : result;
}

enum nvml_result nvmlDeviceGetNvLinkRemotePciInfo_v2(const char *device, unsigned link,
                                                     struct nvml_pci *pci)
{
    (void)link;
    return lacks_nvlink(device, pci);
}

enum nvml_result nvmlDeviceGetGpuFabricInfo(const char *device, void *info)
{
    return lacks_nvlink(device, info);
}

enum nvml_result nvmlDeviceGetGpuFabricInfoV(const char *device, void *info)
{
    return lacks_nvlink(device, info);
}
