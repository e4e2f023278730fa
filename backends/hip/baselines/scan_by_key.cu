#include <warpgauge/scan.h>

/* rocPRIM declares a builtin that device.h uses, so it comes first. */
#include "rocprim.cuh"

#include "baselines/operators.cuh"
#include "gpu/scan_cases.cuh"

namespace
{

template <class Key, class T>
hipError_t scan_with(const wg_scan_by_key_args &a, const Key *keys, void *scratch, size_t &bytes,
                     hipStream_t stream)
{
    const T *values = static_cast<const T *>(a.values);
    T *result = static_cast<T *>(a.result);
    if constexpr (sizeof(Key) >= wg::MIN_INCLUSIVE_KEY_BYTES)
        if (a.is_inclusive)
            return rocprim::inclusive_scan_by_key(scratch, bytes, keys, values, result, a.count,
                                                  rocprim::plus<T>(), rocprim::equal_to<Key>(),
                                                  stream);
    return rocprim::exclusive_scan_by_key(scratch, bytes, keys, values, result, T{0}, a.count,
                                          rocprim::plus<T>(), rocprim::equal_to<Key>(), stream);
}

template <class T>
hipError_t scan(const wg_scan_by_key_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    return wg::with_unsigned_items(a.keys, a.key_type, [&](const auto *keys) {
        using Key = std::decay_t<decltype(*keys)>;
        if constexpr (wg::is_built_scan(sizeof(Key), sizeof(T)))
            return scan_with<Key, T>(a, keys, scratch, bytes, stream);
        else
            return hipErrorNotSupported;
    });
}

} // namespace

const wg_impl *wg_scan_by_key_vendor(void)
{
#define ROW(id, T)                                                                                 \
    wg::two_phase_row<wg::by_key_args_error<false>, id, scan<wg::summand_t<T>>>(                   \
        "rocPRIM scan by key"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) ROW(WG_INT128, wg_uint128)
                                       ROW(WG_UINT128, wg_uint128){}};
    return rows;
}
