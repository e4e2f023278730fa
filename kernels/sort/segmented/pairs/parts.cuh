/* A window is divided into parts, and no item ever leaves its part. At first they are the segments.
 * Later they are the runs of items that have tied so far. */
#ifndef WG_SORT_SEGMENTED_PAIRS_PARTS_CUH
#define WG_SORT_SEGMENTED_PAIRS_PARTS_CUH

#include "sort/segmented/block_scan.cuh"
#include "sort/segmented/pairs/layout.cuh"
#include "sort/segmented/runs.cuh"

namespace wg
{

/* The whole block turns the parts' ends into an index, and each thread gets its own entry. Has a
 * barrier. */
WG_DEVICE part_index index_parts(uint32_t ends)
{
    const uint32_t next_start = ends ? thread_index() * THREAD_KEYS + highest_bit(ends) + 1 : 0;
    /* One scan finds the maximum of the high halves and the sum of the low ones. */
    const uint32_t before =
        of_earlier_threads(next_start << 16 | count_ones(ends), [](uint32_t a, uint32_t b) {
            return (max_of(a, b) & 0xFFFF0000) | low_half(a + b);
        });
    return {ends, static_cast<uint16_t>(low_half(before)),
            static_cast<uint16_t>(high_half(before))};
}

/* `index` is the entry that has the place. */
WG_DEVICE uint32_t start_of_part(part_index index, uint32_t place)
{
    const uint32_t earlier_ends = index.ends & ((1U << place % THREAD_KEYS) - 1);
    return earlier_ends ? place - place % THREAD_KEYS + highest_bit(earlier_ends) + 1
                        : index.first_start;
}

/* A bit for each of this thread's places that is the first of a part. */
WG_DEVICE uint32_t starts_of(part_index own)
{
    return own.ends << 1 | (own.first_start == thread_index() * THREAD_KEYS);
}

/* A bit for each of this thread's places that has one of the window's `count` items. */
WG_DEVICE uint32_t own_places(uint32_t count)
{
    return (1U << min_of(count - min_of(thread_index() * THREAD_KEYS, count), THREAD_KEYS)) - 1;
}

/* Each thread lists the runs of the parts that end among its places, but for those of one item. */
WG_DEVICE void list_parts(part_index own)
{
    const uint32_t first_place = thread_index() * THREAD_KEYS;
    WG_NO_UNROLL
    for (uint32_t waiting = own.ends & ~starts_of(own); wave_ballot(waiting != 0);
         waiting &= waiting - 1) {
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

using thread_items = pack<uint32_t, THREAD_KEYS>;

WG_DEVICE thread_items &own_items()
{
    return reinterpret_cast<thread_items *>(item_layout::codes())[thread_index()];
}

/* The whole block ends a part wherever two sorted items differ above their slots, and adds those to
 * each thread's `ends`. Returns the bits in which codes still differ within a part. A barrier must
 * precede it, and it ends with one. */
template <class Code>
WG_DEVICE Code split_parts(const pairs_params<Code> &params, uint32_t count, uint32_t slot_mask,
                           uint32_t &ends)
{
    const uint32_t places = own_places(count);
    Code varying = 0;
    if (places & ~ends) {
        const thread_items own = own_items();
        const uint32_t following = (&own_items())[1].at[0];
        const auto item = [&](uint32_t i) { return i < THREAD_KEYS ? own.at[i] : following; };
        WG_UNROLL
        for (uint32_t i = 0; i < THREAD_KEYS; ++i)
            ends |= (item(i) ^ item(i + 1)) > slot_mask ? 1U << i : 0;
        ends &= places;
        const uint32_t ties = places & ~ends;
        if (ties) {
            params.encoding.with_encoder([&](auto encode) {
                const Code *keys = layout_of(params).template stage<Code>();
                Code code = encode(keys[item(0) & slot_mask]);
                WG_UNROLL
                for (uint32_t i = 0; i < THREAD_KEYS; ++i) {
                    const Code next = encode(keys[item(i + 1) & slot_mask]);
                    varying |= ties >> i & 1 ? code ^ next : 0;
                    code = next;
                }
            });
        }
    }
    return bits_in_block(varying);
}

} // namespace wg

#endif
