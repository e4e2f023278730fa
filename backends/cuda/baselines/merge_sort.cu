/* CUB's merge sort: the rival of the sort by a comparison. It also beats CUB's radix sort on small
 * inputs of wide keys. */
#include "merge_sort.cuh"

#include <cub/device/device_merge_sort.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "baselines/adapted_sort.cuh"
#include "cuda_error.h"
#include "gpu/sort_cases.cuh"
#include "gpu/two_phase.cuh"

namespace wg
{
namespace
{

/* Without values it gives positions, so an argsort needs no pass that writes them. */
template <class Value, class Count>
struct value_at {
    const Value *values;

    __host__ __device__ Value operator()(Count i) const
    {
        return values ? values[i] : static_cast<Value>(i);
    }
};

/* CUB has no StableSortPairsCopy. SortPairsCopy runs the same kernels, and the checker sees to its
 * stability. */
template <class Value, class T, class Order, class Count>
cudaError_t sort_pairs(const wg_sort_args &a, Count count, void *scratch, size_t &bytes,
                       cudaStream_t stream)
{
    const auto values = thrust::make_transform_iterator(
        thrust::counting_iterator<Count>(0),
        value_at<Value, Count>{a.argsort ? nullptr : static_cast<const Value *>(a.values)});
    return cub::DeviceMergeSort::SortPairsCopy(
        scratch, bytes, static_cast<const T *>(a.keys), values, static_cast<T *>(a.result),
        static_cast<Value *>(a.result_values), count, Order{}, stream);
}

template <class T, class Order>
cudaError_t sort(const wg_sort_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    const auto sort_usual = [&](auto count) {
        if (a.value_type == WG_UINT32)
            return sort_pairs<uint32_t, T, Order>(a, count, scratch, bytes, stream);
        return cub::DeviceMergeSort::StableSortKeysCopy(
            scratch, bytes, static_cast<const T *>(a.keys), static_cast<T *>(a.result), count,
            Order{}, stream);
    };
    const uint32_t count = static_cast<uint32_t>(a.count);
    if constexpr (IS_INTEGER<T> && std::is_same_v<Order, plain_order>) {
        if constexpr (merges_with_wide_offsets(true, sizeof(T), 0))
            if (needs_wide_offsets(a))
                return sort_usual(a.count);
        if (a.value_type != WG_NO_TYPE && a.value_type != WG_UINT32)
            return with_rare_values<T>(a.value_type, cudaErrorNotSupported, [&](auto zero) {
                return sort_pairs<decltype(zero), T, Order>(a, count, scratch, bytes, stream);
            });
    }
    return sort_usual(count);
}

template <bool ORDERS_NANS>
cudaError_t sort_any(const wg_sort_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    return with_merge_order(a.type, ORDERS_NANS || a.nans_last, [&](auto zero, auto order) {
        return sort<decltype(zero), decltype(order)>(a, scratch, bytes, stream);
    });
}

template <bool ORDERS_NANS>
plain_sort plain()
{
    return {two_phase_scratch_bytes<sort_any<ORDERS_NANS>>, launch_two_phase<sort_any<ORDERS_NANS>>,
            true};
}

constexpr const char *LABEL = "cub::DeviceMergeSort";

} // namespace

wg_impl merge_sort_row()
{
    return on_request(sort_row<merge_sort_error, WG_NO_TYPE, plain<true>>::of(LABEL),
                      "vendor_merge_sort");
}

} // namespace wg

const wg_impl *wg_merge_sort_vendor(void)
{
    static const wg_impl rows[] = {
        wg::sort_row<wg::merge_sort_error, WG_NO_TYPE, wg::plain<false>>::of(wg::LABEL), {}};
    return rows;
}
