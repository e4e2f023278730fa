/* The runtime that this copy of warpgauge was built for: HIP. A wg_stream is a hipStream_t. */
#ifndef WARPGAUGE_RUNTIME_H
#define WARPGAUGE_RUNTIME_H

#ifdef __HIP__
#include <hip/hip_runtime.h>
#else
#include <hip/hip_runtime_api.h>
#endif

#include <warpgauge/types.h>

#define WG_RUNTIME_HIP 1

#ifdef __HIP__
/* The last step of wg_launch. */
template <class Kernel, class... Args>
wg_error wg_enqueue(Kernel kernel, uint32_t blocks, uint32_t threads, wg_stream stream,
                    Args... args)
{
    kernel<<<blocks, threads, 0, static_cast<hipStream_t>(stream)>>>(args...);
    const hipError_t code = hipGetLastError();
    return code == hipSuccess ? nullptr : hipGetErrorString(code);
}
#endif

#endif
