/* The runtime that this copy of warpgauge was built for: CUDA. A wg_stream is a cudaStream_t. */
#ifndef WARPGAUGE_RUNTIME_H
#define WARPGAUGE_RUNTIME_H

#include <cuda_runtime_api.h>

#include <warpgauge/types.h>

#define WG_RUNTIME_CUDA 1
#define WG_RUNTIME_NAME "CUDA"

typedef unsigned wg_lane_mask;

#ifdef __CUDACC__
#define WG_EXTERN_SHARED(type, name) extern __shared__ type name[]

/* The last step of wg_launch. */
template <class Kernel, class... Args>
wg_error wg_enqueue_grid(Kernel kernel, dim3 blocks, dim3 threads, size_t shared_bytes,
                         wg_stream stream, Args... args)
{
    /* A kernel has to ask for more than this. If it cannot have it, the launch says so. */
    if (shared_bytes > 48 << 10)
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(shared_bytes));
    kernel<<<blocks, threads, shared_bytes, static_cast<cudaStream_t>(stream)>>>(args...);
    const cudaError_t code = cudaGetLastError();
    return code == cudaSuccess ? nullptr : cudaGetErrorString(code);
}

template <class Kernel, class... Args>
wg_error wg_enqueue(Kernel kernel, uint32_t blocks, uint32_t threads, wg_stream stream,
                    Args... args)
{
    return wg_enqueue_grid(kernel, blocks, threads, 0, stream, args...);
}
#endif

#endif
