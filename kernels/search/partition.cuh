/* Many needles: cut the haystack into slices that fit shared memory, and bring the needles to them.
 * Memory is then read in streams rather than at random, whatever the keys are like.
 *
 *   group_needles    orders each tile of needles by slice, as 32-bit codes
 *   search_slices    a block for each slice replaces its codes, in all tiles, by positions
 *   restore_order    puts each tile's positions back in the needles' order */
#ifndef WG_SEARCH_PARTITION_CUH
#define WG_SEARCH_PARTITION_CUH

#include "block/sums.cuh"
#include "search/job.cuh"
#include "search/tree.cuh"

namespace wg
{

/* In a needle's slot: it was left out of its tile, and the other bits are its slice. */
constexpr uint32_t LEFT_OUT = 1U << 15;
/* In a position: the key there has the needle's code. */
constexpr uint32_t TIED = 1U << 31;

struct partition_plan {
    uint32_t slice_levels;
    uint32_t slices;
    uint32_t boundary_levels;
    uint32_t tile_needles;
    uint32_t tiles;
    uint32_t max_run; /* a tile leaves out longer runs, which would overload their slice's block */
    uint32_t tiles_per_wave;
    uint32_t *words;    /* [tile][slot]: codes, then positions */
    uint16_t *slots;    /* [needle] */
    uint16_t *run_ends; /* [tile][1 + slice], after a zero */
};

/* The key before position `end`, within the haystack. */
template <class T> WG_DEVICE ordered_t<T> key_before(const search_job<T> &job, uint32_t end)
{
    return ordered(job.keys[min_of(max_of(end, 1), static_cast<uint32_t>(job.count)) - 1]);
}

/* A 64-bit key keeps the top 32 bits of its offset in the slice; restore_order settles ties. */
template <class Key> struct slice_coder {
    Key base;
    uint32_t shift;

    WG_DEVICE slice_coder(Key low, Key high) : base(low), shift(max_of(bit_length(high - low), 32) - 32)
    {
    }

    WG_DEVICE uint32_t code(Key key) const
    {
        return static_cast<uint32_t>(sizeof(Key) == 4 ? key : (key - base) >> shift);
    }
};

template <class T> struct tile_memory {
    uint32_t *words;
    search_tree<ordered_t<T>> boundaries;
    uint32_t *cursors; /* [slice] */
    uint32_t *wave_totals;

    WG_DEVICE explicit tile_memory(const partition_plan &plan)
        : words(block_shared<uint32_t>()),
          boundaries{reinterpret_cast<ordered_t<T> *>(words + plan.tile_needles), plan.boundary_levels},
          cursors(reinterpret_cast<uint32_t *>(boundaries.nodes + boundaries.gaps() + 1)),
          wave_totals(cursors + boundaries.gaps())
    {
    }

    static constexpr uint32_t bytes(uint32_t boundary_levels, uint32_t tile_needles)
    {
        return search_tree<ordered_t<T>>::bytes(boundary_levels) +
               4 * (tile_needles + (1U << boundary_levels) + MAX_BLOCK_WAVES);
    }
};

template <class T> struct needle_tile {
    uint64_t first;
    uint32_t size;
    const T *needles;
    uint16_t *slots;
    uint32_t *words;

    WG_DEVICE needle_tile(const search_job<T> &job, const partition_plan &plan, uint32_t index)
        : first(uint64_t{index} * plan.tile_needles),
          size(static_cast<uint32_t>(min_of(job.needle_count - first, plan.tile_needles))),
          needles(job.needles + first), slots(plan.slots + first), words(plan.words + first)
    {
    }
};

#ifndef WG_TILE_BATCH
#define WG_TILE_BATCH 8
#endif
constexpr uint32_t TILE_BATCH = WG_TILE_BATCH;

/* Counts the tile's needles by slice, and parks each one's slice in its slot. */
template <class T>
WG_DEVICE void find_slices(const needle_tile<T> &tile, const tile_memory<T> &shared,
                           wg_search_mode mode)
{
    const ordered_t<T> first_key = shared.boundaries.at(0);
    /* MAX_TARGET is left out too: for an upper bound it stands for two needles. */
    const ordered_t<T> last_key =
        min_of(shared.boundaries.at(shared.boundaries.gaps()), MAX_TARGET<T> - 1);
    WG_NO_UNROLL
    for (uint32_t first = thread_index(); first < tile.size; first += TILE_BATCH * block_threads()) {
        ordered_t<T> targets[TILE_BATCH];
        uint32_t slices[TILE_BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < TILE_BATCH; ++j)
            targets[j] = target_of(tile.needles[min_of(first + j * block_threads(), tile.size - 1)], mode);
        shared.boundaries.find_gaps(targets, slices);
        WG_UNROLL
        for (uint32_t j = 0; j < TILE_BATCH; ++j) {
            const uint32_t i = first + j * block_threads();
            const bool is_inside = targets[j] > first_key && targets[j] <= last_key;
            if (i < tile.size && is_inside)
                atomic_add(&shared.cursors[slices[j]], 1U);
            if (i < tile.size)
                tile.slots[i] = static_cast<uint16_t>(slices[j] | (is_inside ? 0 : LEFT_OUT));
        }
    }
}

/* The cursor of a run that is left out keeps its start in the high half, out of the adds' reach. */
constexpr uint32_t OVERLONG = 1U << 31;

WG_DEVICE uint32_t end_of_run(uint32_t cursor)
{
    return cursor & OVERLONG ? (cursor & ~OVERLONG) >> 16 : cursor;
}

/* Turns the counts into the first slot of each run. */
WG_DEVICE void start_runs(uint32_t *cursors, uint32_t *wave_totals, const partition_plan &plan)
{
    /* An odd share spreads the lanes over the banks. */
    const uint32_t share = (plan.slices + block_threads() - 1) / block_threads() | 1;
    const uint32_t begin = thread_index() * share;
    const uint32_t end = min_of(begin + share, plan.slices);
    uint32_t kept = 0;
    for (uint32_t slice = begin; slice < end; ++slice)
        kept += cursors[slice] <= plan.max_run ? cursors[slice] : 0;
    uint32_t start = block_exclusive_sum(kept, wave_totals);
    for (uint32_t slice = begin; slice < end; ++slice) {
        const uint32_t length = cursors[slice];
        cursors[slice] = length <= plan.max_run ? start : OVERLONG | start << 16;
        start += length <= plan.max_run ? length : 0;
    }
}

template <class T>
WG_DEVICE void place_codes(const needle_tile<T> &tile, const tile_memory<T> &shared,
                           wg_search_mode mode)
{
    WG_NO_UNROLL
    for (uint32_t first = thread_index(); first < tile.size; first += TILE_BATCH * block_threads()) {
        T needles[TILE_BATCH];
        uint32_t slices[TILE_BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < TILE_BATCH; ++j) {
            const uint32_t i = first + j * block_threads();
            needles[j] = tile.needles[min_of(i, tile.size - 1)];
            slices[j] = i < tile.size ? tile.slots[i] : LEFT_OUT;
        }
        WG_UNROLL
        for (uint32_t j = 0; j < TILE_BATCH; ++j) {
            const uint32_t slice = slices[j];
            if (slice & LEFT_OUT)
                continue;
            const uint32_t slot = atomic_add(&shared.cursors[slice], 1U);
            const slice_coder<ordered_t<T>> coder(shared.boundaries.at(slice),
                                                  shared.boundaries.at(slice + 1));
            if (!(slot & OVERLONG))
                shared.words[slot] = coder.code(target_of(needles[j], mode));
            tile.slots[first + j * block_threads()] =
                static_cast<uint16_t>(slot & OVERLONG ? slice | LEFT_OUT : slot);
        }
    }
}

/* The whole block copies words, of which both arrays hold a multiple of four. */
WG_DEVICE void copy_words(uint32_t *to, const uint32_t *from, uint32_t count)
{
    using words = pack<uint32_t, 4>;
    for (uint32_t i = thread_index(); 4 * i < count; i += block_threads())
        reinterpret_cast<words *>(to)[i] = reinterpret_cast<const words *>(from)[i];
}

template <class T> WG_KERNEL(MAX_BLOCK_THREADS) group_needles(search_job<T> job, partition_plan plan)
{
    allow_next_kernel();
    const tile_memory<T> shared(plan);
    shared.boundaries.template fill<4>(
        [&](uint32_t slice) { return key_before(job, slice << plan.slice_levels); });

    for (uint32_t index = block_index(); index < plan.tiles; index += grid_blocks()) {
        const needle_tile<T> tile(job, plan, index);
        for (uint32_t slice = thread_index(); slice < shared.boundaries.gaps(); slice += block_threads())
            shared.cursors[slice] = 0;
        block_sync();
        find_slices(tile, shared, job.mode);
        block_sync();
        start_runs(shared.cursors, shared.wave_totals, plan);
        block_sync();
        place_codes(tile, shared, job.mode);
        block_sync();

        copy_words(tile.words, shared.words, tile.size);
        uint16_t *run_ends = plan.run_ends + uint64_t{index} * (plan.slices + 1);
        if (thread_index() == 0)
            run_ends[0] = 0;
        for (uint32_t slice = thread_index(); slice < plan.slices; slice += block_threads())
            run_ends[1 + slice] = static_cast<uint16_t>(end_of_run(shared.cursors[slice]));
    }
}

#ifndef WG_RUN_BATCH
#define WG_RUN_BATCH 5
#endif

/* Each lane brings one tile's run, `length` words from `begin`. Runs are a few words long, so the
 * wave lays them end to end and shares them out evenly. */
WG_DEVICE void answer_runs(uint32_t *words, uint32_t begin, uint32_t length,
                           const search_tree<uint32_t> &tree, uint32_t first_position, bool marks_ties)
{
    constexpr uint32_t BATCH = WG_RUN_BATCH;
    const uint32_t end_in_wave = wave_inclusive_sum(length);
    const uint32_t total = last_lane_value(end_in_wave);
    const uint32_t origin = begin - (end_in_wave - length);
    WG_NO_UNROLL
    for (uint32_t first = 0; first < total; first += BATCH * wave_width()) {
        uint32_t places[BATCH];
        uint32_t codes[BATCH];
        uint32_t ranks[BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j) {
            const uint32_t item = first + j * wave_width() + lane_index();
            uint32_t run = 0;
            for (uint32_t step = wave_width() / 2; step > 0; step /= 2)
                run += wave_shuffle(end_in_wave, run + step - 1) <= item ? step : 0;
            places[j] = wave_shuffle(origin, run) + item;
            codes[j] = item < total ? words[places[j]] : 0;
        }
        tree.find_gaps(codes, ranks);
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j) {
            const bool is_tied = marks_ties && tree.at(ranks[j] + 1) == codes[j];
            if (first + j * wave_width() + lane_index() < total)
                words[places[j]] = (first_position + ranks[j]) | (is_tied ? TIED : 0);
        }
    }
}

