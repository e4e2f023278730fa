/* The runtime that this copy of warpgauge was built for: CUDA. A wg_stream is a cudaStream_t. */
#ifndef WARPGAUGE_RUNTIME_H
#define WARPGAUGE_RUNTIME_H

#include <cuda_runtime_api.h>

#include <warpgauge/types.h>

#define WG_RUNTIME_CUDA 1

#ifdef __CUDACC__
/* The last step of wg_launch. */
template <class Kernel, class... Args>
wg_error wg_enqueue(Kernel kernel, uint32_t blocks, uint32_t threads, wg_stream stream,
                    Args... args)
{
    kernel<<<blocks, threads, 0, static_cast<cudaStream_t>(stream)>>>(args...);
    const cudaError_t code = cudaGetLastError();
    return code == cudaSuccess ? nullptr : cudaGetErrorString(code);
}
#endif

#endif
