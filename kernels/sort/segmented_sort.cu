/* The native segmented sort: a stable sort of each segment. This file sorts keys alone, and leaves
 * values, 16-bit floats and nans_last to segmented_pairs.cu, and the widths that that lacks to
 * segmented_positions.cu. Each block has a range of the array, and takes it through shared memory
 * one window at a time (segmented/range_walk.cuh). A small input with few segments goes to
 * segmented_ranks.cu instead.
 *
 * - Runs of up to 512 keys are sorted by networks in registers (segmented/networks.cuh).
 * - The runs of a longer segment are merged in shared memory (segmented/tile_merge.cuh).
 * - Narrow keys are counted instead, once a segment is long enough (segmented/tile_counting.cuh,
 *   segmented/counting.cuh).
 * - A segment that is too long for one block is cut into pieces (segmented/pieces.cuh), which all
 *   blocks merge in passes over device memory (segmented/merge_passes.cuh).
 * - A piece that has a window to itself first tries quicker ways (segmented/one_piece.cuh). Only
 *   its bins can fail, which wastes one read of the piece.
 *
 * The host does not know the longest segment. So all of this is one cooperative launch, which ends
 * after the last pass that is needed.
 *
 * The networks are from Batcher, "Sorting Networks and Their Applications", AFIPS 1968. The merges
 * use Green, McColl and Bader, "GPU Merge Path: A GPU Merging Algorithm", ICS 2012. */
#include <warpgauge/sort.h>

#include "grid_sync.h"
#include "sort/segmented/merge_passes.cuh"
#include "sort/segmented/planning.cuh"
#include "sort/segmented/range_walk.cuh"

