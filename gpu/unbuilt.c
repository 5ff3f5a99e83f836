/* Stands in for each back end whose headers configure did not find. */
#include "config.h"

#include "gpu/backend.h"

#ifndef MEMTRIX_HAVE_CUDA
const struct gpu_backend gpu_cuda_backend = { .name = "cuda" };
#endif
#ifndef MEMTRIX_HAVE_HIP
const struct gpu_backend gpu_hip_backend = { .name = "hip" };
#endif
#ifndef MEMTRIX_HAVE_ZE
const struct gpu_backend gpu_ze_backend = { .name = "ze" };
#endif
