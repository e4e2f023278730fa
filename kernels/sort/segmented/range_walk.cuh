/* A block sorts the pieces of its range, one window after another. */
#ifndef WG_SORT_SEGMENTED_RANGE_WALK_CUH
#define WG_SORT_SEGMENTED_RANGE_WALK_CUH

#include "sort/segmented/windows.cuh"

namespace wg
{

/* A wave plans the window that starts with the header's next piece. It has no keys if the range is
 * done. */
template <class Code>
WG_DEVICE void plan_window(const segmented_params<Code> &params, window &planned)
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

/* If no segment has more keys than a team has threads, each team ranks one, and this returns true.
 * That spares a tiny input the many steps of a window. */
template <class Code>
WG_DEVICE bool rank_in_teams(const segmented_params<Code> &params)
{
    const auto extent_of = [&](uint32_t segment) {
        return params.extent_of(min_of(params.segments - 1, segment));
    };
    const uint32_t segment =
        (thread_index() >> trailing_zeros(params.team_threads)) * grid_blocks() + block_index();
    const segment_extent other = extent_of(thread_index());
    const segment_extent own = extent_of(segment);
    prefetch_share(params.keys, static_cast<uint32_t>(params.count) * params.key_bytes(),
                   thread_index() * grid_blocks() + block_index(), grid_blocks() * block_threads());
    if (is_true_in_block(other.end - other.begin > params.team_threads)) {
        block_sync();
        return false;
    }
    note_path("segmented sort/teams");
    rank_piece(params, params.key_at(params.keys, own.begin),
               params.key_at(params.result, own.begin),
               segment < params.segments ? static_cast<uint32_t>(own.end - own.begin) : 0,
               params.team_threads);
    return true;
}

/* The whole block sorts the pieces of its range. Returns false if it knows that no block has a
 * piece to merge. */
template <class Code>
WG_DEVICE bool sort_range(segmented_params<Code> &params)
{
    block_header &header = shared_header();
    if (thread_index() == 0)
        header.most_passes = header.have_bins_failed = 0;
    if (params.team_threads && rank_in_teams(params)) {
        if (thread_index() == 0)
            params.block_passes[block_index()] = 0;
        return false;
    }
    uint32_t has_own_segment = take_own_segment(params);
    uint32_t may_merge = !has_own_segment && find_range(params);
    WG_NO_UNROLL
    for (uint32_t turn = 0;; turn ^= 1) {
        params.hide_values();
        optimization_barrier(has_own_segment);
        optimization_barrier(may_merge);
        window &own = header.windows[turn];
        if (!has_own_segment) {
            if (own_wave() == 0)
                plan_window(params, own);
            block_sync();
        }
        if (own.count > 0)
            sort_window(params, own);
        if (has_own_segment)
            note_path("segmented sort/own segment");
        if (has_own_segment || own.count == 0)
            break;
    }
    if (thread_index() == 0)
        params.block_passes[block_index()] = header.most_passes;
    return may_merge;
}

} // namespace wg

#endif
