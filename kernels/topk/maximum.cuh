/* The largest of the codes in a pack, or of the values in a team of lanes. */
#ifndef WG_TOPK_MAXIMUM_CUH
#define WG_TOPK_MAXIMUM_CUH

#include "topk/encoding.cuh"

namespace wg
{

template <class Bits>
WG_DEVICE code_t<Bits> largest_in_pack(const word_pack<Bits> &codes)
{
    if constexpr (sizeof(Bits) < 4) {
        /* A larger upper byte makes a larger half, whatever the lower byte is. */
        uint32_t halves = 0;
        WG_UNROLL
        for (const uint32_t word : codes.words.at)
            halves =
                larger_halves(halves, sizeof(Bits) == 2 ? word : larger_halves(word, word << 8));
        return max_of(halves, halves << 16) >> (32 - 8 * sizeof(Bits));
    } else {
        code_t<Bits> largest = 0;
        WG_UNROLL
        for (uint32_t j = 0; j < PACK_ITEMS<Bits>; ++j)
            largest = max_of(largest, codes.item(j));
        return largest;
    }
}

/* For unsigned integers of one or more words, which it decides from the top. */
template <class T>
WG_DEVICE T largest_in_wave(T own)
{
    T largest = 0;
    bool is_leading = true;
    WG_UNROLL
    for (uint32_t word = sizeof(T) / 4; word-- > 0;) {
        const auto own_word = static_cast<uint32_t>(own >> 32 * word);
        const uint32_t largest_word = wave_max(is_leading ? own_word : 0);
        is_leading = is_leading && own_word == largest_word;
        largest |= T{largest_word} << 32 * word;
    }
    return largest;
}

/* All lanes of the wave make the call, with the same size of team. */
template <class T>
WG_DEVICE T largest_in_team(T own, uint32_t lanes)
{
    if (lanes == wave_width())
        return largest_in_wave(own);
    WG_NO_UNROLL
    for (uint32_t distance = lanes / 2; distance > 0; distance /= 2) {
        T other = 0;
        WG_UNROLL
        for (uint32_t word = 0; word < sizeof(T) / 4; ++word)
            other |=
                T{wave_shuffle(static_cast<uint32_t>(own >> 32 * word), lane_index() ^ distance)}
                << 32 * word;
        own = max_of(own, other);
    }
    return own;
}

} // namespace wg

#endif
