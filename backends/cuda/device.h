/* What kernels may use of a device, on CUDA. Nothing here keeps state, so any host thread may
 * launch on whichever device is current for it. */
#ifndef WG_DEVICE_H
#define WG_DEVICE_H

#include "cooperation.h"
#include "cuda_error.h"
#include "intrinsics.cuh"
#include "launch_shape.h"

namespace wg
{

/* 0 if there is no device. */
inline int current_device()
{
    int ordinal = 0;
    return cudaGetDevice(&ordinal) == cudaSuccess ? ordinal : 0;
}

/* 0 if there is no device. */
inline uint32_t device_attribute(cudaDeviceAttr attribute, int ordinal = current_device())
{
    int value = 0;
    return cudaDeviceGetAttribute(&value, attribute, ordinal) == cudaSuccess
               ? static_cast<uint32_t>(value)
               : 0;
}

inline device_limits current_limits()
{
    const int ordinal = current_device();
    const uint32_t multiprocessors = device_attribute(cudaDevAttrMultiProcessorCount, ordinal);
    if (multiprocessors == 0)
        return LIMITS_WITHOUT_DEVICE;
    return {multiprocessors, device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor, ordinal), 32,
            device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, ordinal)};
}

/* Whether the kernel can be launched cooperatively with one block for each multiprocessor. Any
 * block that launches at all fits one. Under MPS, the multiprocessors that current_limits counts
 * are only this process's share. */
template <class Kernel>
bool can_cooperate(Kernel /*kernel*/, uint32_t /*threads*/)
{
    return wg_is_cooperation_wanted(true) && device_attribute(cudaDevAttrCooperativeLaunch) != 0;
}

/* A kernel that was compiled for a GPU before Hopper can run on a later one. Its
 * wait_for_previous_kernel then does nothing, so it must not start early. */
inline bool can_overlap(const void *kernel)
{
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess && attributes.ptxVersion >= 90;
}

template <class... Args>
wg_error launch(void (*kernel)(Args...), launch_shape shape, wg_stream stream,
                typename as_declared<Args>::type... args)
{
    if (shape.shared_bytes > SHARED_BYTES_WITHOUT_ASKING) {
        /* The limit belongs to the kernel, not to this launch. Setting it to the device's maximum
         * keeps another host thread from lowering it before we launch. */
        const uint32_t most = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
        if (wg_error error = error_of(cudaFuncSetAttribute(
                kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(most))))
            return error;
    }
    cudaLaunchAttribute attributes[2] = {};
    attributes[0].id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attributes[0].val.programmaticStreamSerializationAllowed =
        shape.overlaps_previous && can_overlap(reinterpret_cast<const void *>(kernel));
    attributes[1].id = cudaLaunchAttributeCooperative;
    attributes[1].val.cooperative = shape.is_cooperative;
    cudaLaunchConfig_t config = {};
    config.gridDim = shape.blocks;
    config.blockDim = shape.threads;
    config.dynamicSmemBytes = shape.shared_bytes;
    config.stream = static_cast<cudaStream_t>(stream);
    config.attrs = attributes;
    config.numAttrs = 2;
    return error_of(cudaLaunchKernelEx(&config, kernel, args...));
}

} // namespace wg

#endif
