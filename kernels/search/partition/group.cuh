/* The partition's first step: a counting sort of each tile of needles by slice. It stores their
 * words in that order, and each needle's slot. */
#ifndef WG_SEARCH_PARTITION_GROUP_CUH
#define WG_SEARCH_PARTITION_GROUP_CUH

#include "common/sums.cuh"
#include "search/partition/layout.cuh"

namespace wg
{

/* A slice's cursor first counts its needles, and then holds the first slot of its run. Its high
 * half lasts from tile to tile: it holds the shift of the slice's word_encoding, and a flag. */
constexpr uint32_t CURSOR_SLOT = 0xFFFF;
constexpr uint32_t CURSOR_IS_REPORTED = 1U << 31;

/* A needle's mark has its cursor's index in the high half, and its place in its run in the low. */
using mark_batch = pack<uint32_t, TILE_BATCH>;

/* A block's shared memory. `boundaries` holds the last key before each slice. */
template <class T, class Word>
struct tile_memory {
    Word *words; /* holds the marks first */
    search_tree<code_t<T>> boundaries;
    /* One for each gap of the boundaries, one for the end, and one for each outer slot. */
    uint32_t *cursors;
    uint32_t *wave_totals;

    WG_DEVICE explicit tile_memory(const partition_plan &plan)
        : words(block_shared<Word>()), boundaries{reinterpret_cast<code_t<T> *>(words +
                                                                                plan.tile_needles),
                                                  plan.boundary_levels},
          cursors(reinterpret_cast<uint32_t *>(boundaries.nodes + boundaries.gaps() + 1)),
          wave_totals(cursors + first_outer() + OUTER_SLOTS)
    {
    }

    WG_DEVICE uint32_t first_outer() const
    {
        return boundaries.gaps() + 1;
    }

    WG_DEVICE mark_batch &marks(uint32_t place) const
    {
        return reinterpret_cast<mark_batch *>(words)[place];
    }

