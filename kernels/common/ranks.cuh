/* The rank of a code among a few thousand or fewer, by comparing it with all of them. */
#ifndef WG_RANKS_CUH
#define WG_RANKS_CUH

#include "common/key_encoding.cuh"

namespace wg
{

/* Codes are read in packs of this many. The last pack is padded with the largest code. */
constexpr uint32_t RANK_PACK = 4;

/* 1 if a < b, else 0. Narrow codes leave room for a sign, which takes fewer instructions. */
template <class Bits>
WG_DEVICE uint32_t count_if_below(code_t<Bits> a, code_t<Bits> b)
{
    if constexpr (sizeof(Bits) < sizeof(code_t<Bits>))
        return (a - b) >> 31;
    else
        return a < b;
}

/* How many codes of the packs from `begin` to `end` precede the key at `index`. Of equal keys, the
 * earlier precedes. */
template <class Bits>
WG_DEVICE uint32_t count_preceding(const code_t<Bits> *codes, uint32_t index, uint32_t begin,
                                   uint32_t end)
{
    using Code = code_t<Bits>;
    const Code own = codes[index];
    const uint32_t own_pack = index / RANK_PACK;
    uint32_t preceding = 0;
    const auto count_in = [&](uint32_t first, uint32_t last, auto is_earlier) {
        for (uint32_t i = first; i < last; ++i) {
            const auto others = reinterpret_cast<const pack<Code, RANK_PACK> *>(codes)[i];
            WG_UNROLL
            for (uint32_t j = 0; j < RANK_PACK; ++j)
                preceding += is_earlier(j) ? 1 - count_if_below<Bits>(own, others.at[j])
                                           : count_if_below<Bits>(others.at[j], own);
        }
    };
    count_in(begin, min_of(own_pack, end), [](uint32_t) { return true; });
    count_in(max_of(own_pack + 1, begin), end, [](uint32_t) { return false; });
    if (own_pack >= begin && own_pack < end)
        count_in(own_pack, own_pack + 1, [&](uint32_t j) { return j < index % RANK_PACK; });
    return preceding;
}

} // namespace wg

#endif
