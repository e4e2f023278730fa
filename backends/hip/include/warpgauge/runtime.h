/* The runtime that this copy of warpgauge was built for: HIP. A wg_stream is a hipStream_t. */
#ifndef WARPGAUGE_RUNTIME_H
#define WARPGAUGE_RUNTIME_H

#ifdef __HIP__
#include <hip/hip_runtime.h>
#else
#include <hip/hip_runtime_api.h>
#endif

#include <warpgauge/types.h>

#include "masked_warp.h"

#define WG_RUNTIME_HIP 1
#define WG_RUNTIME_NAME "HIP"

typedef unsigned long long wg_lane_mask;

#ifdef __HIP__
#define WG_EXTERN_SHARED(type, name) extern "C" __shared__ type name[]

/* The last step of wg_launch. */
template <class Kernel, class... Args>
wg_error wg_enqueue_grid(Kernel kernel, dim3 blocks, dim3 threads, size_t shared_bytes,
                         wg_stream stream, Args... args)
{
    kernel<<<blocks, threads, shared_bytes, static_cast<hipStream_t>(stream)>>>(args...);
    const hipError_t code = hipGetLastError();
    return code == hipSuccess ? nullptr : hipGetErrorString(code);
}

template <class Kernel, class... Args>
wg_error wg_enqueue(Kernel kernel, uint32_t blocks, uint32_t threads, wg_stream stream,
                    Args... args)
{
    return wg_enqueue_grid(kernel, blocks, threads, 0, stream, args...);
}
#endif

#endif
