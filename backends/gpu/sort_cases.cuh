/* The cases for which the vendors' flat sorts are compiled, as each takes seconds. */
#ifndef WG_SORT_CASES_CUH
#define WG_SORT_CASES_CUH

#include <warpgauge/sort.h>

#include "baselines/adapted_sort.cuh"
#include "key_value_pairs.cuh"

namespace wg
{

/* Values beyond the usual ones are built for ascending signed integers, with 32-bit offsets. */
template <class T, class Value>
constexpr bool HAS_RARE_VALUES = IS_INTEGER<T> &&IS_SIGNED<T> &&is_built_pair(sizeof(T),
                                                                              sizeof(Value));

inline bool has_rare_values(const wg_sort_args &a)
{
    return !wg_is_float(a.type) && !wg_is_unsigned(a.type) && !a.descending &&
           is_built_pair(wg_type_size(a.type), wg_type_size(a.value_type));
}

/* Calls `run` with a zero of the values' type, if that is built as a rare one for keys of T, and
 * not as one of Usual. */
template <class T, class... Usual, class Code, class Run>
Code with_rare_values(wg_type value_type, Code otherwise, Run run)
{
    const auto run_if_built = [&](auto zero) {
        using Value = decltype(zero);
        if constexpr (HAS_RARE_VALUES<T, Value> && !(std::is_same_v<Value, Usual> || ...))
            return run(zero);
        else
            return otherwise;
    };
    return value_type == WG_UINT8    ? run_if_built(uint8_t{0})
           : value_type == WG_UINT16 ? run_if_built(uint16_t{0})
           : value_type == WG_UINT64 ? run_if_built(uint64_t{0})
                                     : run_if_built(uint128_t{0});
}

/* A missing buffer is reported last. */
inline wg_error radix_sort_error(const wg_sort_args *args)
{
    const wg_error error = wg_sort_args_error(args);
    if (error && !wg_is_null_buffer_error(error))
        return error;
    const bool is_usual = args->value_type == WG_NO_TYPE || args->value_type == WG_UINT32 ||
                          args->value_type == WG_UINT64;
    if (!is_usual && (!has_rare_values(*args) || needs_wide_offsets(*args)))
        return WG_UNSUPPORTED(
            "this baseline's values of 8, 16 and 128 bits are built for 32-bit "
            "offsets, and ascending signed integers of their width or of 32 bits");
    if (wg_is_128_bit(args->type) && args->value_type != WG_NO_TYPE && needs_wide_offsets(*args))
        return WG_UNSUPPORTED(
            "this baseline's pairs with 128-bit keys are built for 32-bit offsets");
    return error;
}

constexpr bool merges_with_wide_offsets(bool is_integer, uint64_t key_bytes, uint64_t value_bytes)
{
    return is_integer && (key_bytes == 4 || key_bytes == 8) &&
           (value_bytes == 0 || value_bytes == 4);
}

inline wg_error merge_sort_error(const wg_sort_args *args)
{
    const wg_error error = wg_sort_args_error(args);
    if (error && !wg_is_null_buffer_error(error))
        return error;
    if (args->descending || wg_is_unsigned(args->type))
        return WG_UNSUPPORTED(
            "this baseline is built for ascending keys of signed and floating types");
    if (args->value_type != WG_NO_TYPE && args->value_type != WG_UINT32 && !has_rare_values(*args))
        return WG_UNSUPPORTED("this baseline is built for 32-bit values, and for others with "
                              "integer keys of their width or of 32 bits");
    if (needs_wide_offsets(*args) &&
        !merges_with_wide_offsets(!wg_is_float(args->type), wg_type_size(args->type),
                                  wg_type_size(args->value_type)))
        return WG_UNSUPPORTED("this baseline's 64-bit offsets are built for integer keys of 32 or "
                              "64 bits, alone or with 32-bit values");
    return error;
}

/* As in CCCL's benchmarks. The libraries do not know this type. */
struct plain_order {
    template <class T>
    __device__ bool operator()(T a, T b) const
    {
        return a < b;
    }
};

/* Of floats that are given as signed integers. `<` on the floats themselves is no order once there
 * are NaNs. Here those lie beyond the infinities, and -0 equals +0. */
struct float_order {
    template <class T>
    static __device__ T rank_of(T bits)
    {
        constexpr T SIGN = static_cast<T>(uint64_t{1} << (8 * sizeof(T) - 1));
        return bits < 0 ? static_cast<T>(SIGN - bits) : bits;
    }

    template <class T>
    __device__ bool operator()(T a, T b) const
    {
        return rank_of(a) < rank_of(b);
    }
};

/* Calls `run` with a zero of the type as which a merge sort takes these keys, and their order. */
template <class Run>
auto with_merge_order(wg_type type, bool orders_nans, Run run)
{
    if (wg_is_16_bit_float(type))
        return run(int16_t{0}, float_order{});
    if (type == WG_FLOAT)
        return orders_nans ? run(int32_t{0}, float_order{}) : run(0.0F, plain_order{});
    if (type == WG_DOUBLE)
        return orders_nans ? run(int64_t{0}, float_order{}) : run(0.0, plain_order{});
    return type == WG_INT8    ? run(int8_t{0}, plain_order{})
           : type == WG_INT16 ? run(int16_t{0}, plain_order{})
           : type == WG_INT32 ? run(int32_t{0}, plain_order{})
           : type == WG_INT64 ? run(int64_t{0}, plain_order{})
                              : run(int128_t{0}, plain_order{});
}

} // namespace wg

#endif
