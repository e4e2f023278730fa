/* A strip is the neighbouring items that one lane of a compaction takes from shared memory.
 *
 * Strips have the same number of items in arrays of any width, so a lane's marks serve keys and
 * values alike. The strips of wide items would all start in the same banks. Their packs are
 * therefore swizzled: permuted within each line of 128 bytes, by the number of the line. */
#ifndef WG_STRIPS_CUH
#define WG_STRIPS_CUH

#include "accesses.h"
#include "common/cache_lines.cuh"
#include "common/packed.cuh"

namespace wg
{

constexpr uint32_t STRIP_ITEMS = 16;
constexpr uint32_t NO_SWIZZLE = 31;

/* Brings the bits of an address that choose the permutation to those that number a line's packs. */
WG_ANYWHERE constexpr uint32_t swizzle_shift(uint32_t item_bytes)
{
    return item_bytes < 4 ? NO_SWIZZLE : item_bytes < 16 ? 3 : 4;
}

WG_DEVICE uint32_t swizzled(uint32_t address, uint32_t shift)
{
    return address ^ (address >> shift & (LINE_BYTES - PACK_BYTES));
}

/* Pack j of the strip that starts at `address`. */
template <class T>
WG_DEVICE word_pack<T> strip_pack(uint32_t address, uint32_t j)
{
    constexpr uint32_t SHIFT = swizzle_shift(sizeof(T));
    const uint32_t in_line = j * PACK_BYTES % LINE_BYTES;
    const uint32_t line = swizzled(address + (j * PACK_BYTES - in_line), SHIFT);
    return shared_at<word_pack<T>>(SHIFT == NO_SWIZZLE ? line + in_line : line ^ in_line);
}

/* A strip in registers. */
template <class T>
struct item_strip {
    static constexpr uint32_t PACKS = STRIP_ITEMS / PACK_ITEMS<T>;
    word_pack<T> packs[PACKS];

    explicit WG_DEVICE item_strip(uint32_t address)
    {
        WG_UNROLL
        for (uint32_t j = 0; j < PACKS; ++j)
            packs[j] = strip_pack<T>(address, j);
    }

    WG_DEVICE T item(uint32_t j) const
    {
        return packs[j / PACK_ITEMS<T>].item(j % PACK_ITEMS<T>);
    }

    WG_DEVICE uint32_t word(uint32_t j) const
    {
        return packs[j / 4].words.at[j % 4];
    }
};

} // namespace wg

#endif
