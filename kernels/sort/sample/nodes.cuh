/* The kernels that prepare a split: they sample each node and choose its buckets. Several blocks
 * share the root. Each node of the second split has one block. */
#ifndef WG_SORT_SAMPLE_NODES_CUH
#define WG_SORT_SAMPLE_NODES_CUH

#include "sort/sample/buckets.cuh"
#include "sort/sample/presorted.cuh"
#include "sort/sample/runs.cuh"
#include "sort/sample/splitters.cuh"
#include "sort/sample/zeros.cuh"

namespace wg
{

/* The blocks from `samplers` on only help to copy an input that is sorted. */
template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
prepare_root(sort_params<Bits> params, split<Bits> level, node<Bits> root, sample_plan plan,
             uint32_t samplers, zero_counts counted_zeros, sort_state *state)
{
    allow_next_kernel();
    const order_probe<Bits> probe(params);
    if (block_index() < samplers)
        choose_split(
            level, root, ~Bits{0}, plan, block_index(), samplers,
            [&](const stratified_sample &sample, uint32_t i) {
                return params.input.keys[sample.rank_of(i)];
            },
            [&](Bits key) { return params.code_of(key); });
    if (grid_thread_index() == 0) {
        level.nodes[0] = root;
        state->is_misled = 0;
        state->tasks_taken = state->tasks_done = 0;
        if (counted_zeros.totals)
            *counted_zeros.totals = {};
    }
    copy_if_sorted(params, probe, state, plan.space.header().vote);
}

template <class Bits>
struct second_split {
    sort_params<Bits> params;
    split<Bits> first;
    split<Bits> second;
    uint32_t root_tiles;
    tile_task *tasks;
    uint32_t task_count;
    uint32_t bucket_count;
    const sort_state *state;

    template <bool IS_STABLE>
    WG_DEVICE bucket_runs<IS_STABLE> runs_of(uint32_t node_index) const
    {
        return {first.table + node_index / 2 * root_tiles, root_tiles, 0, first.tile_keys,
                node_index % 2 == 1};
    }
};

/* Gives a node a range of indices for its tiles or buckets, which have at most `size` keys each.
 * The range follows from the node's position alone, so no node has to wait for the others. Some
 * indices may stay unused. */
WG_DEVICE run numbers_for(run range, uint32_t size)
{
    return {range.first / size + block_index(),
            (range.first + range.count) / size - range.first / size + 1};
}

/* Goes through a node's runs. It writes a task for each of the node's tiles, and leaves the
 * positions of its samples in shared memory. */
template <class Bits, bool IS_STABLE>
WG_DEVICE void walk_runs(const second_split<Bits> &both, const node<Bits> &own, tile_task *tasks,
                         const sample_plan &plan)
{
    const bucket_runs<IS_STABLE> runs = both.template runs_of<IS_STABLE>(block_index());
    const uint32_t size = both.second.tile_keys;
    const stratified_sample sample(own.count, own.buckets, plan);
    constexpr uint32_t BATCH = 8;
    run batch[BATCH];
    const auto load_batch = [&](uint32_t i) {
        uint32_t total = 0;
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j) {
            batch[j] = runs.in_tile(min_of(i * BATCH + j, runs.tiles - 1));
            batch[j].count = i * BATCH + j < runs.tiles ? batch[j].count : 0;
            total += batch[j].count;
        }
        return total;
    };
    /* Finds the run of the batch that holds the batch's key number `offset`. It changes `offset`
     * to count from that run's start, and sets `position` to the start. */
    const auto find = [&](uint32_t &offset, uint32_t &position) {
        uint32_t found = 0;
        position = batch[0].first;
        WG_UNROLL
        for (uint32_t j = 0; j + 1 < BATCH; ++j)
            if (found == j && offset >= batch[j].count) {
                offset -= batch[j].count;
                position = batch[j + 1].first;
                found = j + 1;
            }
        return found;
    };
    /* Locates every `step`-th sample of the batch, from its `skip`-th on. */
    const auto locate_samples = [&](uint32_t before, uint32_t length, uint32_t skip,
                                    uint32_t step) {
        uint32_t position = 0;
        for (uint32_t s = before / sample.stride + skip;
             s < sample.count && s * sample.stride < before + length; s += step)
            if (uint32_t offset = sample.rank_of(s) - before; offset < length) {
                find(offset, position);
                plan.space.staged<uint32_t>()[s] = position + offset;
            }
    };
    const auto visit_batch = [&](uint32_t i, uint32_t before, uint32_t length) {
        uint32_t position = 0;
        for (uint32_t tile = (before + size - 1) / size; tile * size < before + length; ++tile) {
            uint32_t skip = tile * size - before;
            const uint32_t source_tile = i * BATCH + find(skip, position);
            tasks[tile] = {
                block_index(), tile, own.first + tile * size, min_of(own.count - tile * size, size),
                source_tile,   skip};
        }
        /* Presorted keys leave all of a node in a few batches. The wave shares their samples. */
        const bool is_long = length / (2 * wave_width()) > sample.stride;
        if (!is_long)
            locate_samples(before, length, 0, 1);
        for_each_lane(is_long, [&](uint32_t lane) {
            note_path("sort/samples in long runs");
            locate_samples(wave_shuffle(before, lane), load_batch(wave_shuffle(i, lane)),
                           lane_index(), wave_width());
        });
    };
    block_prefix_sums(whole_waves((runs.tiles + BATCH - 1) / BATCH),
                      plan.space.header().wave_totals, load_batch, visit_batch, own.count);
}

