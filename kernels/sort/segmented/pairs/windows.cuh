/* A block sorts the segments of its range that fit a tile, and notes the others for later. */
#ifndef WG_SORT_SEGMENTED_PAIRS_WINDOWS_CUH
#define WG_SORT_SEGMENTED_PAIRS_WINDOWS_CUH

#include "common/cache_lines.cuh"
#include "sort/segmented/pairs/rounds.cuh"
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
    params.stretches[uint64_t{block_index()} * params.max_stretches + header.stretch_count++] = {
        segment.begin, start.position, end, static_cast<uint32_t>(weight / params.range_weight),
        static_cast<uint32_t>((weight + last_piece) / params.range_weight)};
    header.next = {start.segment + (end == segment.end), end};
}

/* One thread plans the next window, which has no keys if the range is done. */
template <class Code>
WG_DEVICE window next_window(const pairs_params<Code> &params)
{
    block_header &header = shared_header();
    WG_NO_UNROLL
    while (header.next.position < header.end.position) {
        const piece_border start = header.next;
        const segment_extent segment = params.extent_of(start.segment);
        const uint64_t length = segment.end - segment.begin;
        if (length <= tile_keys() / 2)
            return {
                start,
                static_cast<uint32_t>(min_of(header.end.position - start.position, tile_keys())), 0,
                false};
        if (length <= tile_keys()) {
            header.next = {start.segment + 1, segment.end};
            return {start, static_cast<uint32_t>(length), 0, true};
        }
        note_stretch(params, segment);
    }
    return {};
}

/* The whole block puts codes on the stage. Returns the bits in which this thread's differ from the
 * first of all. */
template <class Code>
WG_DEVICE Code stage_codes(const pairs_params<Code> &params, const char *from, uint32_t count)
{
    const pair_rows rows(count);
    Code own[THREAD_KEYS] = {};
    Code first = 0;
    params.with_key_type([&](auto zero) {
        first = *keys_in(from, zero);
        load_rows(own, rows, keys_in(from, zero));
    });
    first = params.encoding.encode(first);
    Code varying = 0;
    rows.for_rows([&](uint32_t row) {
        const Code code = params.encoding.encode(own[row]);
        varying |= rows.has(row) ? code ^ first : 0;
        layout_of(params).template stage<Code>()[rows.slot(row)] = code;
    });
    return varying;
}

/* The whole block writes the keys and the values in the order of the items. */
template <class Code>
WG_DEVICE void write_window(const pairs_params<Code> &params, uint64_t position, uint32_t count,
                            uint32_t slot_mask)
{
    const pairs_layout<Code> layout = {params};
    const auto slot_at = [&](int32_t place) { return layout.items()[place] & slot_mask; };
    params.with_key_type([&](auto zero) {
        const auto *input = keys_in(params.keys, zero) + position;
        write_by_lines(keys_in(params.result, zero) + position, count, [&](int32_t place) {
            const uint32_t slot = slot_at(place);
            const Code code = layout.template stage<Code>()[slot];
            return params.encoding.is_float_zero(code)
                       ? input[slot]
                       : static_cast<decltype(zero)>(params.encoding.decode(code));
        });
    });
    params.with_value_type([&](auto zero) {
        using Value = decltype(zero);
        Value *to = keys_in(params.result_values, zero) + position;
        if (!params.values)
            return write_by_lines(to, count, [&](int32_t place) -> Value {
                const uint32_t at = static_cast<uint32_t>(place);
                return slot_at(place) - start_of_part(layout.segment_index()[at / THREAD_KEYS], at);
            });
        stage_values(params, keys_in(params.values, zero) + position, count);
        write_by_lines(to, count, [&](int32_t place) {
            return layout.template stage<Value>()[slot_at(place)];
        });
    });
}

/* The whole block sorts a window. The parts' ends must be cleared, and a barrier must precede it.
 */
template <class Code>
WG_DEVICE void sort_pairs_in_window(const pairs_params<Code> &params, const window &own)
{
    const block_header &header = shared_header();
    const auto mark_end = [&](uint32_t first, uint32_t length) {
        const uint32_t last = first + length - 1;
        if (length > 0)
            atomic_or(&layout_of(params).part_ends()[last / THREAD_KEYS], 1U << last % THREAD_KEYS);
    };
    const uint64_t position = own.start.position;
    Code varying = stage_codes(params, params.key_at(params.keys, position), agreed(own.count));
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
    write_window(params, own.start.position, count, (1U << slot_bits) - 1);
}

/* The whole block walks its range. Returns false if it knows that no block has a stretch. */
template <class Code>
WG_DEVICE bool sort_pairs_in_range(pairs_params<Code> &params)
{
    block_header &header = shared_header();
    if (thread_index() == 0) {
        header.stretch_count = 0;
        header.next = header.end = {};
    }
    block_sync();
    uint32_t has_own_segment = take_own_segment(params);
    uint32_t may_have_stretches = !has_own_segment && find_range(params);
    WG_NO_UNROLL
    for (uint32_t turn = 0;; turn ^= 1) {
        params.hide_values();
        optimization_barrier(has_own_segment);
        optimization_barrier(may_have_stretches);
        window &own = header.windows[turn];
        layout_of(params).part_ends()[thread_index()] = 0;
        if (!has_own_segment && thread_index() == 0)
            own = next_window(params);
        block_sync();
        if (agreed(own.count) == 0)
            break;
        sort_pairs_in_window(params, own);
        if (has_own_segment)
            break;
    }
    if (thread_index() == 0)
        params.stretch_counts[block_index()] = header.stretch_count;
    return may_have_stretches;
}

} // namespace wg

#endif
