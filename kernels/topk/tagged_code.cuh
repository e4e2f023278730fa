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
                                    std::conditional_t<sizeof(Bits) == 4, uint64_t, __uint128_t>>;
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

template <class Bits>
using tagged_t = typename tagged_code<Bits>::type;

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