template <class T> WG_KERNEL(MAX_BLOCK_THREADS) search_slices(search_job<T> job, partition_plan plan)
{
    allow_next_kernel();
    const uint32_t slice = block_index();
    const uint32_t first_position = slice << plan.slice_levels;
    const search_tree<uint32_t> tree = {block_shared<uint32_t>(), plan.slice_levels};
    const slice_coder<ordered_t<T>> coder(key_before(job, first_position),
                                          key_before(job, first_position + tree.gaps()));
    tree.fill<16>([&](uint32_t rank) { return coder.code(key_before(job, first_position + rank)); });
    wait_for_previous_kernel();
    block_sync();

    const bool marks_ties = job.mode == WG_BINARY_SEARCH || (sizeof(T) == 8 && coder.shift > 0);
    const uint32_t stride = block_threads() / wave_width() * plan.tiles_per_wave;
    for (uint32_t first_tile = thread_index() / wave_width() * plan.tiles_per_wave;
         first_tile < plan.tiles; first_tile += stride) {
        const uint32_t tile = first_tile + lane_index();
        uint32_t begin = 0;
        uint32_t end = 0;
        if (lane_index() < plan.tiles_per_wave && tile < plan.tiles) {
            const uint16_t *run_ends = plan.run_ends + uint64_t{tile} * (plan.slices + 1) + slice;
            begin = run_ends[0];
            end = run_ends[1];
        }
        answer_runs(plan.words + uint64_t{first_tile} * plan.tile_needles,
                    lane_index() * plan.tile_needles + begin, end - begin, tree, first_position,
                    marks_ties);
    }
}

