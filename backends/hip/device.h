/* What kernels may use of a device, on HIP. Nothing here keeps state, so any host thread may launch
 * on whichever device is current for it. */
#ifndef WG_DEVICE_H
#define WG_DEVICE_H

#include <hip/hip_runtime.h>

#include <warpgauge/impl.h>

#include "cooperation.h"
#include "hip_error.h"
#include "launch_shape.h"
#include "platform.h"

#ifdef __HIP_PLATFORM_NVIDIA__
#include "cuda/intrinsics.cuh"
#else
#include "amd/intrinsics.cuh"
#endif

namespace wg
{

/* 0 if there is no device. */
inline int current_device()
{
    int ordinal = 0;
    return hipGetDevice(&ordinal) == hipSuccess ? ordinal : 0;
}

/* 0 if there is no device. */
inline uint32_t device_attribute(hipDeviceAttribute_t attribute)
{
    int value = 0;
    return hipDeviceGetAttribute(&value, attribute, current_device()) == hipSuccess
               ? static_cast<uint32_t>(value)
               : 0;
}

inline device_limits current_limits()
{
    const uint32_t multiprocessors = device_attribute(hipDeviceAttributeMultiprocessorCount);
    if (multiprocessors == 0)
        return LIMITS_WITHOUT_DEVICE;
    return {multiprocessors, device_attribute(hipDeviceAttributeMaxThreadsPerMultiProcessor),
            device_attribute(hipDeviceAttributeWarpSize), wg_most_shared_bytes(current_device())};
}

/* Whether the kernel can be launched cooperatively with one block for each multiprocessor. Some
 * Radeons have no such launch. On other GPUs ROCm goes by its own estimate of how many blocks fit,
 * which can be 0 even for a block that an ordinary launch runs. */
template <class Kernel>
bool can_cooperate(Kernel kernel, uint32_t threads)
{
    int blocks = 0;
    return wg_is_cooperation_wanted(WG_COOPERATES_BY_DEFAULT) &&
           device_attribute(hipDeviceAttributeCooperativeLaunch) &&
           hipOccupancyMaxActiveBlocksPerMultiprocessor(
               &blocks, reinterpret_cast<const void *>(kernel), static_cast<int>(threads), 0) ==
               hipSuccess &&
           blocks > 0;
}

/* ROCm 5 runs a cooperative launch at once when its stream is being captured, and leaves it out of
 * the graph. AMD's current source captures it; ROCm 6 has not been checked. */
inline bool would_escape_capture([[maybe_unused]] hipStream_t stream)
{
#if defined(__HIP_PLATFORM_NVIDIA__) || HIP_VERSION_MAJOR >= 7
    return false;
#else
    hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
    return stream && hipStreamIsCapturing(stream, &status) == hipSuccess &&
           status != hipStreamCaptureStatusNone;
#endif
}

/* HIP cannot start a kernel early, so it ignores `overlaps_previous`. */
template <class... Args>
wg_error launch(void (*kernel)(Args...), launch_shape shape, wg_stream stream,
                typename as_declared<Args>::type... args)
{
    const void *function = reinterpret_cast<const void *>(kernel);
    if (shape.shared_bytes > SHARED_BYTES_WITHOUT_ASKING)
        if (wg_error error = error_of(
                hipFuncSetAttribute(function, hipFuncAttributeMaxDynamicSharedMemorySize,
                                    static_cast<int>(wg_most_shared_bytes(current_device())))))
            return error;
    void *arguments[] = {&args..., nullptr};
    hipStream_t queue = static_cast<hipStream_t>(stream);
    if (shape.is_cooperative && would_escape_capture(queue))
        return WG_UNSUPPORTED("capturing a cooperative launch needs ROCm 7");
    return error_of(shape.is_cooperative
                        ? hipLaunchCooperativeKernel(function, shape.blocks, shape.threads,
                                                     arguments, shape.shared_bytes, queue)
                        : hipLaunchKernel(function, shape.blocks, shape.threads, arguments,
                                          shape.shared_bytes, queue));
}

} // namespace wg

#endif
