#include <cub/device/device_reduce.cuh>

#include <warpgauge/reduce.h>

#include "baselines/operators.cuh"
#include "cuda_error.h"
#include "gpu/key_value_pairs.cuh"
#include "gpu/two_phase.cuh"

namespace
{

template <class T, class Count>
cudaError_t reduce_with(const wg_reduce_args &a, Count count, void *scratch, size_t &bytes,
                        cudaStream_t stream)
{
    using Summand = wg::summed_t<T>;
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

template <class T>
cudaError_t reduce_by_key(const wg_reduce_by_key_args &a, void *scratch, size_t &bytes,
                          cudaStream_t stream)
{
    if (a.count == 0)
        return wg::count_nothing(cudaMemsetAsync, a.result_count, scratch, bytes, stream);
    return wg::with_unsigned_keys(a.keys, a.key_type, [&](const auto *keys) {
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
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW){}};
    return rows;
}

const wg_impl *wg_reduce_by_key_vendor(void)
{
#define BY_KEY_ROW(id, T)                                                                          \
    wg::two_phase_row<wg::reduce_by_key_error<true>, id, reduce_by_key<wg::summed_t<T>>>(          \
        "cub::DeviceReduce by key"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(BY_KEY_ROW){}};
    return rows;
}
