#include "runner/repro/vendors.h"

#include "config.h"

#include <string.h>

#ifndef MEMTRIX_HIP_LIBDIR
#define MEMTRIX_HIP_LIBDIR ""
#endif
#ifndef MEMTRIX_ZE_LIBDIR
#define MEMTRIX_ZE_LIBDIR ""
#endif

/* clang-format off */
static const struct vendor vendors[] = {
    { "cuda", "-I$CUDA_HOME/include -lcuda", MEMTRIX_CUDA_FLAGS " -l:libcuda.so.1",
      "#include <cuda.h>\n",
      "static void start_gpu(void)\n"
      "{\n"
      "    CUcontext context;\n"
      "    must(cuInit(0));\n"
      "    must(cuDevicePrimaryCtxRetain(&context, 0));\n"
      "    must(cuCtxSetCurrent(context));\n"
      "}\n",
      { NULL, "cuMemAllocHost(&memory, SIZE)", "cuMemAlloc((CUdeviceptr *)&memory, SIZE)",
        "cuMemAllocManaged((CUdeviceptr *)&memory, SIZE, CU_MEM_ATTACH_GLOBAL)" },
      "    CUstream stream; /* which waits for no copy that the MPI has left unfinished */\n"
      "    must(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));\n"
      "    must(cuMemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, SIZE, stream));\n"
      "    must(cuStreamSynchronize(stream));\n" },
    { "hip", "-D__HIP_PLATFORM_AMD__ -I$ROCM_PATH/include -L$ROCM_PATH/lib -lamdhip64",
      MEMTRIX_HIP_FLAGS " -L" MEMTRIX_HIP_LIBDIR "/ -Wl,--enable-new-dtags,-rpath," MEMTRIX_HIP_LIBDIR "/ -lamdhip64",
      "#include <hip/hip_runtime_api.h>\n",
      "static void start_gpu(void)\n"
      "{\n"
      "    must(hipSetDevice(0));\n"
      "}\n",
      { NULL, "hipHostMalloc(&memory, SIZE, hipHostMallocDefault)", "hipMalloc(&memory, SIZE)",
        "hipMallocManaged(&memory, SIZE, hipMemAttachGlobal)" },
      "    hipStream_t stream; /* which waits for no copy that the MPI has left unfinished */\n"
      "    must(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));\n"
      "    must(hipMemcpyAsync(to, from, SIZE, hipMemcpyDefault, stream));\n"
      "    must(hipStreamSynchronize(stream));\n" },
    { "ze", "-lze_loader",
      MEMTRIX_ZE_FLAGS " -L" MEMTRIX_ZE_LIBDIR "/ -Wl,--enable-new-dtags,-rpath," MEMTRIX_ZE_LIBDIR "/ -lze_loader",
      "#include <level_zero/ze_api.h>\n",
      "static ze_device_handle_t device;\n"
      "static ze_context_handle_t context;\n"
      "static ze_command_list_handle_t list;\n"
      "#define ON_HOST &(ze_host_mem_alloc_desc_t){ .stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC }\n"
      "#define ON_DEVICE &(ze_device_mem_alloc_desc_t){ .stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC }\n"
      "\n"
      "static void start_gpu(void)\n"
      "{\n"
      "    ze_driver_handle_t driver;\n"
      "    ze_command_queue_desc_t queue = { .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,\n"
      "                                      .mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS };\n"
      "    must(zeInit(ZE_INIT_FLAG_GPU_ONLY));\n"
      "    must(zeDriverGet(&(uint32_t){ 1 }, &driver));\n"
      "    must(zeDeviceGet(driver, &(uint32_t){ 1 }, &device));\n"
      "    must(zeContextCreate(driver, &(ze_context_desc_t){ .stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC }, &context));\n"
      "    must(zeCommandListCreateImmediate(context, device, &queue, &list));\n"
      "}\n",
      { NULL, "zeMemAllocHost(context, ON_HOST, SIZE, 64, &memory)",
        "zeMemAllocDevice(context, ON_DEVICE, SIZE, 64, device, &memory)",
        "zeMemAllocShared(context, ON_DEVICE, ON_HOST, SIZE, 64, device, &memory)" },
      "    must(zeCommandListAppendMemoryCopy(list, to, from, SIZE, NULL, 0, NULL));\n" },
    { NULL, "", "", "", NULL, { NULL }, NULL },
};
/* clang-format on */

const struct vendor *vendor_named(const char *name)
{
    const struct vendor *vendor = vendors;

    while (vendor->name && strcmp(vendor->name, name) != 0)
        vendor++;
    return vendor;
}
