/* The searches of cub::DeviceFind, as calls of two phases. */
#ifndef WG_CUDA_DEVICE_FIND_CUH
#define WG_CUDA_DEVICE_FIND_CUH

#include <cub/device/device_find.cuh>
#include <cuda/std/functional>
#include <thrust/iterator/transform_output_iterator.h>

#include <warpgauge/search.h>

#include "cuda_error.h"
#include "gpu/two_phase.cuh"

namespace wg
{

inline wg_error find_args_error(const wg_search_args *args)
{
    if (args && wg_enum_in(&args->mode, WG_BINARY_SEARCH, WG_BINARY_SEARCH))
        return WG_UNSUPPORTED("cub::DeviceFind has no binary_search");
    return wg_search_args_error(args);
}

/* Bisects the haystack for each needle. */
template <class T>
cudaError_t find_bounds(const wg_search_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    const T *keys = static_cast<const T *>(a.haystack);
    const T *needles = static_cast<const T *>(a.needles);
    const cuda::std::less<T> less;
    const auto find = [&](auto count, auto *result) {
        /* Given a pointer, CUB stores 16 bytes at a time, and so does four searches one after
         * another in each thread. That is slower than Thrust. */
        const auto positions =
            thrust::make_transform_output_iterator(result, cuda::std::identity{});
        return a.mode == WG_LOWER_BOUND
                   ? cub::DeviceFind::LowerBound(scratch, bytes, keys, count, needles,
                                                 a.needle_count, positions, less, stream)
                   : cub::DeviceFind::UpperBound(scratch, bytes, keys, count, needles,
                                                 a.needle_count, positions, less, stream);
    };
    if (a.count > UINT32_MAX)
        return find(a.count, static_cast<uint64_t *>(a.result));
    uint32_t *result = static_cast<uint32_t *>(a.result);
    return a.has_wide_offsets ? find(a.count, result)
                              : find(static_cast<uint32_t>(a.count), result);
}

#if CUB_VERSION >= 300500

/* Merges ascending needles with the haystack. Both together are fewer than 2^32. */
template <class T>
cudaError_t merge_bounds(const wg_search_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    const T *keys = static_cast<const T *>(a.haystack);
    const T *needles = static_cast<const T *>(a.needles);
    const uint32_t count = static_cast<uint32_t>(a.count);
    const uint32_t needle_count = static_cast<uint32_t>(a.needle_count);
    uint32_t *positions = static_cast<uint32_t *>(a.result);
    const cuda::std::less<T> less;
    return a.mode == WG_LOWER_BOUND
               ? cub::DeviceFind::LowerBoundSortedValues(scratch, bytes, keys, count, needles,
                                                         needle_count, positions, less, stream)
               : cub::DeviceFind::UpperBoundSortedValues(scratch, bytes, keys, count, needles,
                                                         needle_count, positions, less, stream);
}

#endif

} // namespace wg

#endif
