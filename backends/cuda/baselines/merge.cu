#include <cub/device/device_merge.cuh>

#include <warpgauge/merge.h>

#include "baselines/merged_values.cuh"
#include "cuda_error.h"
#include "gpu/two_phase.cuh"

namespace
{

template <class T, class Value>
cudaError_t merge_pairs(const wg_merge_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    return cub::DeviceMerge::MergePairs(
        scratch, bytes, static_cast<const T *>(a.lhs), static_cast<const Value *>(a.lhs_values),
        static_cast<int64_t>(a.lhs_count), static_cast<const T *>(a.rhs),
        static_cast<const Value *>(a.rhs_values), static_cast<int64_t>(a.rhs_count),
        static_cast<T *>(a.result), static_cast<Value *>(a.result_values), cuda::std::less<>{},
        stream);
}

template <class T>
cudaError_t merge(const wg_merge_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    if (a.value_type != WG_NO_TYPE)
        return wg::with_merged_value<T>(a.value_type, [&](auto zero) {
            return merge_pairs<T, decltype(zero)>(a, scratch, bytes, stream);
        });
    return cub::DeviceMerge::MergeKeys(
        scratch, bytes, static_cast<const T *>(a.lhs), static_cast<int64_t>(a.lhs_count),
        static_cast<const T *>(a.rhs), static_cast<int64_t>(a.rhs_count),
        static_cast<T *>(a.result), cuda::std::less<>{}, stream);
}

} // namespace

const wg_impl *wg_merge_vendor(void)
{
#define ROW(id, T) wg::two_phase_row<wg::merged_values_error<T>, id, merge<T>>("cub::DeviceMerge"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
