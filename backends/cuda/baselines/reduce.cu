#include <cub/device/device_reduce.cuh>

#include <warpgauge/reduce.h>

#include "baselines/operators.cuh"
#include "cuda_error.h"
#include "gpu/key_value_pairs.cuh"
#include "gpu/two_phase.cuh"

#define HAS_ATOMIC_SUM (CUB_VERSION >= 300200)
#if HAS_ATOMIC_SUM
#include "requirement.cuh"
#endif

namespace
{

template <class T, class Count>
cudaError_t reduce_with(const wg_reduce_args &a, Count count, void *scratch, size_t &bytes,
                        cudaStream_t stream)
{
    using Summand = wg::summand_t<T>;
    if (a.mode == WG_REDUCE_SUM)
        return cub::DeviceReduce::Sum(scratch, bytes, static_cast<const Summand *>(a.values),
                                      static_cast<Summand *>(a.result), count, stream);
    return cub::DeviceReduce::Reduce(scratch, bytes, static_cast<const T *>(a.values),
                                     static_cast<T *>(a.result), count, wg::custom_max<T>{},
                                     wg::custom_max<T>::identity(), stream);
}

template <class T>
cudaError_t reduce(const wg_reduce_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    if (scratch && !a.result)
        return cudaSuccess;
    return wg::needs_wide_offsets(a)
               ? reduce_with<T>(a, a.count, scratch, bytes, stream)
               : reduce_with<T>(a, static_cast<uint32_t>(a.count), scratch, bytes, stream);
}

#if HAS_ATOMIC_SUM
wg_error atomic_sum_error(const wg_reduce_args *args)
{
    const wg_error error = wg_reduce_args_error(args);
    if (error && !wg_is_null_buffer_error(error))
        return error;
    const uint64_t bytes = wg_type_size(args->type);
    return args->mode == WG_REDUCE_SUM && (bytes == 4 || bytes == 8) &&
                   !wg::needs_wide_offsets(*args)
               ? error
               : WG_UNSUPPORTED(
                     "this baseline is built for sums of 32 and 64 bits, with 32-bit offsets");
}

/* Its blocks add to the result with atomics, so a float sum can differ from run to run. */
cudaError_t atomic_sum(const wg_reduce_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    if (scratch && !a.result)
        return cudaSuccess;
    const auto sum = [&](auto zero) {
        using T = decltype(zero);
        return cub::DeviceReduce::Sum(
            static_cast<const T *>(a.values), static_cast<T *>(a.result),
            static_cast<uint32_t>(a.count),
            wg::env_requiring(cuda::execution::determinism::not_guaranteed, scratch, bytes,
                              stream));
    };
    return a.type == WG_FLOAT          ? sum(0.0F)
           : a.type == WG_DOUBLE       ? sum(0.0)
           : wg_type_size(a.type) == 4 ? sum(0U)
                                       : sum(uint64_t{0});
}
#endif

template <class T>
cudaError_t reduce_by_key(const wg_reduce_by_key_args &a, void *scratch, size_t &bytes,
                          cudaStream_t stream)
{
    if (a.count == 0)
        return wg::count_nothing(cudaMemsetAsync, a.result_count, scratch, bytes, stream);
    return wg::with_unsigned_items(a.keys, a.key_type, [&](const auto *keys) {
        using Key = std::decay_t<decltype(*keys)>;
        if constexpr (wg::is_built_pair(sizeof(Key), sizeof(T)))
            return wg::with_pair_count<Key, T>(a, [&](auto count) {
                return cub::DeviceReduce::ReduceByKey(
                    scratch, bytes, keys, static_cast<Key *>(a.result_keys),
                    static_cast<const T *>(a.values), static_cast<T *>(a.result), a.result_count,
                    cuda::std::plus<>{}, count, stream);
            });
        else
            return cudaErrorNotSupported;
    });
}

} // namespace

const wg_impl *wg_reduce_vendor(void)
{
#define ROW(id, T) wg::two_phase_row<wg_reduce_args_error, id, reduce<T>>("cub::DeviceReduce"),
    static const wg_impl rows[] = {
        WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW)
#if HAS_ATOMIC_SUM
            wg::on_request(wg::two_phase_row<atomic_sum_error, WG_NO_TYPE, atomic_sum>(
                               "cub::DeviceReduce, not deterministic"),
                           "vendor_atomic"),
#endif
        {}
    };
    return rows;
}

const wg_impl *wg_reduce_by_key_vendor(void)
{
#define BY_KEY_ROW(id, T)                                                                          \
    wg::two_phase_row<wg::reduce_by_key_error<true>, id, reduce_by_key<wg::summand_t<T>>>(         \
        "cub::DeviceReduce by key"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(BY_KEY_ROW)
                                       WG_FOR_EACH_128_BIT_TYPE(BY_KEY_ROW){}};
    return rows;
}
