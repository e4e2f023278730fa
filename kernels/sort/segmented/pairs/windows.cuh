/* A block sorts the pieces of its range, one window after another. If long segments are to get
 * radix passes, it only notes those. */
#ifndef WG_SORT_SEGMENTED_PAIRS_WINDOWS_CUH
#define WG_SORT_SEGMENTED_PAIRS_WINDOWS_CUH

#include "sort/segmented/pairs/rounds.cuh"
#include "sort/segmented/pairs/stage.cuh"
#include "sort/segmented/ranges.cuh"

namespace wg
{

/* One thread notes the stretch that starts at the header's next piece, and moves past it. */
template <class Code>
WG_DEVICE void note_stretch(const pairs_params<Code> &params, segment_extent segment)
{
    block_header &header = shared_header();
    const piece_border start = header.next;
    const uint64_t end = min_of(segment.end, header.end.position);
    const uint64_t last_piece = (segment.end - segment.begin - 1) >> tile_bits() << tile_bits();
    const uint64_t weight = start.segment * params.segment_weight + segment.begin;
    params.own_stretch(header.stretch_count++) = {
        segment.begin, start.position, end, static_cast<uint32_t>(weight / params.range_weight),
        static_cast<uint32_t>((weight + last_piece) / params.range_weight)};
    header.next = {start.segment + (end == segment.end), end};
}

/* One thread moves the header's next piece past the long segments that come first. */
template <class Code>
WG_DEVICE void note_stretches(const pairs_params<Code> &params)
{
    block_header &header = shared_header();
    WG_NO_UNROLL
    while (header.next.position < header.end.position) {
        const segment_extent segment = params.extent_of(header.next.segment);
        if (segment.end - segment.begin <= tile_keys())
            return;
        note_stretch(params, segment);
        /* A pass is two steps, and the first count is part of step 0. */
        header.most_passes = 2 * params.key_bytes() - 1;
    }
}

/* The whole block stages a window's keys. Returns the bits in which the codes of this thread's
 * differ from the first of all. */
template <class Code>
WG_DEVICE Code stage_window(const pairs_params<Code> &params, const char *from, uint32_t count)
{
    const pair_rows rows(count);
    Code own[THREAD_KEYS] = {};
    Code first = 0;
    params.with_key_type([&](auto zero) { first = *keys_in(from, zero); });
    stage_keys(params, own, rows, one_array{from});
    Code varying = 0;
    params.encoding.with_encoder([&](auto encode) {
        rows.for_items([&](uint32_t row) { varying |= encode(own[row]) ^ encode(first); });
    });
    return varying;
}

/* The whole block writes a sorted window. */
template <class Code>
WG_DEVICE void write_window(const pairs_params<Code> &params, const window &own, uint32_t count,
                            uint32_t slot_mask)
{
    const sorted_tile<Code> tile = {params, own.start.position, own.passes, count, slot_mask};
    tile.write_keys();
    if (params.values)
        return tile.write_values(one_array{params.values + tile.position * params.value_bytes});
    const uint64_t earlier_keys =
        own.passes > 0 ? tile.position - params.offsets[own.start.segment] : 0;
    params.with_value_type([&](auto zero) {
        tile.write(zero, [&](uint32_t place, uint32_t slot) {
            const part_index index = layout_of(params).segment_index()[place / THREAD_KEYS];
            return static_cast<decltype(zero)>(earlier_keys) + (slot - start_of_part(index, place));
        });
    });
}

/* The whole block sorts a window. The segments' ends must be cleared, and a barrier must precede
 * it.
 */
template <class Code>
WG_DEVICE void sort_pairs_in_window(const pairs_params<Code> &params, const window &own)
{
    const block_header &header = shared_header();
    const auto mark_end = [&](uint32_t first, uint32_t length) {
        const uint32_t last = first + length - 1;
        if (length > 0)
            atomic_or(&layout_of(params).segment_ends()[last / THREAD_KEYS],
                      1U << last % THREAD_KEYS);
    };
    const uint64_t position = own.start.position;
    Code varying = stage_window(params, params.key_at(params.keys, position), agreed(own.count));
    if (agreed(uint32_t{own.is_one_piece}) == 0)
        visit_segments(params, own.start, own.count, mark_end);
    else if (thread_index() == 0)
        mark_end(0, own.count);
    varying = bits_in_block(varying);
    const uint32_t count = agreed(
        own.is_one_piece ? own.count : static_cast<uint32_t>(header.next.position - position));
    const uint32_t segments = agreed(
        own.is_one_piece
            ? 1
            : static_cast<uint32_t>(min_of(header.next.segment - own.start.segment, LARGEST_TILE)));
    if (params.values)
        prefetch_share(params.values + position * params.value_bytes, count * params.value_bytes,
                       thread_index(), block_threads());
    prefetch_between(params, header.next, header.end);
    const uint32_t slot_bits = bit_length(max_of(count, 2) - 1);
    sort_in_rounds(params, count, slot_bits, segments, varying);
    write_window(params, own, count, (1U << slot_bits) - 1);
}

/* The whole block walks its range. Returns false if it knows that no segment is long. */
template <class Code>
WG_DEVICE bool sort_pairs_in_range(pairs_params<Code> &params)
{
    block_header &header = shared_header();
    if (thread_index() == 0) {
        header.most_passes = header.stretch_count = 0;
        header.next = header.end = {};
    }
    block_sync();
    uint32_t has_own_segment = take_own_segment(params);
    uint32_t may_have_passes = !has_own_segment && find_range(params);
    WG_NO_UNROLL
    for (uint32_t turn = 0;; turn ^= 1) {
        params.hide_values();
        optimization_barrier(has_own_segment);
        optimization_barrier(may_have_passes);
        window &own = header.windows[turn];
        layout_of(params).segment_ends()[thread_index()] = 0;
        if (!has_own_segment && own_wave() == 0) {
            if (params.uses_radix_passes() && lane_index() == 0)
                note_stretches(params);
            wave_sync();
            plan_window(params, own);
        }
        block_sync();
        if (agreed(own.count) == 0)
            break;
        sort_pairs_in_window(params, own);
        if (has_own_segment)
            break;
    }
    if (thread_index() == 0) {
        params.block_passes[block_index()] = header.most_passes;
        params.borders[block_index()].stretch_count = header.stretch_count;
    }
    return may_have_passes;
}

} // namespace wg

#endif
