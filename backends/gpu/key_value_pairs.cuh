/* The widths for which the vendors' reduce by key and unique by key are compiled. Each pair of a
 * key and a value takes seconds, so those are the pairs of one width, and those with a side of 32
 * bits.
 */
#ifndef WG_KEY_VALUE_PAIRS_CUH
#define WG_KEY_VALUE_PAIRS_CUH

#include <warpgauge/reduce.h>
#include <warpgauge/select.h>

namespace wg
{

constexpr bool is_built_pair(uint64_t key_bytes, uint64_t value_bytes)
{
    return key_bytes == value_bytes || key_bytes == 4 || value_bytes == 4;
}

/* Whether CUB's kernel for 64-bit offsets is compiled too. */
constexpr bool has_wide_kernel(uint64_t key_bytes, uint64_t value_bytes)
{
    return key_bytes == 4 && (value_bytes == 4 || value_bytes == 8);
}

/* `error` is that of the arguments. A missing buffer is reported last. */
inline wg_error pair_error(wg_error error, wg_type key_type, wg_type value_type,
                           bool needs_wide_kernel)
{
    const uint64_t key_bytes = wg_type_size(key_type);
    const uint64_t value_bytes = wg_type_size(value_type);
    if (wg_is_float(key_type))
        return WG_UNSUPPORTED("this baseline is built for integer keys");
    if (!is_built_pair(key_bytes, value_bytes))
        return WG_UNSUPPORTED("this baseline is built for keys and values of one width, or with "
                              "one of them of 32 bits");
    if (needs_wide_kernel && !has_wide_kernel(key_bytes, value_bytes))
        return WG_UNSUPPORTED("this baseline's 64-bit offsets are built for 32-bit keys with "
                              "values of 32 or 64 bits");
    return error;
}

template <class Args>
bool needs_wide_offsets(const Args &args)
{
    return args.has_wide_offsets || args.count > UINT32_MAX;
}

/* HAS_OFFSET_TYPES says whether the count's type chooses the vendor's kernel. */
template <bool HAS_OFFSET_TYPES>
wg_error reduce_by_key_error(const wg_reduce_by_key_args *args)
{
    const wg_error error = wg_reduce_by_key_args_error(args);
    if (error && !wg_is_null_buffer_error(error))
        return error;
    return pair_error(error, args->key_type, args->type,
                      HAS_OFFSET_TYPES && needs_wide_offsets(*args));
}

template <bool HAS_OFFSET_TYPES>
wg_error select_error(const wg_select_args *args)
{
    const wg_error error = wg_select_args_error(args);
    if ((error && !wg_is_null_buffer_error(error)) || args->mode != WG_SELECT_UNIQUE_BY_KEY)
        return error;
    return pair_error(error, args->type, args->value_type,
                      HAS_OFFSET_TYPES && needs_wide_offsets(*args));
}

/* Calls `run` with an array as unsigned integers. Keys are only compared for equality. */
template <class Run>
auto with_unsigned_items(const void *items, wg_type type, Run run)
{
    const uint64_t bytes = wg_type_size(type);
    return bytes == 1   ? run(static_cast<const uint8_t *>(items))
           : bytes == 2 ? run(static_cast<const uint16_t *>(items))
           : bytes == 4 ? run(static_cast<const uint32_t *>(items))
           : bytes == 8 ? run(static_cast<const uint64_t *>(items))
                        : run(static_cast<const wg_uint128 *>(items));
}

/* Calls `run` with the count as uint64_t if that kernel is needed, and else as uint32_t. */
template <class Key, class Value, class Args, class Run>
auto with_pair_count(const Args &args, Run run)
{
    if constexpr (has_wide_kernel(sizeof(Key), sizeof(Value)))
        if (needs_wide_offsets(args))
            return run(args.count);
    return run(static_cast<uint32_t>(args.count));
}

} // namespace wg

#endif
