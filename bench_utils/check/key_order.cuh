/* The order of keys, for checkers. It reads keys as bits, so one kernel serves every type. */
#ifndef WG_KEY_ORDER_CUH
#define WG_KEY_ORDER_CUH

#include <warpgauge/types.h>

#include "common/basics.cuh"

namespace wg
{

struct key_order {
    wg_type type;
    uint64_t key_bytes;
    bool descending;
    bool nans_last;

    WG_ANYWHERE uint64_t sign() const
    {
        return uint64_t{1} << (8 * key_bytes - 1);
    }

    WG_ANYWHERE uint64_t magnitude_of(uint64_t bits) const
    {
        return bits & (sign() - 1);
    }

    WG_ANYWHERE bool is_nan(uint64_t bits) const
    {
        const uint32_t fraction_bits = type == WG_DOUBLE  ? 52
                                       : type == WG_FLOAT ? 23
                                       : type == WG_HALF  ? 10
                                                          : 7;
        return type >= WG_FLOAT && magnitude_of(bits) > (sign() - 1) >> fraction_bits
                                                                            << fraction_bits;
    }

    /* The bits that a result must keep. With nans_last, one NaN stands for all. */
    WG_ANYWHERE uint64_t identity_of(uint64_t bits) const
    {
        return nans_last && is_nan(bits) ? sign() - 1 : bits;
    }

    /* Lower comes first. Floats count as sign and magnitude, so the zeros tie. */
    WG_ANYWHERE uint64_t place_of(uint64_t bits) const
    {
        const uint64_t magnitude = magnitude_of(identity_of(bits));
        const bool is_negative = identity_of(bits) & sign();
        const uint64_t ascending = type <= WG_INT64    ? (is_negative ? 0 : sign()) + magnitude
                                   : type <= WG_UINT64 ? bits
                                   : is_negative       ? sign() - magnitude
                                                       : sign() + magnitude;
        return descending ? ~ascending : ascending;
    }
};

inline key_order key_order_of(wg_type type, bool descending, bool nans_last)
{
    return {type, wg_type_size(type), descending, nans_last};
}

} // namespace wg

#endif