namespace wg
{
namespace
{

/* Step 0 sorts the pieces, and each later one is a merge pass. Several steps in one launch need it
 * to be cooperative. */
template <class Code>
WG_KERNEL(MAX_HEAVY_BLOCK_THREADS)
sort_segments(segmented_params<Code> params, uint32_t first_step, uint32_t last_step)
{
    if (first_step == 0) {
        const bool may_merge = sort_range(params);
        if (last_step == 0)
            return;
        if (!may_merge)
            return note_path("segmented sort/no barrier");
        grid_sync();
        first_step = 1;
    }
    const uint32_t passes = min_of(largest_of_blocks(params.block_passes), last_step);
    WG_NO_UNROLL
    for (uint32_t pass = first_step - 1; pass < passes; ++pass) {
        run_merge_pass(
            params, pass, shared_layout<Code>::template after_codes<merge_job>(),
            [&](const merge_job &job, const merge_job *next) { merge_keys(params, job, next); });
        if (pass + 1 < passes)
            grid_sync();
    }
}

/* One block can count a segment of 8-bit keys of any length. In a small input that is quick enough,
 * so the blocks need not meet, and several can share a multiprocessor. */
template <class Code>
bool has_block_for_each_segment(const segmented_params<Code> &params, const segmented_call &call)
{
    constexpr uint32_t SHORT_SEGMENT_KEYS = 2048;
    const uint64_t multiprocessors = call.limits.multiprocessors;
    return params.key_bytes() == 1 && params.segments > multiprocessors &&
           params.segments <= min_of(4 * multiprocessors, call.policy.few_max_segments) &&
           params.count / params.segments <= SHORT_SEGMENT_KEYS;
}

/* A tile's pieces of 16-bit keys are counted if they are so long that each can have a table. */
uint32_t code_tables_for(uint32_t threads, const segmented_call &call)
{
    uint32_t tables =
        (THREAD_KEYS * threads - 1) / max_of(call.policy.max_merged_keys, MAX_RUN_KEYS);
    while (tables > 0 && shared_layout<uint32_t>::bytes(threads, tables) > call.limits.shared_bytes)
        --tables;
    return tables;
}

/* A piece of narrow keys need not fit a tile, because it can be counted from device memory. That is
 * cheaper than merge passes, but for 16 bits only once each block has several tiles. */
uint32_t piece_bits_for(uint32_t key_bytes, uint64_t range_keys, uint32_t tile)
{
    constexpr uint64_t MAX_COUNTED_KEYS = 1U << 30;
    if (key_bytes > 2 || (key_bytes == 2 && range_keys <= uint64_t{3} * tile))
        return log2_up(tile);
    return log2_up(min_of(max_of(range_keys, uint64_t{4} * tile), MAX_COUNTED_KEYS));
}

/* A few more segments than blocks can each have a team of threads, if they are short. */
template <class Code>
uint32_t team_threads_for(const segmented_params<Code> &params, uint32_t threads, uint64_t blocks)
{
    constexpr uint32_t MAX_TEAMS = 4;
    if (!params.has_few_segments || params.deals_segments ||
        params.segments > min_of(MAX_TEAMS * blocks, threads))
        return 0;
    const uint32_t team_threads =
        min_of(threads >> log2_up(divide_up(params.segments, blocks)), 2 * MAX_RANKED_KEYS);
    return params.count <= params.segments * team_threads ? team_threads : 0;
}

template <class Code>
void launch_block_for_each_segment(segmented_params<Code> params, segmented_call &call)
{
    const uint32_t blocks = static_cast<uint32_t>(params.segments);
    const uint32_t threads =
        min_of(call.policy.threads, blocks > 2 * call.limits.multiprocessors ? 256 : 512);
    params.deals_segments = 1;
    params.max_own_keys = static_cast<uint32_t>(params.count);
    params.max_merged_keys = MAX_RUN_KEYS;
    params.block_passes = call.scratch.take<uint32_t>(blocks);
    call.note_path("segmented sort/a block for each segment");
    call.launch(sort_segments<Code>, {blocks, threads, shared_layout<Code>::bytes(threads)}, params,
                0, 0);
}

template <class Code>
void launch_ranges(segmented_params<Code> params, segmented_call &call)
{
    uint32_t threads = preferred_threads(params, call);
    while (shared_layout<Code>::bytes(threads) > call.limits.shared_bytes)
        threads /= 2;
    const uint32_t tile = THREAD_KEYS * threads;
    const bool cooperates = can_cooperate(sort_segments<Code>, threads);
    const uint32_t most_blocks = most_blocks_for(cooperates, call);
    uint32_t blocks = weigh_segments(params, threads, most_blocks, call);
    params.team_threads = team_threads_for(params, threads, most_blocks);
    blocks = params.team_threads ? most_blocks : blocks;
    divide_among(blocks, params);
    params.piece_bits = piece_bits_for(params.key_bytes(), params.mean_range_keys, tile);
    const uint32_t code_tables = params.key_bytes() == 2 ? code_tables_for(threads, call) : 0;
    params.max_merged_keys = params.key_bytes() == 1 ? MAX_RUN_KEYS : tile / (code_tables + 1);
    const uint32_t most_passes = log2_up(divide_up(params.count, 1U << params.piece_bits));
    params.spare = call.scratch.take<char>(most_passes > 0 ? params.count * params.key_bytes() : 0);
    params.long_segments = call.scratch.take<segment_extent>(divide_up(params.count, tile));
    params.block_passes = call.scratch.take<uint32_t>(blocks);
    launch_steps(
        sort_segments<Code>,
        {blocks, threads, shared_layout<Code>::bytes(threads, code_tables), false, cooperates},
        params, most_passes, call);
}

bool has_few_long_segments(const wg_segmented_sort_args &a, const wg_segmented_sort_policy &policy)
{
    return a.segments.count <= policy.max_ranked_key_segments &&
           a.sort.count / a.segments.count >= policy.min_ranked_mean_keys;
}

template <class T>
void segmented_sort(const wg_segmented_sort_args &a, segmented_call &call)
{
    const bool replaces_nans = a.sort.nans_last && std::is_floating_point_v<T>;
    if (a.sort.value_type != WG_NO_TYPE || replaces_nans)
        return sort_segments_of_any_width(a, call);
    if (a.sort.count == 0 ||
        (has_few_long_segments(a, call.policy) && rank_merge_segments(a, call)))
        return;
    segmented_params<code_t<T>> params = {};
    describe_keys(a, params);
    const auto encoding = encoding_of<T, float_zeros::distinct>(a.sort.descending);
    params.encoding = {encoding.flip, encoding.magnitude_mask};
    if (has_block_for_each_segment(params, call))
        launch_block_for_each_segment(params, call);
    else
        launch_ranges(params, call);
}

} // namespace
} // namespace wg

const wg_impl *wg_segmented_sort_native(void)
{
#define ROW(id, T) WG_NATIVE_ROW(segmented_sort, id, wg::segmented_sort<T>),
#define OTHER_ROW(id, T) WG_NATIVE_ROW(segmented_sort, id, wg::sort_segments_of_any_width),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) OTHER_ROW(WG_HALF, uint16_t) OTHER_ROW(
        WG_BFLOAT16, uint16_t) WG_FOR_EACH_128_BIT_TYPE(OTHER_ROW){}};
    return rows;
}
