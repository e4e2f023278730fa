/* After the splits, a block gathers one bucket, sorts it in shared memory, and writes the result.
 *
 * It first tries a bucket sort with about one bin for each key (bins.cuh). If a bin gets too
 * full, it takes a radix sort for keys with values whose codes span at most 32 bits, and else a
 * merge sort. */
#ifndef WG_SORT_SAMPLE_FINISH_CUH
#define WG_SORT_SAMPLE_FINISH_CUH

#include "common/cache_lines.cuh"
#include "common/copy.cuh"
#include "sort/sample/bins.cuh"
#include "sort/sample/block_merge_sort.cuh"
#include "sort/sample/block_radix_sort.cuh"
#include "sort/sample/runs.cuh"

namespace wg
{

template <class Bits>
struct finish_plan {
    sort_params<Bits> params;
    split<Bits> last; /* its `buckets` is null if one block sorts the whole input */
    workspace space;
    uint32_t capacity;
    uint32_t max_bin_keys;
    uint32_t min_merge_items;
    uint32_t prefetch_distance; /* in blocks */
    sort_state *state;
};

/* A block gives up on a bucket, or a share of an equality bucket, of more than this many times its
 * capacity. The sort then starts over (fallback.cuh). */
constexpr uint32_t MAX_OVERFLOW = 2;
constexpr uint32_t MAX_EQUALITY_OVERFLOW = 4;

/* The keys that a block sorts at once, and where they go. This is a whole bucket, unless that
 * has overflowed. */
template <class Bits, bool IS_STABLE>
struct window {
    sort_arrays<Bits> from;
    tile_source<IS_STABLE> source;
    uint32_t count;
    uint32_t first;
    Bits low;
    Bits high;
};

/* Leaves the codes sorted in shared memory. A stable sort also records each code's original
 * slot, as twice the slot, plus 1 if the key's bits were those of -0. */
template <class Bits, bool IS_STABLE, uint32_t ITEMS>
WG_DEVICE void sort_codes(const finish_plan<Bits> &plan, const window<Bits, IS_STABLE> &own,
                          const tile_rows<ITEMS> &rows)
{
    constexpr uint32_t LANE_ITEMS = BIN_LANE_ITEMS<Bits, IS_STABLE>;
    const bins<Bits> binned(plan.space, own.count, own.low, own.high);
    const key_encoding<Bits> encoding = plan.params.encoding;
    Bits *codes = plan.space.template staged<Bits>();
    uint16_t *slots = plan.space.slots();
    Bits keys[ITEMS] = {};
    uint32_t are_sign_bit = 0;
    load_keys(keys, own.from, plan.params.value_bytes, own.source, rows, plan.space);
    if (IS_STABLE || own.source.runs.tiles == 0)
        rows.for_rows([&](uint32_t row) {
            if constexpr (IS_STABLE)
                are_sign_bit |= keys[row] == SIGN_BIT<Bits> ? 1U << row : 0;
            keys[row] = encoding.encode(keys[row]);
        });
    const auto stage = [&](uint32_t row, uint32_t place) {
        codes[place] = keys[row];
        if constexpr (IS_STABLE)
            slots[place] = static_cast<uint16_t>(2 * rows.slot(row) + (are_sign_bit >> row & 1));
    };

    const auto counter_of = [&](uint32_t row) {
        return binned.counter_of(keys[row], rows.has(row));
    };
    rows.for_rows([&](uint32_t row) { atomic_add(counter_of(row), 1U); });
    /* If each bin has only one code, and stability does not matter, binning is all the sorting
     * that is needed. */
    const bool bins_suffice = !IS_STABLE && binned.map.has_one_code_to_a_bin();
    const uint32_t most = bins_suffice ? own.count : min_of(plan.max_bin_keys, LANE_ITEMS);
    const uint32_t fullest = binned.find_starts(most, bins_suffice ? 0 : LANE_ITEMS);
    if (fullest > most) {
        rows.for_rows([&](uint32_t row) { stage(row, rows.slot(row)); });
        if constexpr (IS_STABLE)
            if (sizeof(Bits) == 4 || bit_length(own.high - own.low) <= 32)
                return block_radix_sort(plan.space, rows, own.low, own.high);
        block_sync();
        note_path("sort/block merge sort");
        return block_merge_sort<ITEMS + 1, IS_STABLE>(codes, slots, own.count,
                                                      plan.min_merge_items);
    }
    rows.for_groups([&](uint32_t begin, uint32_t end) {
        uint32_t places[GROUP_ROWS];
        WG_UNROLL
        for (uint32_t row = begin; row < end; ++row)
            places[row - begin] = atomic_add(counter_of(row), 1U);
        WG_UNROLL
        for (uint32_t row = begin; row < end; ++row)
            if (rows.has(row))
                stage(row, places[row - begin]);
    });
    note_path(bins_suffice ? "sort/bins of one code" : "sort/bins");
    if (bins_suffice)
        block_sync();
    else
        sort_within_bins<Bits, IS_STABLE>(codes, slots, own.count, fullest);
}

template <class Value, class Bits, uint32_t ITEMS>
WG_DEVICE void permute_values(const finish_plan<Bits> &plan, const window<Bits, true> &own,
                              const tile_rows<ITEMS> &rows)
{
    Value *staged = plan.space.template staged<Value>();
    Value values[ITEMS] = {};
    locate_items(own.source, rows, plan.space, [&](uint32_t row, size_t position) {
        values[row] = static_cast<const Value *>(own.from.values)[position];
    });
    block_sync();
    rows.for_rows([&](uint32_t row) { staged[rows.slot(row)] = values[row]; });
    block_sync();
    const uint16_t *slots = plan.space.slots();
    write_by_lines(static_cast<Value *>(plan.params.result.values) + own.first, own.count,
                   [&](int32_t i) { return staged[slots[i] / 2]; });
}

template <class Bits, bool IS_STABLE>
WG_DEVICE void sort_window(const finish_plan<Bits> &plan, const window<Bits, IS_STABLE> &own)
{
    const tile_rows<SAMPLE_ITEMS<Bits, IS_STABLE>> rows(own.count);
    sort_codes(plan, own, rows);
    const Bits *codes = plan.space.template staged<Bits>();
    const uint16_t *slots = plan.space.slots();
    write_by_lines(plan.params.result.keys + own.first, own.count, [&](int32_t i) {
        const Bits key = plan.params.encoding.decode(codes[i]);
        return IS_STABLE && slots[i] % 2 ? SIGN_BIT<Bits> : key;
    });
    if constexpr (IS_STABLE)
        with_value_type(plan.params.value_bytes,
                        [&](auto zero) { permute_values<decltype(zero)>(plan, own, rows); });
}

/* Gathers keys without sorting them, and writes them to the result from position `first` on. */
template <class Bits, bool IS_STABLE>
WG_DEVICE void copy_unsorted(const finish_plan<Bits> &plan, tile_source<IS_STABLE> source,
                             uint32_t first, uint32_t count)
{
    WG_NO_UNROLL
    for (uint32_t done = 0; done < count; done += plan.capacity, source.first += plan.capacity) {
        const tile_rows<SAMPLE_ITEMS<Bits, IS_STABLE>> rows(min_of(count - done, plan.capacity));
        if constexpr (IS_STABLE) {
            copy_pairs(plan.params.result, first + done, plan.last.tiles, plan.params.value_bytes,
                       source, rows, plan.space);
        } else {
            locate_items(source, rows, plan.space, [&](uint32_t row, size_t position) {
                if (rows.has(row))
                    plan.params.result.keys[first + done + rows.slot(row)] =
                        plan.params.encoding.decode(plan.last.tiles.keys[position]);
            });
            block_sync();
        }
    }
}

template <bool IS_STABLE, class Bits>
WG_DEVICE bucket_runs<IS_STABLE> runs_of(const split<Bits> &level, const bucket<Bits> &own)
{
    return {level.table + own.table, own.tiles, own.first, level.tile_keys, false};
}

/* A block makes three dependent loads: its bucket's description, then its row of the table, then
 * its keys. To hide them, each block prefetches for later ones: the keys of the block one
 * prefetch_distance away, the row for twice that distance, and the description for three times.
 * Each prefetch needs only what an earlier block has prefetched. */
template <class Bits, bool IS_STABLE>
WG_DEVICE void prefetch_later_buckets(const finish_plan<Bits> &plan)
{
    if (block_index() + 3 * plan.prefetch_distance >= grid_blocks())
        return;
    const bucket<Bits> *soon = plan.last.buckets + block_index() + plan.prefetch_distance;
    const bucket<Bits> *later = soon + plan.prefetch_distance;
    const uint32_t half = block_threads() / 2;
    if (thread_index() >= half)
        runs_of<IS_STABLE>(plan.last, *soon)
            .prefetch_keys(plan.last.tiles.keys, thread_index() - half, half);
    else if (thread_index() + wave_width() >= half)
        prefetch_share(plan.last.table + later->table, 8 * later->tiles, lane_index(),
                       wave_width());
    if (thread_index() == half)
        prefetch(later + plan.prefetch_distance);
}

/* Writes this block's share of the equality bucket, and returns the keys that need sorting. */
template <class Bits, bool IS_STABLE>
WG_DEVICE window<Bits, IS_STABLE> open_bucket(const finish_plan<Bits> &plan)
{
    const bucket<Bits> own = plan.last.buckets[block_index()];
    prefetch_later_buckets<Bits, IS_STABLE>(plan);
    const bucket_runs<IS_STABLE> runs = runs_of<IS_STABLE>(plan.last, own);
    window<Bits, IS_STABLE> rest = {plan.last.tiles, {runs, 0, 0}, 0, 0, own.low, own.high};
    tile_source<IS_STABLE> equal = {runs, 0, own.first};
    run equal_range = {own.first, own.count};
    if (own.tiles > 0) {
        const bucket_extent extent = runs.extent(plan.space.header());
        rest.first = extent.first;
        rest.count = own.share == 0 ? extent.count : 0;
        if (extent.equal_count > 0) {
            note_path("sort/equality bucket");
            const uint32_t each = (extent.equal_count + own.shares - 1) / own.shares;
            equal.runs.is_equality = true;
            equal.first = min_of(own.share * each, extent.equal_count);
            equal_range = {extent.first + extent.count + equal.first,
                           min_of(extent.equal_count - equal.first, each)};
        }
    }
    if (rest.count > MAX_OVERFLOW * plan.capacity ||
        equal_range.count > MAX_EQUALITY_OVERFLOW * plan.capacity) {
        note_path(rest.count > equal_range.count ? "sort/gives up on a bucket"
                                                 : "sort/gives up on an equality bucket");
        plan.state->is_misled = 1;
        rest.count = equal_range.count = 0;
    }
    if constexpr (IS_STABLE)
        copy_unsorted(plan, equal, equal_range.first, equal_range.count);
    else if (Bits *to = plan.params.result.keys + equal_range.first; equal_range.count > 0)
        split_at_line(to, equal_range.count, [&](uint32_t first, uint32_t count) {
            fill_items(to + first, plan.params.encoding.decode(own.high), count);
        });
    return rest;
}

/* By bad luck in the sample, a bucket can exceed the block's capacity. It is then copied to the
 * result and sorted there in overlapping windows, like an insertion sort whose items are half
 * windows. Up to MAX_OVERFLOW, that takes six windows at most. */
template <class Bits, bool IS_STABLE>
WG_KERNEL(MAX_HEAVY_BLOCK_THREADS)
finish_buckets(finish_plan<Bits> plan)
{
    wait_for_previous_kernel();
    allow_next_kernel();
    window<Bits, IS_STABLE> own = {
        plan.params.input, {}, static_cast<uint32_t>(plan.params.count), 0, 0, ~Bits{0}};
    if (plan.last.buckets)
        own = open_bucket<Bits, IS_STABLE>(plan);
    if (own.count == 0)
        return;
    const run whole = {own.first, own.count};
    if (whole.count > plan.capacity) {
        note_path("sort/overflowing bucket");
        copy_unsorted(plan, own.source, whole.first, whole.count);
        own.from = plan.params.result;
        own.source = {{}, 0, whole.first};
    }
    const uint32_t half = plan.capacity / 2;
    WG_NO_UNROLL
    for (uint32_t newest = 0, offset = 0;;) {
        own.count = min_of(whole.count - offset, plan.capacity);
        sort_window(plan, own);
        if (offset == 0 && newest + plan.capacity >= whole.count)
            return;
        offset = offset == 0 ? newest += half : offset - half;
        own.source.first = own.first = whole.first + offset;
        block_sync();
    }
}

} // namespace wg

#endif
