#include <cub/version.cuh>

#include <warpgauge/topk.h>

#include "cuda_error.h"
#include "gpu/two_phase.cuh"

/* CUB has a top-k from 3.2. __has_include cannot tell: with an older CCCL_HOME it would find the
 * toolkit's own copy of the header. */
#if CUB_VERSION >= 300200

#include <cub/device/device_topk.cuh>
#include <cuda_bf16.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

#include "baselines/float_codes.cuh"
#include "baselines/select_then_sort.cuh"

namespace
{

/* A 64-bit count with 32-bit indices is a further kernel, which is built for these keys only. */
constexpr uint64_t WIDE_PAIR_KEY_BYTES = 4;

bool widens_offsets_of_pairs(const wg_topk_args &a)
{
    return a.has_wide_offsets && a.with_indices && a.count <= UINT32_MAX;
}

wg_error args_error(const wg_topk_args *args)
{
    const wg_error error = wg_topk_args_error(args);
    if (error && !wg_is_null_buffer_error(error))
        return error;
    return widens_offsets_of_pairs(*args) && wg_type_size(args->type) != WIDE_PAIR_KEY_BYTES
               ? WG_UNSUPPORTED(
                     "this baseline's 64-bit offsets for pairs are built for 32-bit keys")
               : error;
}

template <bool SMALLEST, class Keys, class Results>
cudaError_t select(const wg_topk_args &a, Keys keys, Results result, void *scratch, size_t &bytes,
                   cudaStream_t stream)
{
    namespace execution = cuda::execution;
    const auto env = cuda::std::execution::env{
        cuda::stream_ref{stream}, execution::require(execution::determinism::not_guaranteed,
                                                     execution::output_ordering::unsorted)};
    using topk = cub::DeviceTopK;
    const auto select_pairs = [&](auto count, auto *chosen) {
        const thrust::counting_iterator<std::decay_t<decltype(*chosen)>> indices(0);
        const auto k = static_cast<decltype(count)>(a.k);
        if constexpr (SMALLEST)
            return topk::MinPairs(scratch, bytes, keys, result, indices, chosen, count, k, env);
        else
            return topk::MaxPairs(scratch, bytes, keys, result, indices, chosen, count, k, env);
    };
    if constexpr (sizeof(typename std::iterator_traits<Keys>::value_type) == WIDE_PAIR_KEY_BYTES)
        if (widens_offsets_of_pairs(a))
            return select_pairs(a.count, static_cast<uint32_t *>(a.result_indices));
    return wg::with_offset_type(a, [&](auto count) {
        const auto k = static_cast<decltype(count)>(a.k);
        if (a.with_indices)
            return select_pairs(count, static_cast<decltype(count) *>(a.result_indices));
        if constexpr (SMALLEST)
            return topk::MinKeys(scratch, bytes, keys, result, count, k, env);
        else
            return topk::MaxKeys(scratch, bytes, keys, result, count, k, env);
    });
}

template <class T>
cudaError_t select_unsorted(const wg_topk_args &a, void *scratch, size_t &bytes,
                            cudaStream_t stream)
{
    if constexpr (!wg::IS_INTEGER<T>) {
        using Bits = wg::bits_t<T>;
        const auto encode = wg::float_to_code<Bits>::of(a.type, a.smallest, true);
        if (a.nans_last)
            return select<false>(
                a, thrust::make_transform_iterator(static_cast<const Bits *>(a.keys), encode),
                thrust::make_transform_output_iterator(static_cast<Bits *>(a.result),
                                                       wg::code_to_float<Bits>{encode.flip}),
                scratch, bytes, stream);
    }
    const T *keys = static_cast<const T *>(a.keys);
    T *result = static_cast<T *>(a.result);
    return a.smallest ? select<true>(a, keys, result, scratch, bytes, stream)
                      : select<false>(a, keys, result, scratch, bytes, stream);
}

template <class T>
using with_sort = wg::select_then_sort<wg::two_phase_scratch_bytes<select_unsorted<T>>,
                                       wg::launch_two_phase<select_unsorted<T>>>;

} // namespace

const wg_impl *wg_topk_vendor(void)
{
#define ROW(id, T)                                                                                 \
    wg::vendor_row<args_error, id, with_sort<T>::launch, with_sort<T>::scratch_bytes>(             \
        "cub::DeviceTopK"),
    /* CUB selects by the bits of a float, so one of the 16-bit floats serves for both. */
    static const wg_impl rows[] = {ROW(WG_HALF, __nv_bfloat16) ROW(WG_BFLOAT16, __nv_bfloat16)
                                       WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}

#else

const wg_impl *wg_topk_vendor(void)
{
    return wg_topk_sort_then_take();
}

#endif
