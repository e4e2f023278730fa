#include <cub/device/device_segmented_sort.cuh>
#include <cuda_bf16.h>

#include <warpgauge/sort.h>

#include "baselines/adapted_sort.cuh"
#include "cuda_error.h"
#include "gpu/two_phase.cuh"

namespace
{

/* The cases that baselines/adapted_sort.cuh lists. The offsets are passed as int32_t because CUB
 * uses 64-bit arithmetic for any other type. */
template <class T>
cudaError_t sort(const wg_segmented_sort_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    using segmented = cub::DeviceSegmentedSort;
    const T *keys = static_cast<const T *>(a.sort.keys);
    T *result = static_cast<T *>(a.sort.result);
    const int32_t *offsets = static_cast<const int32_t *>(a.segments.offsets);
    const int64_t items = static_cast<int64_t>(a.sort.count);
    const int64_t segments = static_cast<int64_t>(a.segments.count);
    if constexpr (!std::is_unsigned_v<T>) {
        if (a.sort.value_type != WG_NO_TYPE)
            return segmented::StableSortPairs(scratch, bytes, keys, result,
                                              static_cast<const uint32_t *>(a.sort.values),
                                              static_cast<uint32_t *>(a.sort.result_values), items,
                                              segments, offsets, offsets + 1, stream);
    }
    if constexpr (std::is_arithmetic_v<T> && sizeof(T) < 16) {
        if (a.sort.descending)
            return segmented::StableSortKeysDescending(scratch, bytes, keys, result, items,
                                                       segments, offsets, offsets + 1, stream);
    }
    return segmented::StableSortKeys(scratch, bytes, keys, result, items, segments, offsets,
                                     offsets + 1, stream);
}

/* Every half that is no NaN is such a bfloat16 too, in the same order, so that serves both. */
cudaError_t sort_any(const wg_segmented_sort_args &a, void *scratch, size_t &bytes,
                     cudaStream_t stream)
{
    if (wg_is_16_bit_float(a.sort.type))
        return sort<__nv_bfloat16>(a, scratch, bytes, stream);
    if (a.sort.type == WG_INT128)
        return sort<wg::int128_t>(a, scratch, bytes, stream);
    return wg::with_type(
        a.sort.type, [&](auto zero) { return sort<decltype(zero)>(a, scratch, bytes, stream); });
}

wg::plain_sort plain()
{
    return {wg::two_phase_scratch_bytes<sort_any>, wg::launch_two_phase<sort_any>, false};
}

/* Supporting 64-bit offsets would double this file's long compile time. */
wg_error args_error(const wg_segmented_sort_args *args)
{
    if (wg_error error = wg_segmented_sort_args_error(args))
        return error;
    return args->sort.count > INT32_MAX
               ? WG_UNSUPPORTED("this baseline is built for fewer than 2^31 elements")
               : nullptr;
}

} // namespace

const wg_impl *wg_segmented_sort_vendor(void)
{
#define ROW(id, T) wg::segmented_sort_row<args_error, id, plain>::of("cub::DeviceSegmentedSort"),
    static const wg_impl rows[] = {WG_FOR_EACH_KEY_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
