#include <warpgauge/scan.h>

#include "gpu/by_key.cuh"
#include "rocprim.cuh"

namespace
{

template <class T>
hipError_t scan(const wg_scan_by_key_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    return wg::with_unsigned_keys(a.keys, a.key_type, [&](const auto *keys) {
        using Key = std::decay_t<decltype(*keys)>;
        if constexpr (sizeof(Key) >= wg::MIN_INCLUSIVE_KEY_BYTES)
            if (a.is_inclusive)
                return rocprim::inclusive_scan_by_key(
                    scratch, bytes, keys, static_cast<const T *>(a.values),
                    static_cast<T *>(a.result), a.count, rocprim::plus<T>(),
                    rocprim::equal_to<Key>(), stream);
        return rocprim::exclusive_scan_by_key(
            scratch, bytes, keys, static_cast<const T *>(a.values), static_cast<T *>(a.result),
            T{0}, a.count, rocprim::plus<T>(), rocprim::equal_to<Key>(), stream);
    });
}

} // namespace

const wg_impl *wg_scan_by_key_vendor(void)
{
#define ROW(id, T)                                                                                 \
    wg::two_phase_row<wg::by_key_args_error, id, scan<wg::summed_t<T>>>("rocPRIM scan by "         \
                                                                        "key"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW){}};
    return rows;
}
