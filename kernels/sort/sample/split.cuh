/* The kernels of a split. Each block sorts one tile by bucket, and records in the split's table
 * where the buckets' runs start. */
#ifndef WG_SORT_SAMPLE_SPLIT_CUH
#define WG_SORT_SAMPLE_SPLIT_CUH

#include "common/cache_lines.cuh"
#include "common/packed.cuh"
#include "sort/sample/nodes.cuh"

namespace wg
{

/* Where the counts of the equality buckets start in split_tables::counts. */
constexpr uint32_t EQUALITY_COUNTS = MAX_BUCKETS + 32;

/* A split keeps this where the workspace has its counters. */
template <class Bits>
struct split_tables {
    Bits splitters[MAX_BUCKETS];
    /* The splitters in breadth-first order: node i has the children 2i and 2i + 1. This spreads
     * each level over the banks. */
    Bits tree[MAX_BUCKETS];
    /* The counts of the buckets, then 32 spare ones for lanes that have nothing to count, then
     * those of the equality buckets. */
    uint32_t counts[EQUALITY_COUNTS + MAX_BUCKETS];
};

WG_DEVICE uint32_t tree_levels(uint32_t buckets)
{
    return bit_length(buckets - 1);
}

/* Clears the counts and loads the node's splitters. A barrier must follow. */
template <class Bits>
WG_DEVICE void load_tables(split_tables<Bits> &tables, const split<Bits> &level,
                           const node<Bits> &own)
{
    const uint32_t leaves = 1U << tree_levels(own.buckets);
    for (uint32_t i = thread_index(); i < leaves; i += block_threads()) {
        tables.counts[i] = tables.counts[EQUALITY_COUNTS + i] = 0;
        if (own.kind != split_kind::tree)
            continue;
        const Bits splitter = i < own.buckets ? level.splitters[own.first_bucket + i] : ~Bits{0};
        tables.splitters[i] = splitter;
        if (i + 1 < leaves)
            tables.tree[(leaves + i + 1) >> (trailing_zeros(i + 1) + 1)] = splitter;
    }
}

/* Calls visit(row, bucket, whether the key equals that bucket's splitter) for all rows. */
template <class Bits, uint32_t ITEMS, class Code, class Visit>
WG_DEVICE void descend_tree(const split_tables<Bits> &tables, uint32_t buckets,
                            const tile_rows<ITEMS> &rows, Code code_of, Visit visit)
{
    constexpr uint32_t SIZE = sizeof(Bits);
    const uint32_t levels = tree_levels(buckets);
    rows.for_groups([&](uint32_t begin, uint32_t end) {
        Bits codes[GROUP_ROWS];
        uint32_t at[GROUP_ROWS]; /* in bytes, which saves an instruction at each level */
        WG_UNROLL
        for (uint32_t i = 0; i < end - begin; ++i) {
            codes[i] = code_of(begin + i);
            at[i] = SIZE;
        }
        WG_NO_UNROLL
        for (uint32_t level = 0; level < levels; ++level) {
            WG_UNROLL
            for (uint32_t i = 0; i < end - begin; ++i)
                at[i] += at[i] + (item_at_byte(tables.tree, at[i]) < codes[i] ? SIZE : 0);
        }
        WG_UNROLL
        for (uint32_t i = 0; i < end - begin; ++i) {
            const uint32_t found = at[i] / SIZE - (1U << levels);
            visit(begin + i, found, tables.splitters[found] == codes[i]);
        }
    });
}

template <class Bits, bool IS_STABLE, bool IS_ROOT>
struct tile_split {
    static constexpr uint32_t ITEMS = SAMPLE_ITEMS<Bits, IS_STABLE>;

    const sort_params<Bits> &params;
    const split<Bits> &level;
    workspace space;
    sort_arrays<Bits> from;
    tile_source<IS_STABLE> source;
    tile_rows<ITEMS> rows;
    tile_task task;

    WG_DEVICE split_tables<Bits> &tables() const
    {
        return *reinterpret_cast<split_tables<Bits> *>(space.counters());
    }

    WG_DEVICE void write_table(const node<Bits> &own, uint32_t row, uint32_t before) const
    {
        level.table[own.table + row * own.tiles + task.tile] = before;
    }

    /* Shared memory for the sorted tile, aligned as the tile will be in `array`. */
    template <class T>
    WG_DEVICE T *staged_for(T *array) const
    {
        char *shared = space.staged<char>();
        return reserve_items(shared, array + task.first, task.count);
    }

    template <class T>
    WG_DEVICE void write_out(T *array, const T *staged, uint32_t count) const
    {
        split_at_line(array + task.first, count, [&](uint32_t first, uint32_t length) {
            unstage_items(array + task.first + first, staged + first, length);
        });
    }

