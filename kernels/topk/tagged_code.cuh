/* A code and a small number in one unsigned integer, so that they are compared and moved as one. */
#ifndef WG_TOPK_TAGGED_CODE_CUH
#define WG_TOPK_TAGGED_CODE_CUH

#include "topk/encoding.cuh"

namespace wg
{

/* Among equal codes the lower tag is the larger. Tags are below 2^16 - 1, so 0 stands for no key.
 */
template <class Bits>
struct tagged_code {
    using type = std::conditional_t<sizeof(Bits) < 4, uint32_t,
                                    std::conditional_t<sizeof(Bits) == 4, uint64_t, uint128_t>>;
    static constexpr uint32_t TAG_BITS = 4 * sizeof(type);

    static WG_DEVICE type of(code_t<Bits> code, uint32_t tag)
    {
        return type{code} << TAG_BITS | (0xFFFF - tag);
    }

    static WG_DEVICE code_t<Bits> code_of(type tagged)
    {
        return static_cast<code_t<Bits>>(tagged >> TAG_BITS);
    }

    static WG_DEVICE uint32_t tag_of(type tagged)
    {
        return ~static_cast<uint32_t>(tagged) & 0xFFFF;
    }
};

/* No integer has room for a 128-bit code and a tag. */
template <>
struct tagged_code<uint128_t> {
    struct type {
        uint64_t high;
        uint64_t low;
        uint32_t rank; /* 0xFFFF minus the tag */

        WG_DEVICE bool operator>(type other) const
        {
            const uint128_t own = code_of(*this);
            return own == code_of(other) ? rank > other.rank : own > code_of(other);
        }

        WG_DEVICE bool operator>=(type other) const
        {
            return !(other > *this);
        }
    };

    static WG_DEVICE type of(uint128_t code, uint32_t tag)
    {
        return {high_half(code), low_half(code), 0xFFFF - tag};
    }

    static WG_DEVICE uint128_t code_of(type tagged)
    {
        return join_halves(tagged.high, tagged.low);
    }

    static WG_DEVICE uint32_t tag_of(type tagged)
    {
        return 0xFFFF - tagged.rank;
    }
};

template <class Bits>
using tagged_t = typename tagged_code<Bits>::type;

/* Field by field, since compilers would choose an address, and keep both on the stack. */
WG_DEVICE tagged_t<uint128_t> choose(bool takes_first, tagged_t<uint128_t> first,
                                     tagged_t<uint128_t> second)
{
    return {choose(takes_first, first.high, second.high),
            choose(takes_first, first.low, second.low),
            choose(takes_first, first.rank, second.rank)};
}

WG_DEVICE void put_larger_first(tagged_t<uint128_t> &first, tagged_t<uint128_t> &second)
{
    const bool is_swapped = second > first;
    const tagged_t<uint128_t> larger = choose(is_swapped, second, first);
    second = choose(is_swapped, first, second);
    first = larger;
}

template <class T>
WG_DEVICE void put_larger_first(T &first, T &second)
{
    const T larger = max_of(first, second);
    /* Integers of several words would be compared a second time for the minimum. */
    second = sizeof(T) == 4 ? min_of(first, second) : first ^ second ^ larger;
    first = larger;
}

/* With the largest first. */
template <class T>
WG_DEVICE void sort_four(T *items)
{
    put_larger_first(items[0], items[1]);
    put_larger_first(items[2], items[3]);
    put_larger_first(items[0], items[2]);
    put_larger_first(items[1], items[3]);
    put_larger_first(items[1], items[2]);
}

} // namespace wg

#endif
