/* The widths for which the vendors' scans by key are compiled. */
#ifndef WG_SCAN_CASES_CUH
#define WG_SCAN_CASES_CUH

#include <warpgauge/scan.h>

#include "key_value_pairs.cuh"

namespace wg
{

constexpr bool is_built_scan(uint64_t key_bytes, uint64_t value_bytes)
{
    return (key_bytes < 16 && value_bytes < 16) || is_built_pair(key_bytes, value_bytes);
}

/* The inclusive sum is compiled only for keys of this many bytes or more, which saves a quarter of
 * a long compile time. */
constexpr uint64_t MIN_INCLUSIVE_KEY_BYTES = 4;

/* HAS_OFFSET_TYPES says whether the count's type chooses the vendor's kernel. */
template <bool HAS_OFFSET_TYPES>
wg_error by_key_args_error(const wg_scan_by_key_args *args)
{
    const wg_error error = wg_scan_by_key_args_error(args);
    if (error && !wg_is_null_buffer_error(error))
        return error;
    const uint64_t key_bytes = wg_type_size(args->key_type);
    if (args->is_inclusive && key_bytes < MIN_INCLUSIVE_KEY_BYTES)
        return WG_UNSUPPORTED("this baseline's inclusive sum is built for keys of 32 bits or more");
    if (!is_built_scan(key_bytes, wg_type_size(args->type)))
        return WG_UNSUPPORTED("this baseline pairs 128-bit keys or values with 32 or 128 bits");
    if (HAS_OFFSET_TYPES && needs_wide_offsets(*args) &&
        !has_wide_kernel(key_bytes, wg_type_size(args->type)))
        return WG_UNSUPPORTED("this baseline's 64-bit offsets are built for 32-bit keys with "
                              "values of 32 or 64 bits");
    return error;
}

} // namespace wg

#endif
