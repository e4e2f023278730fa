/* Where each item of a tile goes when the tile is sorted stably by a digit. */
#ifndef WG_SORT_STABLE_RANKS_CUH
#define WG_SORT_STABLE_RANKS_CUH

#include "sort/rows.cuh"

namespace wg
{

/* Two 16-bit numbers that one addition adds: those of an even digit and of the next. */
WG_DEVICE uint32_t low_half(uint32_t word)
{
    return word & 0xFFFF;
}

WG_DEVICE uint32_t high_half(uint32_t word)
{
    return word >> 16;
}

/* Replaces each item's digit by its place. `counters` is shared memory for `digit_pairs` words a
 * wave, which a barrier must precede and follow. Some thread calls report(pair, the counts of all
 * earlier pairs, its own counts) for each pair, and the result is the counts of all. The padding
 * counts as having the last digit, so its places follow all others. */
template <uint32_t DIGIT_BITS, uint32_t ITEMS, class Report>
WG_DEVICE uint32_t rank_stably(const tile_rows<ITEMS> &rows, uint32_t (&items)[ITEMS],
                               uint32_t digit_pairs, uint32_t *counters, uint32_t *wave_totals,
                               Report report)
{
    /* Within the wave. */
    uint32_t *own_words = counters + wave_index() * digit_pairs;
    uint16_t *own = reinterpret_cast<uint16_t *>(own_words);
    for (uint32_t pair = lane_index(); pair < digit_pairs; pair += wave_width())
        own_words[pair] = 0;
    rows.for_rows([&](uint32_t row) {
        const uint32_t digit = rows.has(row) ? items[row] : 2 * digit_pairs - 1;
        const uint64_t peers = wave_match<DIGIT_BITS>(digit);
        const uint32_t earlier_peers = rank_in(peers);
        wave_sync();
        const uint32_t before = own[digit];
        wave_sync();
        if (earlier_peers == 0)
            own[digit] = static_cast<uint16_t>(before + count_ones(peers));
        items[row] = (before + earlier_peers) << 16 | digit;
    });
    block_sync();

    /* Across the waves, and then the digits. */
    const uint32_t all_words = block_threads() / wave_width() * digit_pairs;
    const uint32_t total = sum_through(
        digit_pairs, wave_totals,
        [&](uint32_t pair) {
            uint32_t counts = 0;
            for (uint32_t i = pair; i < all_words; i += digit_pairs)
                counts += counters[i];
            return counts;
        },
        [&](uint32_t pair, uint32_t before, uint32_t counts) {
            const uint32_t start = low_half(before) + high_half(before);
            uint32_t places = (start + low_half(counts)) << 16 | start;
            for (uint32_t i = pair; i < all_words; i += digit_pairs) {
                const uint32_t of_wave = counters[i];
                counters[i] = places;
                places += of_wave;
            }
            report(pair, before, counts);
        });
    rows.for_rows(
        [&](uint32_t row) { items[row] = own[low_half(items[row])] + high_half(items[row]); });
    return total;
}

} // namespace wg

#endif
