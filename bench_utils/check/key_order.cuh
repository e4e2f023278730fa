/* The order of keys, for checkers. It reads keys as bits, so one kernel serves every type. */
#ifndef WG_KEY_ORDER_CUH
#define WG_KEY_ORDER_CUH

#include <warpgauge/types.h>

#include "common/basics.cuh"

namespace wg
{

struct key_order {
    uint64_t key_bytes;
    uint128_t sign;
    uint128_t infinity; /* for an integer, the largest magnitude */
    bool is_float;
    bool is_unsigned;
    bool descending;
    bool nans_last;

    WG_ANYWHERE uint128_t magnitude_of(uint128_t bits) const
    {
        return bits & (sign - 1);
    }

    /* The bits that a result must keep. With nans_last, one NaN stands for all. */
    WG_ANYWHERE uint128_t identity_of(uint128_t bits) const
    {
        return nans_last && magnitude_of(bits) > infinity ? sign - 1 : bits;
    }

    /* Lower comes first. Floats count as sign and magnitude, so the zeros tie. */
    WG_ANYWHERE uint128_t place_of(uint128_t bits) const
    {
        const uint128_t magnitude = magnitude_of(identity_of(bits));
        const bool is_negative = identity_of(bits) & sign;
        const uint128_t ascending = is_unsigned    ? bits
                                    : !is_negative ? sign + magnitude
                                    : is_float     ? sign - magnitude
                                                   : magnitude;
        return descending ? ~ascending : ascending;
    }
};

inline key_order key_order_of(wg_type type, bool descending, bool nans_last)
{
    const uint64_t key_bytes = wg_type_size(type);
    const uint128_t sign = uint128_t{1} << (8 * max_of(key_bytes, 1) - 1);
    const uint32_t fraction_bits = type == WG_DOUBLE     ? 52
                                   : type == WG_FLOAT    ? 23
                                   : type == WG_HALF     ? 10
                                   : type == WG_BFLOAT16 ? 7
                                                         : 0;
    return {key_bytes,
            sign,
            (sign - 1) >> fraction_bits << fraction_bits,
            wg_is_float(type),
            wg_is_unsigned(type),
            descending,
            nans_last};
}

/* The last of some places. No atomic takes 128 bits, so a first kernel notes the high halves, and a
 * second the low halves that go with the highest. It starts as zeros. */
struct last_place {
    uint64_t high;
    uint64_t low;

    WG_DEVICE void note(uint128_t place, bool is_second_kernel)
    {
        if (!is_second_kernel && high_half(place) > high)
            atomic_max(&high, high_half(place));
        if (is_second_kernel && high_half(place) == high && low_half(place) > low)
            atomic_max(&low, low_half(place));
    }

    WG_DEVICE uint128_t get() const
    {
        return join_halves(high, low);
    }
};

} // namespace wg

#endif
