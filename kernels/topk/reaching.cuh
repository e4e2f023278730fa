/* Compares a pack of keys with one code. The filter and the select spend a whole read on it. */
#ifndef WG_TOPK_REACHING_CUH
#define WG_TOPK_REACHING_CUH

#include "topk/encoding.cuh"

namespace wg
{

/* Bit j is set if the code of key j is at least `floor`, which must be a code too. */
template <class Bits>
WG_DEVICE uint32_t keys_reaching(code_t<Bits> floor, const word_pack<Bits> &keys,
                                 topk_encoding<Bits> encoding)
{
    const word_pack<Bits> encoded = encoding.encode(keys);
    uint32_t reaching = 0;
    if constexpr (sizeof(Bits) >= 4) {
        WG_UNROLL
        for (uint32_t j = 0; j < PACK_ITEMS<Bits>; ++j)
            if (encoded.item(j) >= floor)
                reaching |= 1U << j;
    } else {
        /* One subtraction compares all keys of a word but for their top bits, which stop the
         * borrows. A product then moves the answers side by side, to the top of the word. */
        constexpr uint32_t KEYS = 4 / sizeof(Bits);
        constexpr uint32_t TOPS = in_each_key<Bits>(SIGN_BIT<Bits>);
        constexpr uint32_t GATHER = sizeof(Bits) == 1 ? 0x204081 : 0x8001;
        const uint32_t floors = in_each_key<Bits>(floor);
        WG_UNROLL
        for (uint32_t i = 0; i < 4; ++i) {
            const uint32_t codes = encoded.words.at[3 - i];
            const uint32_t lower_reach = (codes | TOPS) - (floors & ~TOPS);
            const uint32_t reach = (codes & ~floors) | (lower_reach & (codes | ~floors));
            reaching = reaching << KEYS | (reach & TOPS) * GATHER >> (32 - KEYS);
        }
    }
    return reaching;
}

/* Clears the highest set bit, and returns its number. */
WG_DEVICE uint32_t take_highest_bit(uint64_t &bits)
{
    const uint32_t bit = bit_length(bits) - 1;
    bits ^= uint64_t{1} << bit;
    return bit;
}

} // namespace wg

#endif
