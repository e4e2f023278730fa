/* A block sorts the pieces of its range, one window after another. */
#ifndef WG_SORT_SEGMENTED_RANGE_WALK_CUH
#define WG_SORT_SEGMENTED_RANGE_WALK_CUH

#include "sort/segmented/windows.cuh"

namespace wg
{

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
        header.most_passes = header.have_bins_failed = header.is_sample_crowded = 0;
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