    /* Fills everything but the words. A barrier must follow. */
    WG_DEVICE void fill(const search_params<T> &params, const partition_plan &plan) const
    {
        using encoding = word_encoding<code_t<T>, Word>;
        boundaries.template fill<4>(
            [&](uint32_t slice) { return key_before(params, slice << plan.slice_levels); });
        if constexpr (encoding::SHORTENS)
            block_sync();
        for (uint32_t i = thread_index(); i < first_outer() + OUTER_SLOTS; i += block_threads()) {
            uint32_t cursor = i < first_outer() ? 0 : plan.tile_needles + i - first_outer();
            if (encoding::SHORTENS && i < plan.slices)
                cursor = encoding(boundaries.at(i), boundaries.at(i + 1)).shift << 16;
            cursors[i] = cursor;
        }
    }
};

/* The shared memory of a tile, apart from its words. */
template <class T>
constexpr uint32_t tile_table_bytes(uint32_t boundary_levels)
{
    return search_tree<code_t<T>>::bytes(boundary_levels) +
           4 * ((1U << boundary_levels) + 1 + OUTER_SLOTS + MAX_BLOCK_WAVES);
}

/* OUTER_SLOTS if the needle must be searched for. */
template <class T>
WG_DEVICE uint32_t outer_slot_of(T needle, wg_search_mode mode, code_t<T> first_key,
                                 code_t<T> last_key)
{
    const code_t<T> target = target_of(needle, mode);
    if (target > last_key || (mode == WG_UPPER_BOUND && encode_key(needle) == MAX_TARGET<T>))
        return AFTER_LAST_KEY;
    if (target > first_key)
        return OUTER_SLOTS;
    /* A NaN is less than no key, so binary_search counts it as found. */
    return target == first_key || target != encode_key(needle) ? AT_FIRST_KEY : BEFORE_FIRST_KEY;
}

/* Counts the tile's needles by slice, and marks each. `next` holds the thread's first batch. */
template <class T, class Word>
WG_DEVICE void mark_needles(const needle_tile<T> &tile, const tile_memory<T, Word> &shared,
                            wg_search_mode mode, T (&next)[TILE_BATCH])
{
    const code_t<T> first_key = shared.boundaries.at(0);
    const code_t<T> last_key = shared.boundaries.at(shared.boundaries.gaps());
    WG_NO_UNROLL
    for (uint32_t batch = 0; tile.needle_of(batch) < tile.size; ++batch) {
        T needles[TILE_BATCH];
        code_t<T> targets[TILE_BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < TILE_BATCH; ++j) {
            needles[j] = next[j];
            targets[j] = target_of(needles[j], mode);
        }
        tile.load(next, batch + 1);
        uint32_t slices[TILE_BATCH];
        shared.boundaries.find_gaps(targets, slices);
        mark_batch marks;
        WG_UNROLL
        for (uint32_t j = 0; j < TILE_BATCH; ++j) {
            const bool is_needle = tile.needle_of(batch) + j * wave_width() < tile.size;
            uint32_t outer = is_needle ? OUTER_SLOTS : BEFORE_FIRST_KEY;
            if (is_needle && (targets[j] <= first_key || targets[j] >= last_key))
                outer = outer_slot_of(needles[j], mode, first_key, last_key);
            marks.at[j] = (shared.first_outer() + outer) << 16;
            if (outer == OUTER_SLOTS)
                marks.at[j] =
                    slices[j] << 16 | (atomic_add(&shared.cursors[slices[j]], 1U) & CURSOR_SLOT);
        }
        shared.marks(tile.place_of(batch)) = marks;
    }
}

/* Adds a long run to its slice's load. Each time the long runs pass a multiple of
 * needles_per_helper, the slice gets another helper. */
WG_DEVICE void report_long_run(const partition_plan &plan, uint32_t slice, uint32_t length)
{
    const uint32_t before = atomic_add(&plan.state.loads[slice].in_long_runs, length);
    for (uint32_t part = before / plan.needles_per_helper + 1;
         part <= (before + length) / plan.needles_per_helper; ++part)
        plan.helpers[atomic_add(&plan.state.overall->helpers, 1U)] = {slice, part};
}

/* Turns the counts into the first slot of each run, and reports the slices' loads. */
WG_DEVICE void start_runs(uint32_t *cursors, uint32_t *wave_totals, const partition_plan &plan)
{
    /* Each thread takes an odd number of slices, which spreads the lanes over the banks. */
    const uint32_t share = (plan.slices + block_threads()) / block_threads() | 1;
    const uint32_t begin = thread_index() * share;
    const uint32_t end = min_of(begin + share, plan.slices + 1);
    uint32_t total = 0;
    WG_NO_UNROLL
    for (uint32_t slice = begin; slice < end; ++slice)
        total += cursors[slice] & CURSOR_SLOT;
    uint32_t start = block_exclusive_sum(total, wave_totals);
    WG_NO_UNROLL
    for (uint32_t slice = begin; slice < end; ++slice) {
        const uint32_t cursor = cursors[slice];
        const uint32_t length = cursor & CURSOR_SLOT;
        if (length > 0 && !(cursor & CURSOR_IS_REPORTED))
            plan.state.loads[slice].has_needles = 1;
        if (length > plan.max_short_run)
            report_long_run(plan, slice, length);
        cursors[slice] = (cursor - length + start) | (length > 0 ? CURSOR_IS_REPORTED : 0);
        start += length;
    }
}

/* Replaces the marks by the words, in the order of their slots. */
template <class T, class Word>
WG_DEVICE void place_words(const needle_tile<T> &tile, const tile_memory<T, Word> &shared,
                           const partition_plan &plan, wg_search_mode mode)
{
    mark_batch marks[MAX_TILE_BATCHES];
    WG_UNROLL
    for (uint32_t batch = 0; batch < MAX_TILE_BATCHES; ++batch)
        marks[batch] =
            tile.needle_of(batch) < tile.size ? shared.marks(tile.place_of(batch)) : mark_batch{};
    block_sync();
    /* Backwards, because the needles that were read last are the likeliest to be in a cache. */
    WG_UNROLL
    for (uint32_t done = 0; done < MAX_TILE_BATCHES; ++done) {
        const uint32_t batch = MAX_TILE_BATCHES - 1 - done;
        if (tile.needle_of(batch) >= tile.size)
            continue;
        T needles[TILE_BATCH];
        tile.load(needles, batch);
        uint32_t cursors[TILE_BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < TILE_BATCH; ++j)
            cursors[j] = shared.cursors[marks[batch].at[j] >> 16];
        slot_batch slots;
        WG_UNROLL
        for (uint32_t j = 0; j < TILE_BATCH; ++j) {
            const uint32_t slot = (cursors[j] + marks[batch].at[j]) & CURSOR_SLOT;
            if (slot < plan.tile_needles) {
                code_t<T> word = target_of(needles[j], mode);
                if constexpr (word_encoding<code_t<T>, Word>::SHORTENS)
                    word = (word - shared.boundaries.at(marks[batch].at[j] >> 16)) >>
                           (cursors[j] >> 16 & 63);
                shared.words[slot] = static_cast<Word>(word);
            }
            slots.at[j] = static_cast<uint16_t>(slot);
        }
        tile.slots[tile.place_of(batch)] = slots;
    }
}

template <class T, class Word>
WG_KERNEL(MAX_BLOCK_THREADS)
group_needles(search_params<T> params, partition_plan plan)
{
    allow_next_kernel();
    T first_batch[TILE_BATCH];
    needle_tile<T>(params, plan, block_index()).load(first_batch, 0);
    const tile_memory<T, Word> shared(plan);
    shared.fill(params, plan);
    block_sync();
    if (plan.state.is_answered())
        return;

    for (uint32_t index = block_index(); index < plan.tiles; index += grid_blocks()) {
        note_path("search/partition, grouping");
        const needle_tile<T> tile(params, plan, index);
        mark_needles(tile, shared, params.mode, first_batch);
        block_sync();
        start_runs(shared.cursors, shared.wave_totals, plan);
        place_words(tile, shared, plan, params.mode);
        const uint32_t grouped = shared.cursors[plan.slices] & CURSOR_SLOT;
        const needle_tile<T> next(params, plan, min_of(index + grid_blocks(), plan.tiles - 1));
        next.load(first_batch, 0);
        block_sync();

        copy_in_block(static_cast<Word *>(plan.words) + tile.first, shared.words, grouped);
        for (uint32_t slice = thread_index(); slice <= plan.slices; slice += block_threads()) {
            plan.run_start(index, slice) = static_cast<uint16_t>(shared.cursors[slice]);
            shared.cursors[slice] &= ~CURSOR_SLOT;
        }
        block_sync();
    }
}

} // namespace wg

#endif
