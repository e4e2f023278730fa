/* What the sort's strategies share. They see keys as bits, and order them by their codes. */
#ifndef WG_SORT_PARAMS_CUH
#define WG_SORT_PARAMS_CUH

#include <warpgauge/sort.h>

#include "common/key_encoding.cuh"
#include "common/native.cuh"
#include "sort/policy.h"

namespace wg
{

template <class Bits>
struct sort_arrays {
    Bits *keys;
    void *values; /* null in an argsort's input, where each value is its position */
};

/* The codes of keys as they come from the caller. */
template <class Bits>
struct key_order {
    key_encoding<Bits> encoding;
    nan_replacement<Bits> nans;

    WG_ANYWHERE bool replaces_nans() const
    {
        return nans.infinity != nan_replacement<Bits>::GREATEST_NAN;
    }

    WG_DEVICE Bits code_of(Bits key) const
    {
        if constexpr (sizeof(Bits) > 1)
            key = nans(key);
        /* The encoding leaves it to its callers to fold 16-bit floats. */
        if constexpr (sizeof(Bits) == 2)
            key = key > encoding.magnitude_mask ? static_cast<Bits>(SIGN_BIT<Bits> - key) : key;
        return encoding.encode(key);
    }

    /* Calls `run` with a function like code_of, which for integers is a single instruction. */
    template <class Run>
    WG_DEVICE void with_code_of(Run run) const
    {
        if constexpr (sizeof(Bits) > 1 && sizeof(Bits) < 16)
            if (encoding.is_float())
                return run([this](Bits key) { return code_of(key); });
        run([this](Bits key) { return static_cast<Bits>(key ^ encoding.flip); });
    }
};

template <class Bits>
struct sort_params : key_order<Bits> {
    sort_arrays<Bits> input; /* only read */
    sort_arrays<Bits> result;
    uint64_t count;
    uint32_t value_bytes; /* 0 for keys alone */
};

template <class Bits>
sort_params<Bits> params_of(const wg_sort_args &a)
{
    sort_params<Bits> params = {};
    params.input = {static_cast<Bits *>(const_cast<void *>(a.keys)),
                    a.argsort ? nullptr : const_cast<void *>(a.values)};
    params.result = {static_cast<Bits *>(a.result), a.result_values};
    params.count = a.count;
    params.value_bytes = static_cast<uint32_t>(wg_type_size(a.value_type));
    params.encoding =
        key_encoding<Bits>::of(!wg_is_unsigned(a.type), wg_is_float(a.type), a.descending);
    params.nans = nan_replacement<Bits>::of(a.type, a.nans_last);
    return params;
}

/* Whether a float is +0 or -0. */
template <class Bits>
WG_DEVICE bool is_zero(Bits key)
{
    return static_cast<Bits>(key << 1) == 0;
}

template <class T>
WG_DEVICE T item_at_byte(const T *items, uint32_t offset)
{
    return *reinterpret_cast<const T *>(reinterpret_cast<const char *>(items) + offset);
}

template <class Value>
WG_DEVICE Value value_at(const void *values, uint64_t position)
{
    return values ? static_cast<const Value *>(values)[position] : static_cast<Value>(position);
}

using sort_call = native_call<wg_sort_policy>;

/* Scratch for one copy of the keys and values. */
template <class Bits>
sort_arrays<Bits> take_spare_arrays(const sort_params<Bits> &params, sort_call &call)
{
    return {call.scratch.take<Bits>(params.count),
            call.scratch.take<char>(params.count * params.value_bytes)};
}

/* Calls `run` with a zero of the values' type, if there are values of 32 or 64 bits. */
template <class Run>
WG_DEVICE void with_value_type(uint32_t value_bytes, Run run)
{
    if (value_bytes == sizeof(uint32_t))
        run(uint32_t{0});
    else if (value_bytes == sizeof(uint64_t))
        run(uint64_t{0});
}

/* The same for values of 8 to 128 bits. */
template <class Run>
WG_DEVICE void with_any_value_type(uint32_t value_bytes, Run run)
{
    if (value_bytes == sizeof(uint8_t))
        run(uint8_t{0});
    else if (value_bytes == sizeof(uint16_t))
        run(uint16_t{0});
    else if (value_bytes == sizeof(uint128_t))
        run(uint128_t{0});
    else
        with_value_type(value_bytes, run);
}

/* These two do nothing without values. */
WG_DEVICE uint128_t load_value(const void *values, uint32_t value_bytes, uint64_t position)
{
    uint128_t value = 0;
    with_any_value_type(value_bytes,
                        [&](auto zero) { value = value_at<decltype(zero)>(values, position); });
    return value;
}

WG_DEVICE void store_value(void *values, uint32_t value_bytes, uint64_t position, uint128_t value)
{
    with_any_value_type(value_bytes, [&](auto zero) {
        static_cast<decltype(zero) *>(values)[position] = static_cast<decltype(zero)>(value);
    });
}

/* For any keys and values. */
void multiway_merge_sort(const wg_sort_args &a, sort_call &call);

/* For keys of 8 or 16 bits without values. */
template <class Bits>
void counting_sort(const sort_params<Bits> &params, sort_call &call);

/* For keys of 32 or 64 bits. Does nothing and returns false if there are too many. */
template <class Bits>
bool sample_sort(const sort_params<Bits> &params, sort_call &call);

template <class Bits>
void radix_sort(const sort_params<Bits> &params, sort_call &call);

} // namespace wg

#endif
