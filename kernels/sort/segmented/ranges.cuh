/* Finds a block's range of the array, and the segments in it. The ranges have equal weights. A
 * segment has a weight beside that of its keys, so that a long row of empty segments is shared out
 * too. */
#ifndef WG_SORT_SEGMENTED_RANGES_CUH
#define WG_SORT_SEGMENTED_RANGES_CUH

#include "common/copy.cuh"
#include "sort/segmented/block_scan.cuh"

namespace wg
{

/* The whole block asks for up to a tile each of offsets and of keys. */
template <class Code>
WG_DEVICE void prefetch_between(const range_params<Code> &params, piece_border start,
                                piece_border end)
{
    const auto up_to_a_tile = [](uint64_t items) {
        return static_cast<uint32_t>(min_of(items, tile_keys()));
    };
    if (!params.offsets.are_wide)
        prefetch_share(static_cast<const uint32_t *>(params.offsets.words) + start.segment,
                       up_to_a_tile(end.segment - start.segment) * uint32_t{sizeof(uint32_t)},
                       thread_index(), block_threads());
    prefetch_share(params.key_at(params.keys, start.position),
                   up_to_a_tile(end.position - start.position) * params.key_bytes(), thread_index(),
                   block_threads());
}

/* Sets the range's start (side 0) or end, which lies `depth` into this segment's weight. */
template <class Code>
WG_DEVICE void set_border(const range_params<Code> &params, uint32_t side, uint64_t depth,
                          uint64_t segment, segment_extent extent)
{
    const uint64_t piece_mask = (uint64_t{1} << params.piece_bits) - 1;
    const uint64_t position = extent.begin + ((depth + piece_mask) & ~piece_mask);
    block_header &header = shared_header();
    *(side ? &header.end : &header.next) = {segment + (position >= extent.end),
                                            min_of(position, extent.end)};
}

template <class Code>
WG_DEVICE uint64_t weight_at(const range_params<Code> &params, uint32_t side)
{
    return min_of((block_index() + side) * params.range_weight,
                  params.count + params.segments * params.segment_weight - 1);
}

/* A wave finds each border, by a k-ary search of the offsets. A segment weighs 1 here. */
template <class Code>
WG_DEVICE void search_offsets(const range_params<Code> &params)
{
    WG_NO_UNROLL
    for (uint32_t side = own_wave(); side < 2; side += block_threads() / wave_width()) {
        const uint64_t weight = weight_at(params, side);
        uint64_t segment = 0;
        WG_NO_UNROLL
        for (uint64_t span = params.segments - 1; span > 0;) {
            const uint64_t step = divide_up(span, wave_width());
            const uint64_t probe = min_of(segment + (lane_index() + 1) * step, params.segments);
            segment += count_ones(wave_ballot(params.offsets[probe] + probe <= weight)) * step;
            span = step - 1;
        }
        const segment_extent extent = params.extent_of(segment);
        if (lane_index() == 0)
            set_border(params, side, weight - segment - extent.begin, segment, extent);
    }
}

/* The block reads all offsets. Returns whether this thread saw a segment of several pieces. */
template <class Code>
WG_DEVICE bool read_all_offsets(const range_params<Code> &params)
{
    bool saw_long_segment = false;
    WG_NO_UNROLL
    for (uint64_t segment = thread_index(); segment < params.segments; segment += block_threads()) {
        const segment_extent extent = params.extent_of(segment);
        saw_long_segment |= extent.end - extent.begin > 1U << params.piece_bits;
        WG_UNROLL
        for (uint32_t side = 0; side < 2; ++side) {
            const uint64_t depth =
                weight_at(params, side) - segment * params.segment_weight - extent.begin;
            if (depth < extent.end - extent.begin + params.segment_weight)
                set_border(params, side, depth, segment, extent);
        }
    }
    return saw_long_segment;
}

/* The whole block writes its range into the header. Returns false if it knows that no segment of
 * any range has several pieces. Has a barrier after the writes. */
template <class Code>
WG_DEVICE bool find_range(const range_params<Code> &params)
{
    /* The guesses of all blocks together cover a small input. */
    const auto guess = [&](uint32_t range) {
        return piece_border{min_of(range * params.mean_range_segments, params.segments),
                            min_of(range * params.mean_range_keys, params.count)};
    };
    prefetch_between(params, guess(block_index()), guess(block_index() + 1));
    if (!params.has_few_segments)
        search_offsets(params);
    return is_true_in_block(!params.has_few_segments || read_all_offsets(params));
}

/* A wave plans the window that starts with the header's next piece. It has no keys if the range is
 * done. */
template <class Code>
WG_DEVICE void plan_window(const range_params<Code> &params, window &planned)
{
    block_header &header = shared_header();
    const piece_border start = header.next;
    const uint64_t first = start.position;
    const bool is_done = first >= header.end.position;
    const segment_extent segment = is_done ? segment_extent{} : params.extent_of(start.segment);
    const uint32_t passes = params.passes_of(segment);
    /* A window without keys would end the range, so an empty segment is never one piece. */
    const bool is_one_piece =
        segment.end - segment.begin > (params.deals_segments ? 0 : tile_keys() / 2);
    const uint32_t count =
        static_cast<uint32_t>(is_one_piece ? min_of(segment.end - first, 1U << params.piece_bits)
                                           : min_of(header.end.position - first, tile_keys()));
    const uint64_t end = first + count;
    /* If a window ends early, the next one writes its tile's entry again. */
    WG_NO_UNROLL
    for (uint64_t tile = ((first + tile_keys() - 1) >> tile_bits()) + lane_index();
         tile << tile_bits() < end; tile += wave_width())
        params.long_segments[tile] = {segment.begin, passes > 0 ? segment.end : segment.begin};
    wave_sync();
    if (lane_index() > 0)
        return;
    planned = {start, count, passes, is_one_piece};
    header.most_passes = max_of(header.most_passes, passes);
    if (is_one_piece)
        header.next = {start.segment + (end == segment.end), end};
}

/* If the segments are dealt to the blocks and none is too long, the whole block takes its own as
 * its only window, and returns true. */
template <class Code>
WG_DEVICE bool take_own_segment(const range_params<Code> &params)
{
    if (!params.deals_segments)
        return false;
    const auto offset = [&](uint32_t segment) {
        return params.offsets[min_of(params.segments, segment)];
    };
    const segment_extent other = {offset(thread_index()), offset(thread_index() + 1)};
    const uint64_t first = offset(block_index());
    const uint32_t count =
        static_cast<uint32_t>(min_of(offset(block_index() + 1) - first, params.max_own_keys));
    prefetch_share(params.key_at(params.keys, first), count * params.key_bytes(), thread_index(),
                   block_threads());
    if (thread_index() == 0)
        shared_header().windows[0] = {{block_index(), first}, count, 0, true};
    if (!is_true_in_block(other.end - other.begin > params.max_own_keys))
        return true;
    block_sync();
    return false;
}

/* The whole block calls visit(first key, length) for the segments from `start` on that lie within
 * `count` keys and within its range. All lanes of a wave make the call, some with a length of 0.
 * The first segment that does not fit becomes the header's next piece. */
template <class Code, class Visit>
WG_DEVICE void visit_segments(const range_params<Code> &params, piece_border start, uint32_t count,
                              Visit visit)
{
    block_header &header = shared_header();
    const uint64_t last = header.end.segment;
    const auto place_of = [&](uint64_t segment) {
        return static_cast<uint32_t>(min_of(
            segment <= last ? params.offsets[segment] - start.position : count + 1, count + 1));
    };
    uint64_t segment = start.segment + thread_index();
    uint32_t begin = place_of(segment);
    uint32_t end = place_of(segment + 1);
    WG_NO_UNROLL
    while (wave_ballot(begin <= count)) {
        if (begin <= count && end > count)
            header.next = {segment, start.position + begin};
        segment += block_threads();
        const uint32_t next_begin = place_of(segment);
        const uint32_t next_end = place_of(segment + 1);
        visit(begin, end <= count ? end - begin : 0);
        begin = next_begin;
        end = next_end;
    }
}

/* The largest of an array that has a number for each block. Each wave finds that by itself. */
WG_DEVICE uint32_t largest_of_blocks(const uint32_t *numbers)
{
    constexpr uint32_t BATCH = 5;
    uint32_t most = 0;
    WG_NO_UNROLL
    for (uint32_t first = lane_index(); first < grid_blocks(); first += BATCH * wave_width()) {
        WG_UNROLL
        for (uint32_t i = 0; i < BATCH; ++i)
            most = max_of(most, numbers[min_of(first + i * wave_width(), grid_blocks() - 1)]);
    }
    return wave_reduce(most, larger{});
}

} // namespace wg

#endif
