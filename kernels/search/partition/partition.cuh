/* The partitioned search, for many needles. It reads memory in streams instead of at random,
 * whatever the keys are like.
 *
 * The haystack is cut into slices that fit shared memory, and the needles into tiles. Then:
 *
 * - group.cuh orders each tile's needles by slice. A tile's needles of one slice are a run.
 * - slices.cuh loads each slice, and answers its runs in all tiles.
 * - restore.cuh puts each tile's answers back in the needles' order.
 *
 * Before them, local_needles.cuh looks for nearly ordered needles, which need none of this. */
#ifndef WG_SEARCH_PARTITION_CUH
#define WG_SEARCH_PARTITION_CUH

#include "search/partition/group.cuh"
#include "search/partition/local_needles.cuh"
#include "search/partition/restore.cuh"
#include "search/partition/slices.cuh"

namespace wg
{

/* Chooses the words and the slices. */
template <class T>
void plan_slices(partition_plan &plan, uint64_t count, const search_call &call)
{
    const wg_search_policy &policy = call.policy;
    const uint32_t room = call.limits.shared_bytes - long_run_bytes(MAX_BLOCK_THREADS);
    const uint32_t preferred =
        min_of(policy.slice_levels, max_of(log2_up(divide_up(count, policy.min_slices)), 1));
    const uint32_t wanted = max_of(preferred, log2_up(divide_up(count, policy.max_slices)));
    /* Slices of whole 64-bit keys grow only if they must, because few fit a multiprocessor. */
    const uint32_t fewest_levels =
        log2_up(divide_up(count, max_of(policy.max_slices_of_whole_keys, 1)));
    const uint32_t whole_levels = min_of(max_of(min_of(wanted, policy.slice_levels), fewest_levels),
                                         search_tree<uint64_t>::levels_in(room));
    const bool keeps_64_bits = sizeof(T) == 8 && divide_up(count, uint64_t{1} << whole_levels) <=
                                                     policy.max_slices_of_whole_keys;
    plan.word_bytes = keeps_64_bits ? 8 : 4;
    plan.slice_levels =
        keeps_64_bits ? whole_levels : min_of(wanted, search_tree<uint32_t>::levels_in(room));
    plan.slices = static_cast<uint32_t>(divide_up(count, uint64_t{1} << plan.slice_levels));
    plan.boundary_levels = log2_up(plan.slices);
}

/* `tiles` is 0 if the slices do not fit this device's shared memory. */
template <class T>
partition_plan plan_partition(const search_params<T> &params, const search_call &call)
{
    constexpr uint32_t MAX_NEEDLES_PER_THREAD = 16;
    const wg_search_policy &policy = call.policy;
    const device_limits &limits = call.limits;
    const uint32_t grain = TILE_BATCH * limits.wave_width;
    partition_plan plan = {};
    /* A position, rounded up to a power of two, must not reach the TIED bit. Needles are counted
     * in 32 bits. */
    if (params.count == 0 || params.count > TIED / 4 || params.needle_count > 3U << 30)
        return plan;
    plan_slices<T>(plan, params.count, call);
    /* A tile has at least one needle for each slice. Otherwise the table of run starts would be
     * larger than the needles themselves. */
    const uint32_t min_tile = static_cast<uint32_t>(round_up(plan.slices, grain));
    if (min_tile > policy.max_tile_needles ||
        tile_table_bytes<T>(plan.boundary_levels) + min_tile * plan.word_bytes >
            limits.shared_bytes)
        return plan;

    /* Tiles are as large as shared memory allows, then shrunk so that every multiprocessor gets
     * the same number. */
    const uint32_t capacity =
        min_of((limits.shared_bytes - tile_table_bytes<T>(plan.boundary_levels)) / plan.word_bytes,
               (limits.shared_bytes - RESTORE_FIXED_BYTES) /
                   restore_bytes_per_needle(plan.word_bytes < sizeof(T)));
    const uint64_t max_tile = uint64_t{min_of(capacity, policy.max_tile_needles)} / grain * grain;
    const uint64_t even_tiles =
        round_up(divide_up(params.needle_count, max_tile), limits.multiprocessors);
    plan.tile_needles = static_cast<uint32_t>(
        max_of(round_up(divide_up(params.needle_count, even_tiles), grain), min_tile));
    plan.tiles = static_cast<uint32_t>(divide_up(params.needle_count, plan.tile_needles));
    plan.max_short_run = min_of(4 * plan.tile_needles / plan.slices + 32, policy.max_short_run);
    /* A helper has at least as many needles as it must load keys. */
    const uint64_t helpers = uint64_t{policy.helpers_per_multiprocessor} * limits.multiprocessors;
    plan.needles_per_helper = static_cast<uint32_t>(
        max_of(divide_up(params.needle_count, helpers), uint64_t{1} << plan.slice_levels));
    const uint64_t threads =
        max_of(params.needle_count / plan.slices / MAX_NEEDLES_PER_THREAD,
               (plan.word_bytes / 4 << plan.slice_levels) / policy.slice_keys_per_thread);
    plan.slice_threads = static_cast<uint32_t>(
        min_of(round_up(max_of(threads, 1), limits.wave_width), MAX_BLOCK_THREADS));
    plan.tiles_per_wave = static_cast<uint32_t>(
        min_of(divide_up(plan.tiles, plan.slice_threads / limits.wave_width), limits.wave_width));
    return plan;
}

template <class T>
bool suits_partition(const search_params<T> &params, const search_call &call)
{
    return params.needle_count >= call.policy.partition_min_needles &&
           params.count * sizeof(T) / params.needle_count <=
               call.policy.partition_max_bytes_per_needle &&
           plan_partition(params, call).tiles > 0;
}

template <class Word, class T>
void run_partition_with(const search_params<T> &params, partition_plan plan, search_call &call)
{
    const uint32_t helpers = static_cast<uint32_t>(params.needle_count / plan.needles_per_helper);
    const uint64_t slots = uint64_t{plan.tiles} * plan.tile_needles;
    plan.words = call.scratch.take<Word>(slots);
    plan.answers = sizeof(Word) == 4 ? static_cast<uint32_t *>(plan.words)
                                     : call.scratch.take<uint32_t>(slots);
    plan.slots = call.scratch.take<slot_batch>(slots / TILE_BATCH);
    plan.run_starts =
        call.scratch.take<uint16_t>(plan.tiles * round_up(plan.slices + 1, partition_plan::GROUP));
    plan.helpers = call.scratch.take<slice_part>(helpers);
    plan.state = {plan.slices, call.scratch.take<partition_state::summary>(1),
                  call.scratch.take<partition_state::slice_load>(plan.slices)};

    /* Small tiles take fewer threads, so that each has two batches. */
    const uint32_t tile_threads = static_cast<uint32_t>(min_of(
        round_up(plan.tile_needles / (2 * TILE_BATCH), call.limits.wave_width), MAX_BLOCK_THREADS));
    const launch_shape grouping = {
        min_of(plan.tiles, call.limits.multiprocessors), tile_threads,
        tile_table_bytes<T>(plan.boundary_levels) + plan.tile_needles * plan.word_bytes, true};
    const launch_shape searching = {plan.slices + helpers, plan.slice_threads,
                                    search_tree<Word>::bytes(plan.slice_levels) +
                                        long_run_bytes(plan.slice_threads),
                                    call.policy.overlaps_slices != 0};
    const launch_shape restoring = {plan.tiles, tile_threads,
                                    RESTORE_FIXED_BYTES +
                                        plan.tile_needles *
                                            restore_bytes_per_needle(sizeof(Word) < sizeof(T)),
                                    call.policy.overlaps_restoring != 0};
    call.note_path("search/partition");
    call.note_path(sizeof(Word) == 8 ? "search/partition, 64-bit words"
                                     : "search/partition, 32-bit words");
    run_local_needles(params, plan.state, call);
    call.launch(group_needles<T, Word>, grouping, params, plan);
    call.launch(search_slices<T, Word>, searching, params, plan);
    call.launch(restore_order<T, Word>, restoring, params, plan);
}

template <class T>
void run_partition(const search_params<T> &params, search_call &call)
{
    const partition_plan plan = plan_partition(params, call);
    return plan.word_bytes == 4 ? run_partition_with<uint32_t>(params, plan, call)
                                : run_partition_with<code_t<T>>(params, plan, call);
}

} // namespace wg

#endif
