#include <cub/device/device_radix_sort.cuh>
#include <cuda_fp16.h>

#include <warpgauge/sort.h>

#include "baselines/adapted_sort.cuh"
#include "cuda_error.h"
#include "gpu/sort_cases.cuh"
#include "gpu/two_phase.cuh"
#include "merge_sort.cuh"

namespace
{

using radix = cub::DeviceRadixSort;

/* Calls `run` with the count in the type that chooses the kernels. */
template <bool HAS_WIDE_KERNELS, class Run>
cudaError_t with_count(const wg_sort_args &a, Run run)
{
    if constexpr (HAS_WIDE_KERNELS)
        if (wg::needs_wide_offsets(a))
            return run(a.count);
    return run(static_cast<uint32_t>(a.count));
}

template <class T, class Value>
cudaError_t sort_pairs(const wg_sort_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    const T *keys = static_cast<const T *>(a.keys);
    const Value *values = static_cast<const Value *>(a.values);
    T *result = static_cast<T *>(a.result);
    Value *result_values = static_cast<Value *>(a.result_values);
    constexpr bool IS_USUAL = sizeof(Value) == 4 || sizeof(Value) == 8;
    return with_count<(IS_USUAL && sizeof(T) < 16)>(a, [&](auto count) {
        if constexpr (IS_USUAL)
            if (a.descending)
                return radix::SortPairsDescending(scratch, bytes, keys, result, values,
                                                  result_values, count, 0, 8 * sizeof(T), stream);
        return radix::SortPairs(scratch, bytes, keys, result, values, result_values, count, 0,
                                8 * sizeof(T), stream);
    });
}

template <class T>
cudaError_t sort(const wg_sort_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    if (a.value_type == WG_UINT32)
        return sort_pairs<T, uint32_t>(a, scratch, bytes, stream);
    if (a.value_type == WG_UINT64)
        return sort_pairs<T, uint64_t>(a, scratch, bytes, stream);
    if (a.value_type != WG_NO_TYPE)
        return wg::with_rare_values<T, uint64_t>(
            a.value_type, cudaErrorNotSupported,
            [&](auto zero) { return sort_pairs<T, decltype(zero)>(a, scratch, bytes, stream); });
    const T *keys = static_cast<const T *>(a.keys);
    T *result = static_cast<T *>(a.result);
    return with_count<true>(a, [&](auto count) {
        return a.descending
                   ? radix::SortKeysDescending(scratch, bytes, keys, result, count, 0,
                                               8 * sizeof(T), stream)
                   : radix::SortKeys(scratch, bytes, keys, result, count, 0, 8 * sizeof(T), stream);
    });
}

/* A radix sort sees only a sign and a magnitude, so one 16-bit float serves both. */
cudaError_t sort_any(const wg_sort_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    if (wg_is_16_bit_float(a.type))
        return sort<__half>(a, scratch, bytes, stream);
    return wg::with_arithmetic_type(
        a.type, [&](auto zero) { return sort<decltype(zero)>(a, scratch, bytes, stream); });
}

wg::plain_sort plain()
{
    return {wg::two_phase_scratch_bytes<sort_any>, wg::launch_two_phase<sort_any>, false};
}

} // namespace

const wg_impl *wg_sort_vendor(void)
{
#define ROW(id, T) wg::sort_row<wg::radix_sort_error, id, plain>::of("cub::DeviceRadixSort"),
    static const wg_impl rows[] = {
        WG_FOR_EACH_KEY_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW) wg::merge_sort_row(), {}};
    return rows;
}
