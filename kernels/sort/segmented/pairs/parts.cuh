/* A window is divided into parts, and no item ever leaves its part. At first they are the segments.
 * Later they are the runs of items that have tied so far. */
#ifndef WG_SORT_SEGMENTED_PAIRS_PARTS_CUH
#define WG_SORT_SEGMENTED_PAIRS_PARTS_CUH

#include "sort/segmented/block_scan.cuh"
#include "sort/segmented/pairs/layout.cuh"
#include "sort/segmented/runs.cuh"

namespace wg
{

/* The whole block turns the parts' ends into an index, and each thread gets its own entry. A
 * barrier must precede it, and it has one. */
WG_DEVICE part_index index_parts(const uint32_t *part_ends)
{
    const uint32_t ends = part_ends[thread_index()];
    const uint32_t next_start = ends ? thread_index() * THREAD_KEYS + highest_bit(ends) + 1 : 0;
    /* One scan finds the maximum of the high halves and the sum of the low ones. */
    const uint32_t before =
        of_earlier_threads(next_start << 16 | count_ones(ends), [](uint32_t a, uint32_t b) {
            return (max_of(a, b) & 0xFFFF0000) | low_half(a + b);
        });
    return {ends, static_cast<uint16_t>(low_half(before)),
            static_cast<uint16_t>(high_half(before))};
}

/* In these three, `index` is the entry that has the place. */
WG_DEVICE uint32_t ends_before(part_index index, uint32_t place)
{
    return index.ends & ((1U << place % THREAD_KEYS) - 1);
}

WG_DEVICE uint32_t start_of_part(part_index index, uint32_t place)
{
    const uint32_t ends = ends_before(index, place);
    return ends ? place - place % THREAD_KEYS + highest_bit(ends) + 1 : index.first_start;
}

WG_DEVICE uint32_t number_of_part(part_index index, uint32_t place)
{
    return index.earlier_parts + count_ones(ends_before(index, place));
}

/* Each thread lists the runs of the parts that end among its places, but for those of one item. */
WG_DEVICE void list_parts(part_index own)
{
    const uint32_t first_place = thread_index() * THREAD_KEYS;
    const uint32_t starts = own.ends << 1 | (own.first_start == first_place);
    WG_NO_UNROLL
    for (uint32_t waiting = own.ends & ~starts; wave_ballot(waiting != 0); waiting &= waiting - 1) {
        const uint32_t last = first_place + (waiting ? trailing_zeros(waiting) : 0);
        const uint32_t first = start_of_part(own, last);
        list_piece<uint32_t>(first, waiting ? last + 1 - first : 0, false);
    }
}

/* The OR of all threads' bits. Has a barrier, and needs one before its next call. */
template <class Code>
WG_DEVICE Code bits_in_block(Code bits)
{
    const auto either = [](Code a, Code b) { return a | b; };
    uint64_t *of_waves = shared_header().wave_bits;
    bits = wave_reduce(bits, either);
    if (lane_index() == 0)
        of_waves[wave_index()] = bits;
    block_sync();
    const bool is_wave = lane_index() * wave_width() < block_threads();
    return agreed(
        wave_reduce(is_wave ? static_cast<Code>(of_waves[lane_index()]) : Code{0}, either));
}

/* The whole block ends a part wherever two sorted items differ above their slots. Returns the bits
 * in which codes still differ within a part. A barrier must precede it, and it ends with one. */
template <class Code>
WG_DEVICE Code split_parts(const pairs_params<Code> &params, uint32_t count, uint32_t slot_mask)
{
    const pairs_layout<Code> layout = {params};
    const Code *codes = layout.template stage<Code>();
    const pair_rows rows(count);
    Code varying = 0;
    rows.for_rows([&](uint32_t row) {
        const uint32_t place = rows.slot(row);
        uint32_t &ends = layout.part_ends()[place / THREAD_KEYS];
        const uint32_t item = layout.items()[place];
        const uint32_t next = layout.items()[place + 1];
        const bool is_end = (ends >> lane_index() % THREAD_KEYS & 1) | ((item ^ next) > slot_mask);
        if (rows.has(row) && !is_end)
            varying |= codes[item & slot_mask] ^ codes[next & slot_mask];
        const uint64_t row_ends = wave_ballot(rows.has(row) && is_end);
        wave_sync();
        if (lane_index() % THREAD_KEYS == 0)
            ends = low_half(static_cast<uint32_t>(row_ends >> lane_index()));
    });
    return bits_in_block(varying);
}

} // namespace wg

#endif
