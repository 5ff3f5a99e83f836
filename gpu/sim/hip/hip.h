/* What the files of the HIP face share. */
#ifndef GPU_SIM_HIP_HIP_H
#define GPU_SIM_HIP_HIP_H

#include "gpu/sim/face.h"

#include <hip/hip_runtime_api.h>

/* Every failure passes through here, which keeps it for hipGetLastError. */
hipError_t face_return(hipError_t error);
/* `misuse` is the call's own error for a bad address or handle. */
hipError_t face_result(enum sim_result result, hipError_t misuse);
hipError_t face_refuse(const char *what);

/* Any call may be the first. */
hipError_t face_start(void);
/* These two number devices as the core does, and as the caller does. */
int face_physical_device(void);
int face_visible_device(int physical);

#endif
