/* CUB's merge sort, which beats its radix sort on small inputs of wide keys. */
#include "merge_sort.cuh"

#include <cub/device/device_merge_sort.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "baselines/adapted_sort.cuh"
#include "cuda_error.h"
#include "gpu/two_phase.cuh"

namespace wg
{
namespace
{

struct integer_order {
    template <class T>
    __device__ bool operator()(T a, T b) const
    {
        return a < b;
    }
};

/* Of floats that are given as signed integers. `<` on the floats themselves is no order once there
 * are NaNs. Here those lie beyond the infinities, and -0 equals +0. */
struct float_order {
    template <class T>
    static __device__ T rank_of(T bits)
    {
        constexpr T SIGN = static_cast<T>(uint64_t{1} << (8 * sizeof(T) - 1));
        return bits < 0 ? static_cast<T>(SIGN - bits) : bits;
    }

    template <class T>
    __device__ bool operator()(T a, T b) const
    {
        return rank_of(a) < rank_of(b);
    }
};

/* Without values it gives positions, so an argsort needs no pass that writes them. */
struct value_at {
    const uint32_t *values;

    __host__ __device__ uint32_t operator()(uint32_t i) const
    {
        return values ? values[i] : i;
    }
};

/* CUB has no StableSortPairsCopy. SortPairsCopy runs the same kernels, and the checker sees to its
 * stability. */
template <class T, class Order>
cudaError_t sort(const wg_sort_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    const T *keys = static_cast<const T *>(a.keys);
    T *result = static_cast<T *>(a.result);
    const uint32_t count = static_cast<uint32_t>(a.count);
    if (a.value_type == WG_NO_TYPE)
        return cub::DeviceMergeSort::StableSortKeysCopy(scratch, bytes, keys, result, count,
                                                        Order{}, stream);
    const auto values = thrust::make_transform_iterator(
        thrust::counting_iterator<uint32_t>(0),
        value_at{a.argsort ? nullptr : static_cast<const uint32_t *>(a.values)});
    return cub::DeviceMergeSort::SortPairsCopy(scratch, bytes, keys, values, result,
                                               static_cast<uint32_t *>(a.result_values), count,
                                               Order{}, stream);
}

cudaError_t sort_any(const wg_sort_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    const auto typed = a.type == WG_INT8     ? sort<int8_t, integer_order>
                       : a.type == WG_INT16  ? sort<int16_t, integer_order>
                       : a.type == WG_INT32  ? sort<int32_t, integer_order>
                       : a.type == WG_INT64  ? sort<int64_t, integer_order>
                       : a.type == WG_FLOAT  ? sort<int32_t, float_order>
                       : a.type == WG_DOUBLE ? sort<int64_t, float_order>
                                             : sort<int16_t, float_order>;
    return typed(a, scratch, bytes, stream);
}

plain_sort plain()
{
    return {two_phase_scratch_bytes<sort_any>, launch_two_phase<sort_any>, true};
}

/* Each further case would need kernels of its own, which are slow to compile. */
wg_error args_error(const wg_sort_args *args)
{
    if (wg_error error = wg_sort_args_error(args))
        return error;
    if (args->descending || (args->type >= WG_UINT8 && args->type <= WG_UINT64))
        return WG_UNSUPPORTED(
            "this baseline is built for ascending keys of signed and floating types");
    if (args->value_type == WG_UINT64 || args->count > UINT32_MAX)
        return WG_UNSUPPORTED(
            "this baseline is built for 32-bit values and fewer than 2^32 elements");
    return nullptr;
}

} // namespace

wg_impl merge_sort_row()
{
    return on_request(sort_row<args_error, WG_NO_TYPE, plain>::of("cub::DeviceMergeSort"),
                      "vendor_merge_sort");
}

} // namespace wg