/* Searches from `low` on, in steps that grow from `step` and then shrink. */
template <class T>
WG_DEVICE void answer_directly(const search_job<T> &job, uint64_t i, uint32_t low, uint32_t step)
{
    const T needle = job.needles[i];
    const ordered_t<T> target = target_of(needle, job.mode);
    const uint32_t count = static_cast<uint32_t>(job.count);
    low = min_of(low, count);
    for (; low < count && key_before(job, low + step) < target; step *= 2)
        low = min_of(low + step, count);
    for (step /= 2; low < count && step > 0; step /= 2)
        low += key_before(job, low + step) < target ? step : 0;
    store_answer(job, i, needle, min_of(low, count));
}

template <class T> WG_KERNEL(MAX_BLOCK_THREADS) restore_order(search_job<T> job, partition_plan plan)
{
    const needle_tile<T> tile(job, plan, block_index());
    uint32_t *positions = block_shared<uint32_t>();
    wait_for_previous_kernel();
    copy_words(positions, tile.words, tile.size);
    block_sync();

    WG_NO_UNROLL
    for (uint32_t first = thread_index(); first < tile.size; first += TILE_BATCH * block_threads()) {
        uint32_t slots[TILE_BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < TILE_BATCH; ++j)
            slots[j] = tile.slots[min_of(first + j * block_threads(), tile.size - 1)];
        uint32_t unsettled = 0;
        WG_UNROLL
        for (uint32_t j = 0; j < TILE_BATCH; ++j) {
            const uint32_t i = first + j * block_threads();
            const uint32_t position = slots[j] & LEFT_OUT ? 0 : positions[slots[j]];
            if (i >= tile.size)
                continue;
            if (slots[j] & LEFT_OUT || (sizeof(T) == 8 && position & TIED))
                unsettled |= 1U << j;
            else if (job.mode == WG_BINARY_SEARCH)
                static_cast<uint8_t *>(job.result)[tile.first + i] = position >= TIED;
            else
                static_cast<uint32_t *>(job.result)[tile.first + i] = position;
        }
        /* Both kinds have their place close by: in the slice, or just after the position. */
        for (; unsettled; unsettled &= unsettled - 1) {
            const uint32_t i = first + trailing_zeros(unsettled) * block_threads();
            const uint32_t slot = tile.slots[i];
            const bool is_left_out = slot & LEFT_OUT;
            answer_directly(job, tile.first + i,
                            is_left_out ? (slot - LEFT_OUT) << plan.slice_levels : positions[slot] - TIED,
                            is_left_out ? 1U << plan.slice_levels : 1);
        }
    }
}