    /* Turns counts into starts, and returns how many keys are not in equality buckets. */
    WG_DEVICE uint32_t find_starts(const node<Bits> &own) const
    {
        uint32_t *counts = tables().counts;
        block_sync();
        const uint32_t total = block_prefix_sums(
            own.buckets, space.header().wave_totals,
            [&](uint32_t i) { return counts[EQUALITY_COUNTS + i] << 16 | counts[i]; },
            [&](uint32_t i, uint32_t before, uint32_t /*count*/) {
                counts[i] = low_half(before);
                write_table(own, i, before);
            });
        if (thread_index() == 0)
            write_table(own, own.buckets, total);
        return low_half(total);
    }

    /* Places the codes by atomics, in no particular order within a bucket. Keys of equality
     * buckets and the padding, whose counter_of(row) is MAX_BUCKETS or more, are dropped. */
    template <class Counter>
    WG_DEVICE void scatter(const node<Bits> &own, const Bits (&codes)[ITEMS],
                           Counter counter_of) const
    {
        Bits *staged = staged_for(level.tiles.keys);
        const uint32_t moved = find_starts(own);
        const uint32_t spare = MAX_BUCKETS + thread_index() % 32;
        rows.for_groups([&](uint32_t begin, uint32_t end) {
            uint32_t places[GROUP_ROWS];
            WG_UNROLL
            for (uint32_t row = begin; row < end; ++row)
                places[row - begin] =
                    atomic_add(&tables().counts[min_of(counter_of(row), spare)], 1U);
            WG_UNROLL
            for (uint32_t row = begin; row < end; ++row)
                if (counter_of(row) < MAX_BUCKETS)
                    staged[places[row - begin]] = codes[row];
        });
        block_sync();
        write_out(level.tiles.keys, staged, moved);
    }

    /* The unstable split. Each row's counter is remembered in 16 bits, to save registers. */
    WG_DEVICE void sort_codes(const node<Bits> &own, const Bits (&codes)[ITEMS]) const
    {
        uint32_t counters[(ITEMS + 1) / 2] = {};
        const auto count = [&](uint32_t row, uint32_t counter) {
            counter = rows.has(row) ? counter : EQUALITY_COUNTS - 1;
            counters[row / 2] = row % 2 ? (counter << 16) + counters[row / 2] : counter;
            atomic_add(&tables().counts[counter], 1U);
        };
        if (own.kind == split_kind::linear)
            rows.for_rows([&](uint32_t row) { count(row, own.map.nearest_bin(codes[row])); });
        else
            descend_tree(
                tables(), own.buckets, rows, [&](uint32_t row) { return codes[row]; },
                [&](uint32_t row, uint32_t found, bool is_equality) {
                    count(row, is_equality ? found + EQUALITY_COUNTS : found);
                });
        scatter(own, codes, [&](uint32_t row) {
            return row % 2 ? high_half(counters[row / 2]) : low_half(counters[row / 2]);
        });
    }

    /* Permutes the items through shared memory, and writes the tile. */
    template <class T>
    WG_DEVICE void write_through(T *array, const T (&items)[ITEMS],
                                 const uint32_t (&places)[ITEMS]) const
    {
        T *staged = staged_for(array);
        block_sync();
        rows.for_rows([&](uint32_t row) { staged[places[row]] = items[row]; });
        block_sync();
        write_out(array, staged, task.count);
    }

    /* The stable split. A key's digit is twice its bucket, plus 1 for the equality bucket. */
    WG_DEVICE void sort_stably(const node<Bits> &own, const Bits (&keys)[ITEMS]) const
    {
        const auto code_of = [&](uint32_t row) { return params.encoding.encode(keys[row]); };
        uint32_t places[ITEMS] = {};
        if (own.kind == split_kind::linear)
            rows.for_rows(
                [&](uint32_t row) { places[row] = 2 * own.map.nearest_bin(code_of(row)); });
        else
            descend_tree(tables(), own.buckets, rows, code_of,
                         [&](uint32_t row, uint32_t found, bool is_equality) {
                             places[row] = 2 * found + is_equality;
                         });
        const uint32_t total = rank_stably<10>(
            rows, places, own.buckets, space.staged<uint32_t>(), space.header().wave_totals,
            [&](uint32_t i, uint32_t before, uint32_t /*counts*/) { write_table(own, i, before); });
        if (thread_index() == 0)
            write_table(own, own.buckets, (task.count - low_half(total)) << 16 | low_half(total));
        write_through(level.tiles.keys, keys, places);
        with_value_type(params.value_bytes, [&](auto zero) {
            using Value = decltype(zero);
            Value values[ITEMS] = {};
            locate_items(source, rows, space, [&](uint32_t row, size_t position) {
                values[row] = IS_ROOT ? value_at<Value>(from.values, position)
                                      : static_cast<const Value *>(from.values)[position];
            });
            write_through(static_cast<Value *>(level.tiles.values), values, places);
        });
    }

