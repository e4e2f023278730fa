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

template <bool SMALLEST, class Keys, class Results>
cudaError_t select(const wg_topk_args &a, Keys keys, Results result, void *scratch, size_t &bytes,
                   cudaStream_t stream)
{
    namespace execution = cuda::execution;
    const auto env = cuda::std::execution::env{
        cuda::stream_ref{stream}, execution::require(execution::determinism::not_guaranteed,
                                                     execution::output_ordering::unsorted)};
    return wg::with_narrowest_count(a.count, [&](auto count) {
        using Index = decltype(count);
        using topk = cub::DeviceTopK;
        const Index k = static_cast<Index>(a.k);
        const thrust::counting_iterator<Index> indices(0);
        Index *chosen = static_cast<Index *>(a.result_indices);
        if constexpr (SMALLEST)
            return a.with_indices ? topk::MinPairs(scratch, bytes, keys, result, indices, chosen,
                                                   count, k, env)
                                  : topk::MinKeys(scratch, bytes, keys, result, count, k, env);
        else
            return a.with_indices ? topk::MaxPairs(scratch, bytes, keys, result, indices, chosen,
                                                   count, k, env)
                                  : topk::MaxKeys(scratch, bytes, keys, result, count, k, env);
    });
}

template <class T>
cudaError_t select_unsorted(const wg_topk_args &a, void *scratch, size_t &bytes,
                            cudaStream_t stream)
{
    if constexpr (!std::is_integral_v<T>) {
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
    wg::vendor_row<wg_topk_args_error, id, with_sort<T>::launch, with_sort<T>::scratch_bytes>(     \
        "cub::DeviceTopK"),
    /* CUB selects by the bits of a float, so one of the 16-bit floats serves for both. */
    static const wg_impl rows[] = {ROW(WG_HALF, __nv_bfloat16) ROW(WG_BFLOAT16, __nv_bfloat16)
                                       WG_FOR_EACH_TYPE(ROW){}};
    return rows;
}

#else

const wg_impl *wg_topk_vendor(void)
{
    return wg_topk_sort_then_take();
}

#endif
