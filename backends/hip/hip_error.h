#ifndef WG_HIP_ERROR_H
#define WG_HIP_ERROR_H

#include <hip/hip_runtime_api.h>

#include <warpgauge/types.h>

static inline wg_error error_of(hipError_t code)
{
    if (code == hipErrorNoBinaryForGpu || code == hipErrorInvalidDeviceFunction)
        return "this build has no code for the GPU; name its architecture in `make GPU_ARCH=...`";
    return code == hipSuccess ? NULL : hipGetErrorString(code);
}

#endif
