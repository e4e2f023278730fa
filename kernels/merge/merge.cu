/* The native merge, by Merge Path.
 *
 * The result is cut into tiles of equal size. For the first rank of each tile, a search finds
 * its split: how many of the results before it come from the left side. Two neighbouring splits
 * tell a block which range of each side it needs. It copies both into shared memory, where each
 * thread repeats the search for its own few results and merges them serially (tiles.cuh).
 *
 * - With few tiles, each block finds its own two splits, which saves a launch.
 * - With many, a first kernel finds all splits (splits.cuh).
 *
 * Green, McColl and Bader, "GPU Merge Path: A GPU Merging Algorithm", ICS 2012. */
#include <warpgauge/merge.h>

#include "common/native.cuh"
#include "merge/policy.h"
#include "merge/tiles.cuh"

namespace wg
{
namespace
{

using merge_call = native_call<wg_merge_policy>;

template <class T>
const uint64_t *launch_find_splits(const merge_sides<T> &keys, uint32_t tile_items, uint32_t tiles,
                                   merge_call &call)
{
    uint64_t *splits = call.scratch.take<uint64_t>(tiles + 1);
    const uint32_t lane_bits =
        log2_down(min_of(max_of(call.policy.split_threads / tiles, 2), call.limits.wave_width));
    const uint64_t blocks = divide_up(uint64_t{tiles + 1} << lane_bits, SPLIT_THREADS);
    call.launch(find_splits<T>, {static_cast<uint32_t>(blocks), SPLIT_THREADS}, keys, tile_items,
                tiles, lane_bits, splits);
    return splits;
}

/* `more` are the kernel's further arguments. */
template <class T, class Value, class... More>
void merge_with(void (*kernel)(merge_params<T, Value>, More...), const wg_merge_args &a,
                merge_call &call, More... more)
{
    const auto value_bytes = static_cast<uint32_t>(wg_type_size(a.value_type));
    const uint32_t item_bytes = uint32_t{sizeof(T)} + value_bytes;
    const wg_merge_policy &policy = call.policy;
    merge_params<T, Value> params = {};
    params.keys = {{static_cast<const T *>(a.lhs), a.lhs_count},
                   {static_cast<const T *>(a.rhs), a.rhs_count}};
    params.values = {
        {static_cast<const Value *>(a.lhs_values), a.lhs_count * value_bytes / sizeof(Value)},
        {static_cast<const Value *>(a.rhs_values), a.rhs_count * value_bytes / sizeof(Value)}};
    params.result = static_cast<T *>(a.result);
    params.result_values = static_cast<Value *>(a.result_values);

    /* A tile's size is a power of two, which suits find_split's probes. Each thread takes a
     * little more than an even share, an odd number of words, so that the threads write to
     * different banks of shared memory. */
    const uint32_t tile_bytes =
        min_of(policy.max_tile_bytes, (call.limits.shared_bytes - MERGE_SPARE_BYTES) / 2);
    const uint64_t even_share = params.keys.count() / (uint64_t{policy.tiles_per_multiprocessor} *
                                                       call.limits.multiprocessors);
    params.tile_items =
        1U << min_of(log2_up(max_of(even_share, 2 * policy.min_threads)),
                     log2_down(min_of(tile_bytes / item_bytes, policy.max_tile_items)));
    const uint32_t threads =
        min_of(max_of(1U << log2_up(params.tile_items * item_bytes / policy.thread_bytes),
                      policy.min_threads),
               MAX_BLOCK_THREADS);
    params.thread_items = params.tile_items / threads + (item_bytes < 4 ? 4 / item_bytes : 1);

    const uint32_t tiles = static_cast<uint32_t>(divide_up(params.keys.count(), params.tile_items));
    const bool has_split_kernel = tiles > policy.one_launch_max_tiles;
    call.note_path(has_split_kernel ? "merge/split kernel" : "merge/splits in each block");
    params.splits = has_split_kernel
                        ? launch_find_splits(params.keys, params.tile_items, tiles, call)
                        : nullptr;
    call.launch(
        kernel,
        {tiles, threads, 2 * params.tile_items * item_bytes + MERGE_SPARE_BYTES, has_split_kernel},
        params, more...);
}

template <class T>
void merge(const wg_merge_args &a, merge_call &call)
{
    if (a.lhs_count + a.rhs_count == 0)
        return;
    const auto value_bytes = static_cast<uint32_t>(wg_type_size(a.value_type));
    if (value_bytes == 0)
        return merge_with(merge_tiles<T, no_value>, a, call);
    if constexpr (sizeof(T) < 16) {
        if (value_bytes == 4)
            return merge_with(merge_tiles<T, uint32_t>, a, call);
        if (value_bytes == 8)
            return merge_with(merge_tiles<T, uint64_t>, a, call);
    }
    call.note_path("merge/values as bytes");
    merge_with(merge_tiles_of_bytes<T>, a, call, value_bytes);
}

} // namespace
} // namespace wg

const wg_impl *wg_merge_native(void)
{
#define ROW(id, T) WG_NATIVE_ROW(merge, id, wg::merge<T>),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
