/* A stable multiway merge sort, which only compares keys.
 *
 * A first kernel sorts tiles in shared memory (merge/tiles.cuh). Each later pass merges groups of
 * up to 32 runs, and is two kernels. One cuts the groups into tiles (merge/cuts.cuh). In the other,
 * a block loads its tile's piece of each run, and merges them in pairs, level by level
 * (merge/buffers.cuh). So the keys cross device memory once for four or five levels.
 *
 * The merges use Green, McColl and Bader, "GPU Merge Path: A GPU Merging Algorithm", ICS 2012. */
#include <utility>

#include "sort/merge/cuts.cuh"
#include "sort/merge/tiles.cuh"

namespace wg
{
namespace
{

/* The most items of a tile that fits these bytes of shared memory. A buffer has a place more than
 * that, for the read past its end. Two blocks fit a multiprocessor, so that one can load while the
 * other merges. */
template <class Item>
uint32_t capacity_of(const merge_pass<Item> &pass, uint32_t bytes, const sort_call &call)
{
    const uint32_t usable =
        min_of(bytes, call.limits.shared_bytes / 2 - 1024) - uint32_t{sizeof(tile_pieces)};
    return usable / merge_buffers<Item>::bytes_of_place(pass.value_bytes) - 1;
}

template <class Item>
void launch_tiles(void (*kernel)(merge_pass<Item>), merge_pass<Item> pass, uint32_t threads,
                  sort_call &call)
{
    pass.room = pass.shape.tile_items + 2 * pass.shape.tolerance + 1;
    const uint32_t bytes = pass.room * merge_buffers<Item>::bytes_of_place(pass.value_bytes);
    call.launch(
        kernel,
        {pass.shape.tiles, threads, uint32_t{sizeof(tile_pieces)} + bytes, pass.shape.way_bits > 0},
        pass);
}

/* The threads of a block that sorts a tile. A small input takes smaller tiles, to fill the device.
 */
template <class Item>
uint32_t first_threads(const merge_pass<Item> &pass, const sort_call &call)
{
    constexpr uint32_t SHARE = FIRST_RUN_ITEMS<Item>;
    const uint64_t even_share = divide_up(pass.shape.count, call.limits.multiprocessors);
    const uint32_t most = capacity_of(pass, call.policy.max_first_tile_bytes, call) / SHARE;
    const uint64_t wanted = max_of(divide_up(even_share, SHARE), call.policy.min_first_threads);
    const uint32_t bits = min_of(log2_down(min_of(most, MAX_BLOCK_THREADS)), log2_up(wanted));
    return max_of(1U << bits, call.limits.wave_width);
}

/* Sets the tiles of a pass whose runs and ways are set, and returns the threads of a block. */
template <class Item>
uint32_t plan_tiles(merge_pass<Item> &pass, const sort_call &call)
{
    const wg_sort_policy &policy = call.policy;
    merge_shape &shape = pass.shape;
    const uint32_t idle_threads = (1U << shape.way_bits) - 1;
    const uint64_t group_items = min_of(shape.run_items << shape.way_bits, shape.count);
    const uint64_t groups = divide_up(shape.count, group_items);
    const uint64_t wanted_tiles =
        uint64_t{call.limits.multiprocessors} * policy.merged_tiles_per_multiprocessor;
    const uint32_t capacity = min_of(capacity_of(pass, policy.max_merged_tile_bytes, call),
                                     (MAX_BLOCK_THREADS - idle_threads) * pass.thread_items);
    const uint64_t most = uint64_t{capacity} * policy.cut_precision / (policy.cut_precision + 2);
    const uint64_t even_share =
        divide_up(shape.count, wanted_tiles - min_of(groups, wanted_tiles / 2));
    shape.group_tiles = static_cast<uint32_t>(
        divide_up(group_items, min_of(max_of(even_share, policy.min_merged_tile_items), most)));
    shape.tile_items = static_cast<uint32_t>(divide_up(group_items, shape.group_tiles));
    shape.group_tiles = static_cast<uint32_t>(divide_up(group_items, shape.tile_items));
    /* A small tile leaves room for a rougher cut, which takes fewer rounds to find. */
    const uint32_t spare_items = max_of(capacity / 3 * 2, shape.tile_items) - shape.tile_items;
    shape.tolerance = max_of(shape.tile_items / policy.cut_precision,
                             min_of(shape.tile_items / policy.min_cut_precision, spare_items / 2));
    shape.tiles = static_cast<uint32_t>(shape.count / group_items * shape.group_tiles +
                                        divide_up(shape.count % group_items, shape.tile_items));
    return static_cast<uint32_t>(round_up(
        divide_up(shape.tile_items + 2 * shape.tolerance, pass.thread_items) + idle_threads,
        call.limits.wave_width));
}

template <class Item>
void launch_cuts(const merge_pass<Item> &pass, sort_call &call)
{
    const uint64_t pieces = uint64_t{pass.shape.tiles} << pass.shape.way_bits;
    const uint64_t wanted_threads =
        uint64_t{call.limits.multiprocessors} * call.policy.cut_threads_per_multiprocessor;
    const uint32_t lane_bits = log2_down(min_of(wanted_threads / pieces, MIN_WAVE_WIDTH));
    const uint32_t threads =
        max_of(1U << (pass.shape.way_bits + lane_bits), call.limits.wave_width);
    call.note_path(lane_bits > 0 ? "merge sort/lanes share a run"
                                 : "merge sort/a lane for each run");
    call.launch(find_cuts<Item>,
                {static_cast<uint32_t>(divide_up(pieces << lane_bits, threads)), threads,
                 (threads >> lane_bits) * uint32_t{sizeof(run_report<Item>)}, true},
                pass, lane_bits);
}

template <class Item>
void sort_items(const wg_sort_args &a, sort_call &call)
{
    merge_pass<Item> pass = {};
    merge_shape &shape = pass.shape;
    shape.count = a.count;
    pass.key_bytes = static_cast<uint32_t>(wg_type_size(a.type));
    pass.value_bytes = static_cast<uint32_t>(wg_type_size(a.value_type));
    pass.precedes = {wg_is_float(a.type)};
    pass.reading = item_mapping<Item>::of(a);
    const uint32_t threads = first_threads(pass, call);
    shape.run_items = shape.tile_items = threads * FIRST_RUN_ITEMS<Item>;
    const uint64_t first_tiles = divide_up(a.count, shape.tile_items);
    shape.tiles = static_cast<uint32_t>(first_tiles);

    uint32_t levels = log2_up(first_tiles);
    uint64_t passes = divide_up(levels, log2_down(call.policy.max_pass_ways));
    const uint64_t spare_items = passes > 0 ? a.count : 0;
    sort_arrays<void> other = {call.scratch.take<char>(spare_items * pass.key_bytes),
                               call.scratch.take<char>(spare_items * pass.value_bytes)};
    if (passes > 0 && shape.run_items << (levels - divide_up(levels, passes)) > UINT32_MAX) {
        call.error = WG_UNSUPPORTED("the merge sort would need runs of 2^32 keys for this count");
        return;
    }
    pass.from = {const_cast<void *>(a.keys), a.argsort ? nullptr : const_cast<void *>(a.values)};
    pass.to = {a.result, a.result_values};
    if (passes % 2 == 1)
        std::swap(pass.to, other);
    pass.writing = passes == 0 ? pass.reading : item_mapping<Item>{};
    call.note_path("merge sort/tiles");
    launch_tiles(sort_tiles<Item>, pass, threads, call);

    pass.thread_items = call.policy.merged_thread_items | 1;
    for (; passes > 0; --passes) {
        pass.from = pass.to;
        std::swap(pass.to, other);
        pass.writing = passes == 1 ? pass.reading : item_mapping<Item>{};
        /* The passes share the levels evenly, and the last has the most. */
        shape.way_bits = static_cast<uint32_t>(levels / passes);
        const uint32_t merging_threads = plan_tiles(pass, call);
        pass.cuts = call.scratch.take<uint32_t>(uint64_t{shape.tiles} << shape.way_bits);
        call.note_path("merge sort/pass");
        launch_cuts(pass, call);
        launch_tiles(merge_pieces<Item>, pass, merging_threads, call);
        shape.run_items <<= shape.way_bits;
        levels -= shape.way_bits;
    }
}

} // namespace

void multiway_merge_sort(const wg_sort_args &a, sort_call &call)
{
    if (wg_is_128_bit(a.type))
        sort_items<int128_t>(a, call);
    else if (wg_type_size(a.type) == sizeof(int64_t))
        sort_items<int64_t>(a, call);
    else
        sort_items<int32_t>(a, call);
}

} // namespace wg