/* Two blocks for each bucket of the root: one for the bucket, and one for its equality bucket. */
template <class Bits, bool IS_STABLE>
WG_KERNEL(MAX_BLOCK_THREADS)
prepare_nodes(second_split<Bits> both, sample_plan plan)
{
    wait_for_previous_kernel();
    allow_next_kernel();
    const split<Bits> &level = both.second;
    const bool is_equality = block_index() % 2 == 1;
    const bucket<Bits> parent = both.first.buckets[block_index() / 2];
    if (both.state->is_presorted) {
        const uint32_t thread = static_cast<uint32_t>(grid_thread_index());
        const uint32_t threads = static_cast<uint32_t>(grid_threads());
        clear_items(both.tasks, both.task_count, thread, threads);
        return clear_items(level.buckets, both.bucket_count, thread, threads);
    }
    const bucket_extent extent =
        both.template runs_of<IS_STABLE>(block_index()).extent(plan.space.header());
    const run range = is_equality ? run{extent.first + extent.count, extent.equal_count}
                                  : run{extent.first, extent.count};
    const run tiles = numbers_for(range, level.tile_keys);
    const run buckets = numbers_for(range, level.bucket_keys);

    node<Bits> own = {
        range.first,        range.count, tiles.first * (level.max_buckets + 1), 0, buckets.first, 0,
        split_kind::linear, {}};
    if (IS_STABLE || !is_equality)
        own.tiles = (range.count + level.tile_keys - 1) / level.tile_keys;
    own.buckets =
        min_of((range.count + level.bucket_keys - 1) / level.bucket_keys, level.max_buckets);
    /* Rounds down if the buckets are just above a power of two, since they would cost every key
     * another level of the tree. */
    if (const uint32_t power = 1U << highest_bit(own.buckets | 1); own.buckets - power <= power / 8)
        own.buckets = power;
    for (uint32_t i = own.tiles + thread_index(); i < tiles.count; i += block_threads())
        both.tasks[tiles.first + i] = {};
    /* An equality bucket is cut into ranges for finish_buckets. Unused indices get empty
     * ranges. */
    for (uint32_t i = (is_equality ? 0 : own.buckets) + thread_index(); i < buckets.count;
         i += block_threads()) {
        const uint32_t done =
            is_equality ? min_of(i * level.bucket_keys, range.count) : range.count;
        level.buckets[buckets.first + i] = {parent.high,
                                            parent.high,
                                            range.first + done,
                                            min_of(range.count - done, level.bucket_keys),
                                            0,
                                            0,
                                            0,
                                            1};
    }
    if (own.tiles == 0)
        return;

    walk_runs<Bits, IS_STABLE>(both, own, both.tasks + tiles.first, plan);
    if (is_equality)
        return;
    choose_split(
        level, own, parent.high, plan, 0, 1,
        [&](const stratified_sample & /*sample*/, uint32_t i) {
            return both.first.tiles.keys[plan.space.staged<uint32_t>()[i]];
        },
        [&](Bits key) { return IS_STABLE ? both.params.encoding.encode(key) : key; });
    if (thread_index() == 0)
        level.nodes[block_index()] = own;
    block_sync();
    describe_buckets(level, own, parent.low, parent.high,
                     reinterpret_cast<Bits *>(plan.space.counters()));
}

} // namespace wg

#endif
