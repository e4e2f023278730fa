#ifndef WG_CUDA_ERROR_H
#define WG_CUDA_ERROR_H

#include <cuda_runtime_api.h>

#include <warpgauge/types.h>

static inline wg_error error_of(cudaError_t code)
{
    return code == cudaSuccess ? NULL : cudaGetErrorString(code);
}

#endif
