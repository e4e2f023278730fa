/* Which keys a selection keeps, for keys of any type. It works on their bits. */
#ifndef WG_SELECT_RULE_CUH
#define WG_SELECT_RULE_CUH

#include "check/findings.cuh"

namespace wg
{

struct selection_rule {
    wg_select_args a;
    uint64_t key_bytes;
    bool is_float;
    bool is_unsigned;

    explicit selection_rule(const wg_select_args &args)
        : a(args), key_bytes(wg_type_size(args.type)), is_float(wg_is_float(args.type)),
          is_unsigned(wg_is_unsigned(args.type))
    {
    }

    WG_ANYWHERE double real(uint128_t key) const
    {
        return a.type == WG_FLOAT ? bit_cast<float>(static_cast<uint32_t>(key))
                                  : bit_cast<double>(low_half(key));
    }

    WG_ANYWHERE bool is_equal(uint128_t x, uint128_t y) const
    {
        return is_float ? real(x) == real(y) : x == y;
    }

    WG_ANYWHERE bool is_less(uint128_t x, uint128_t y) const
    {
        if (is_float)
            return real(x) < real(y);
        const uint64_t unused = 128 - 8 * key_bytes;
        return is_unsigned
                   ? x << unused < y << unused
                   : static_cast<int128_t>(x << unused) < static_cast<int128_t>(y << unused);
    }

    WG_DEVICE bool selects(uint64_t i) const
    {
        if (a.mode == WG_SELECT_FLAGGED)
            return a.flags[i] != 0;
        const uint128_t key = wide_bits_at(a.keys, key_bytes, i);
        if (a.mode == WG_SELECT_LESS)
            return is_less(key, value_of<uint128_t>(a.limit, a.limit_high));
        return i == 0 || !is_equal(key, wide_bits_at(a.keys, key_bytes, i - 1));
    }
};

} // namespace wg

#endif
