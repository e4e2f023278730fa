#include <cub/device/device_select.cuh>

#include <warpgauge/select.h>

#include "baselines/operators.cuh"
#include "cuda_error.h"
#include "gpu/key_value_pairs.cuh"
#include "gpu/two_phase.cuh"

namespace
{

template <class Key>
cudaError_t unique_by_key(const wg_select_args &a, void *scratch, size_t &bytes,
                          cudaStream_t stream)
{
    return wg::with_unsigned_items(a.values, a.value_type, [&](const auto *values) {
        using Value = std::decay_t<decltype(*values)>;
        if constexpr (wg::is_built_pair(sizeof(Key), sizeof(Value)))
            return wg::with_pair_count<Key, Value>(a, [&](auto count) {
                return cub::DeviceSelect::UniqueByKey(
                    scratch, bytes, static_cast<const Key *>(a.keys), values,
                    static_cast<Key *>(a.result), static_cast<Value *>(a.result_values),
                    a.result_count, count, stream);
            });
        else
            return cudaErrorNotSupported;
    });
}

/* Each mode is compiled for as few types as give its result. */
template <class T>
cudaError_t select(const wg_select_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    using Bits = wg::bits_t<T>;
    using Compared = wg::summand_t<T>;
    if (a.count == 0)
        return wg::count_nothing(cudaMemsetAsync, a.result_count, scratch, bytes, stream);
    const int64_t count = static_cast<int64_t>(a.count);
    switch (a.mode) {
    case WG_SELECT_LESS:
        return cub::DeviceSelect::If(
            scratch, bytes, static_cast<const T *>(a.keys), static_cast<T *>(a.result),
            a.result_count, count, wg::is_below<T>{wg::value_of<T>(a.limit, a.limit_high)}, stream);
    case WG_SELECT_FLAGGED:
        return cub::DeviceSelect::Flagged(scratch, bytes, static_cast<const Bits *>(a.keys),
                                          a.flags, static_cast<Bits *>(a.result), a.result_count,
                                          count, stream);
    case WG_SELECT_UNIQUE:
        return cub::DeviceSelect::Unique(scratch, bytes, static_cast<const Compared *>(a.keys),
                                         static_cast<Compared *>(a.result), a.result_count, count,
                                         stream);
    default:
        return unique_by_key<Bits>(a, scratch, bytes, stream);
    }
}

} // namespace

const wg_impl *wg_select_vendor(void)
{
#define ROW(id, T) wg::two_phase_row<wg::select_error<true>, id, select<T>>("cub::DeviceSelect"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
