#include <cub/device/device_scan.cuh>

#include <warpgauge/scan.h>

#include "baselines/operators.cuh"
#include "cuda_error.h"
#include "gpu/scan_cases.cuh"
#include "gpu/two_phase.cuh"

namespace
{

template <class Key, class T, class Count>
cudaError_t scan_with(const wg_scan_by_key_args &a, const Key *keys, Count count, void *scratch,
                      size_t &bytes, cudaStream_t stream)
{
    const T *values = static_cast<const T *>(a.values);
    T *result = static_cast<T *>(a.result);
    if constexpr (sizeof(Key) >= wg::MIN_INCLUSIVE_KEY_BYTES)
        if (a.is_inclusive)
            return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, keys, values, result, count,
                                                      cuda::std::equal_to<>{}, stream);
    return cub::DeviceScan::ExclusiveSumByKey(scratch, bytes, keys, values, result, count,
                                              cuda::std::equal_to<>{}, stream);
}

template <class T>
cudaError_t scan(const wg_scan_by_key_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    return wg::with_unsigned_items(a.keys, a.key_type, [&](const auto *keys) {
        using Key = std::decay_t<decltype(*keys)>;
        if constexpr (wg::is_built_scan(sizeof(Key), sizeof(T)))
            return wg::with_pair_count<Key, T>(a, [&](auto count) {
                return scan_with<Key, T>(a, keys, count, scratch, bytes, stream);
            });
        else
            return cudaErrorNotSupported;
    });
}

} // namespace

const wg_impl *wg_scan_by_key_vendor(void)
{
#define ROW(id, T)                                                                                 \
    wg::two_phase_row<wg::by_key_args_error<true>, id, scan<wg::summand_t<T>>>(                    \
        "cub::DeviceScan by key"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) ROW(WG_INT128, wg_uint128)
                                       ROW(WG_UINT128, wg_uint128){}};
    return rows;
}
