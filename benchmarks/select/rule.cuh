/* Which keys a selection keeps, for keys of any type. It works on their bits. */
#ifndef WG_SELECT_RULE_CUH
#define WG_SELECT_RULE_CUH

#include "check/findings.cuh"

namespace wg
{

struct selection_rule {
    wg_select_args a;
    uint64_t key_bytes;

    explicit selection_rule(const wg_select_args &args)
        : a(args), key_bytes(wg_type_size(args.type))
    {
    }

    WG_ANYWHERE double real(uint64_t key) const
    {
        return a.type == WG_FLOAT ? bit_cast<float>(static_cast<uint32_t>(key))
                                  : bit_cast<double>(key);
    }

    WG_ANYWHERE bool is_equal(uint64_t x, uint64_t y) const
    {
        return a.type >= WG_FLOAT ? real(x) == real(y) : x == y;
    }

    WG_ANYWHERE bool is_less(uint64_t x, uint64_t y) const
    {
        if (a.type >= WG_FLOAT)
            return real(x) < real(y);
        const uint64_t unused = 64 - 8 * key_bytes;
        return a.type <= WG_INT64
                   ? static_cast<int64_t>(x << unused) < static_cast<int64_t>(y << unused)
                   : x << unused < y << unused;
    }

    WG_DEVICE bool selects(uint64_t i) const
    {
        if (a.mode == WG_SELECT_FLAGGED)
            return a.flags[i] != 0;
        const uint64_t key = bits_at(a.keys, key_bytes, i);
        if (a.mode == WG_SELECT_LESS)
            return is_less(key, value_of<uint64_t>(a.limit));
        return i == 0 || !is_equal(key, bits_at(a.keys, key_bytes, i - 1));
    }
};

} // namespace wg

#endif
