/* CUDA's warp functions, for a HIP that has only those without a mask. The lanes of a wave run in
 * lockstep there, so those of the mask arrive together. Include warpgauge/kernel.h rather than
 * this. */
#ifndef WARPGAUGE_MASKED_WARP_H
#define WARPGAUGE_MASKED_WARP_H

#include <warpgauge/types.h>

#ifdef __HIP__
#include <hip/hip_runtime.h>

/* HIP has its own from 7.0, and from 6.2 on request. A program may have macros of its own, too. */
#if HIP_VERSION_MAJOR < 7 && !defined(__shfl_sync) && !defined(__shfl_down_sync) &&                \
    !defined(__shfl_xor_sync) && !defined(__ballot_sync) && !defined(__syncwarp) &&                \
    !(defined(HIP_ENABLE_WARP_SYNC_BUILTINS) && HIP_VERSION_MAJOR == 6 && HIP_VERSION_MINOR >= 2)

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* All are templates, so that they give way to a program's own functions of these names. */
#define WG_SHUFFLE(name, Operand)                                                                  \
    template <class Mask, class T, class Given>                                                    \
    __device__ auto name##_sync(Mask, T value, Given operand, int width = warpSize)                \
        ->decltype(+value)                                                                         \
    {                                                                                              \
        return name(+value, static_cast<Operand>(operand), width);                                 \
    }
WG_SHUFFLE(__shfl, int)
WG_SHUFFLE(__shfl_up, unsigned)
WG_SHUFFLE(__shfl_down, unsigned)
WG_SHUFFLE(__shfl_xor, int)
#undef WG_SHUFFLE

template <class Mask>
__device__ unsigned long long __ballot_sync(Mask mask, int vote)
{
    return __ballot(vote) & static_cast<unsigned long long>(mask);
}

template <class Mask>
__device__ int __any_sync(Mask mask, int vote)
{
    return __ballot_sync(mask, vote) != 0;
}

template <class Mask>
__device__ int __all_sync(Mask mask, int vote)
{
    return __ballot_sync(mask, !vote) == 0;
}

template <class = void>
__device__ unsigned long long __activemask()
{
    return __ballot(1);
}

template <class Mask = unsigned long long>
__device__ void __syncwarp(Mask /*mask*/ = ~0ULL)
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#endif
#endif

#endif
