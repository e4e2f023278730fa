/* Keys are only compared for equality, and integer sums wrap. Neither depends on the sign, so the
 * vendor's scan by key is compiled only for unsigned integers and floats. */
#ifndef WG_BY_KEY_CUH
#define WG_BY_KEY_CUH

#include <type_traits>

#include <warpgauge/scan.h>

namespace wg
{

template <class T>
using summed_t = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                             std::common_type<T>>::type;

/* Calls `run` with the keys as unsigned integers. */
template <class Run>
auto with_unsigned_keys(const void *keys, wg_type type, Run run)
{
    const uint64_t bytes = wg_type_size(type);
    return bytes == 1   ? run(static_cast<const uint8_t *>(keys))
           : bytes == 2 ? run(static_cast<const uint16_t *>(keys))
           : bytes == 4 ? run(static_cast<const uint32_t *>(keys))
                        : run(static_cast<const uint64_t *>(keys));
}

/* The inclusive sum is compiled only for keys of this many bytes or more, which saves a quarter of
 * a long compile time. */
constexpr uint64_t MIN_INCLUSIVE_KEY_BYTES = 4;

inline wg_error by_key_args_error(const wg_scan_by_key_args *args)
{
    const wg_error error = wg_scan_by_key_args_error(args);
    if (error && !wg_is_null_buffer_error(error))
        return error;
    return args->is_inclusive && wg_type_size(args->key_type) < MIN_INCLUSIVE_KEY_BYTES
               ? WG_UNSUPPORTED("this baseline's inclusive sum is built for keys of 32 and 64 bits")
               : error;
}

} // namespace wg

#endif