    WG_DEVICE void sort(const node<Bits> &own, const Bits (&keys)[ITEMS]) const
    {
        if constexpr (IS_STABLE)
            sort_stably(own, keys);
        else
            sort_codes(own, keys);
    }
};

/* The first split. It has one block for each tile, and a last one that describes the buckets. */
template <class Bits, bool IS_STABLE>
WG_KERNEL(MAX_BLOCK_THREADS)
split_root(sort_params<Bits> params, split<Bits> level, workspace space, zero_counts counted_zeros,
           sort_state *state, uint32_t early_blocks)
{
    constexpr uint32_t ITEMS = SAMPLE_ITEMS<Bits, IS_STABLE>;
    if (block_index() + 1 == grid_blocks()) {
        wait_for_previous_kernel();
        const bool is_done = is_presorted(state);
        if (thread_index() == 0)
            state->is_presorted = is_done;
        if (is_done)
            return clear_items(level.buckets, level.max_buckets, thread_index(), block_threads());
        return describe_buckets(level, level.nodes[0], Bits{0}, ~Bits{0},
                                reinterpret_cast<Bits *>(space.counters()));
    }
    /* Only the first blocks gain by loading their keys before they wait. */
    if (block_index() >= early_blocks) {
        wait_for_previous_kernel();
        if (is_presorted(state))
            return;
    }
    const uint32_t first = block_index() * level.tile_keys;
    const uint32_t count = min_of(static_cast<uint32_t>(params.count) - first, level.tile_keys);
    const tile_split<Bits, IS_STABLE, true> tile = {params,
                                                    level,
                                                    space,
                                                    params.input,
                                                    {{}, 0, first},
                                                    tile_rows<ITEMS>(count),
                                                    {0, block_index(), first, count, 0, 0}};
    Bits keys[ITEMS] = {};
    load_keys(keys, params.input, 0, tile.source, tile.rows, space);
    if (IS_STABLE && params.input.values)
        prefetch_share(static_cast<const char *>(params.input.values) +
                           size_t{first} * params.value_bytes,
                       count * params.value_bytes, thread_index(), block_threads());
    wait_for_previous_kernel();
    allow_next_kernel();
    const node<Bits> own = level.nodes[0];
    if (block_index() < early_blocks && is_presorted(state))
        return;
    load_tables(tile.tables(), level, own);
    if (params.replaces_nans())
        tile.rows.for_rows([&](uint32_t row) { keys[row] = params.nans(keys[row]); });
    if constexpr (!IS_STABLE) {
        if (counted_zeros.totals)
            mark_zeros(counted_zeros, tile.rows, keys, space.header());
        tile.rows.for_rows([&](uint32_t row) { keys[row] = params.encoding.encode(keys[row]); });
    }
    block_sync();
    if (!IS_STABLE && counted_zeros.totals)
        publish_zeros(counted_zeros, space.header());
    tile.sort(own, keys);
}

/* The second split. An equality bucket of the first is only gathered. */
template <class Bits, bool IS_STABLE>
WG_KERNEL(MAX_BLOCK_THREADS)
split_nodes(second_split<Bits> both, workspace space)
{
    constexpr uint32_t ITEMS = SAMPLE_ITEMS<Bits, IS_STABLE>;
    wait_for_previous_kernel();
    allow_next_kernel();
    const tile_task task = both.tasks[block_index()];
    if (task.count == 0)
        return;

    const tile_split<Bits, IS_STABLE, false> tile = {
        both.params,
        both.second,
        space,
        both.first.tiles,
        {both.template runs_of<IS_STABLE>(task.node), task.source_tile, task.skip},
        tile_rows<ITEMS>(task.count),
        task};
    if constexpr (IS_STABLE) {
        if (task.node % 2 == 1)
            return copy_pairs(both.second.tiles, task.first, tile.from, both.params.value_bytes,
                              tile.source, tile.rows, space);
    }
    const node<Bits> own = both.second.nodes[task.node];
    Bits keys[ITEMS] = {};
    /* Values are not prefetched here, because the runs are too short to gain from it. */
    load_keys(keys, tile.from, 0, tile.source, tile.rows, space);
    load_tables(tile.tables(), both.second, own);
    block_sync();
    tile.sort(own, keys);
}

} // namespace wg

#endif