/* `tiles` is 0 if the slices do not fit this device's shared memory. */
template <class T> partition_plan plan_partition(const search_job<T> &job, const search_call &call)
{
    constexpr uint32_t TILE_GRAIN = 128;
    const wg_search_policy &policy = call.policy;
    const device_limits &limits = call.limits;
    partition_plan plan = {};
    if (job.count == 0 || job.count > TIED / 2)
        return plan;
    plan.slice_levels =
        min_of(max_of(policy.slice_levels, log2_up(divide_up(job.count, policy.max_slices))),
               search_tree<uint32_t>::levels_in(limits.shared_bytes));
    plan.slices = static_cast<uint32_t>(divide_up(job.count, uint64_t{1} << plan.slice_levels));
    plan.boundary_levels = log2_up(plan.slices);
    /* Runs of less than a needle would make the table of their ends larger than the needles. */
    const uint32_t min_tile = static_cast<uint32_t>(round_up(plan.slices, TILE_GRAIN));
    if (min_tile > policy.max_tile_needles ||
        tile_memory<T>::bytes(plan.boundary_levels, min_tile) > limits.shared_bytes)
        return plan;

    /* As large as fits, but so that every multiprocessor gets as many. */
    const uint32_t room = (limits.shared_bytes - tile_memory<T>::bytes(plan.boundary_levels, 0)) / 4;
    const uint64_t max_tile = uint64_t{min_of(room, policy.max_tile_needles)} / TILE_GRAIN * TILE_GRAIN;
    const uint64_t even_tiles = round_up(divide_up(job.needle_count, max_tile), limits.multiprocessors);
    plan.tile_needles = static_cast<uint32_t>(
        max_of(round_up(divide_up(job.needle_count, even_tiles), TILE_GRAIN), min_tile));
    plan.tiles = static_cast<uint32_t>(divide_up(job.needle_count, plan.tile_needles));
    plan.max_run = 4 * plan.tile_needles / plan.slices + 32;
    plan.tiles_per_wave = static_cast<uint32_t>(
        min_of(divide_up(plan.tiles, policy.slice_threads / limits.wave_width), limits.wave_width));
    return plan;
}

template <class T> bool suits_partition(const search_job<T> &job, const search_call &call)
{
    return job.needle_count >= call.policy.partition_min_needles &&
           job.count * sizeof(T) / job.needle_count <= call.policy.partition_max_bytes_per_needle &&
           plan_partition(job, call).tiles > 0;
}

template <class T> wg_error run_partition(const search_job<T> &job, search_call &call)
{
    partition_plan plan = plan_partition(job, call);
    plan.words = call.scratch.take<uint32_t>(job.needle_count);
    plan.slots = call.scratch.take<uint16_t>(job.needle_count);
    plan.run_ends = call.scratch.take<uint16_t>(uint64_t{plan.tiles} * (plan.slices + 1));
    if (!call.is_launching)
        return nullptr;

    const launch_shape grouping = {min_of(plan.tiles, call.limits.multiprocessors), MAX_BLOCK_THREADS,
                                   tile_memory<T>::bytes(plan.boundary_levels, plan.tile_needles)};
    const launch_shape searching = {plan.slices, call.policy.slice_threads,
                                    search_tree<uint32_t>::bytes(plan.slice_levels), true};
    const launch_shape restoring = {plan.tiles, MAX_BLOCK_THREADS, 4 * plan.tile_needles, true};
    wg_error error = launch(group_needles<T>, grouping, call.stream, job, plan);
    error = error ? error : launch(search_slices<T>, searching, call.stream, job, plan);
    return error ? error : launch(restore_order<T>, restoring, call.stream, job, plan);
}

} // namespace wg

#endif
