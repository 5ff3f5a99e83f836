/* What the files of the HIP face share. */
#ifndef GPU_SIM_HIP_HIP_H
#define GPU_SIM_HIP_HIP_H

#include "gpu/sim/face.h"

#include <hip/hip_runtime_api.h>

void face_keep_error(hipError_t error);

/* Every failure passes through here, for hipGetLastError. */
static inline hipError_t face_return(hipError_t error)
{
    if (error != hipSuccess)
        face_keep_error(error);
    return error;
}

/* `misuse` is the call's own error for a bad address or handle. */
hipError_t face_result(enum sim_result result, hipError_t misuse);
hipError_t face_refuse(const char *what);

/* Any call may be the first. */
hipError_t face_start(void);
/* These two number devices as the core does, and as the caller does. */
int face_physical_device(void);
int face_visible_device(int physical);
/* The core's number for a device, or -1 if there is no such device. */
int face_physical_of(int device);

/* Succeeds if work can go on this stream. */
hipError_t face_check_stream(hipStream_t stream);

#endif
