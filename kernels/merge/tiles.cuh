/* Merges one tile of the result, from shared memory into shared memory. */
#ifndef WG_MERGE_TILES_CUH
#define WG_MERGE_TILES_CUH

#include "merge/splits.cuh"

namespace wg
{

/* Stands for the value type of keys alone. */
using no_value = uint8_t;

template <class Value>
constexpr bool HAS_VALUES = !std::is_same_v<Value, no_value>;

template <class T, class Value>
struct merge_params {
    merge_sides<T> keys;
    merge_sides<Value> values;
    T *result;
    Value *result_values;
    uint32_t tile_items;
    uint32_t thread_items;
    const uint64_t *splits; /* of each tile; null if blocks find their own */
};

/* Shared memory beyond the items themselves: for the tile's two splits, the partial packs at the
 * ends of six arrays, and the serial merge's read just past its last input. */
constexpr uint32_t MERGE_SPARE_BYTES = 16 * PACK_BYTES;

struct merge_tile {
    uint64_t first;
    uint64_t lhs_first;
    uint32_t count;
    uint32_t lhs_count;
};

template <class T, class Value>
WG_DEVICE merge_tile locate_tile(const merge_params<T, Value> &params)
{
    merge_tile tile;
    tile.first = uint64_t{block_index()} * params.tile_items;
    tile.count = static_cast<uint32_t>(min_of(params.keys.count() - tile.first, params.tile_items));
    uint64_t lhs_end;
    if (params.splits) {
        wait_for_previous_kernel();
        tile.lhs_first = params.splits[block_index()];
        lhs_end = params.splits[block_index() + 1];
    } else {
        uint64_t *ends = block_shared<uint64_t>();
        if (wave_index() < 2) {
            const uint64_t split = find_split(params.keys, tile.first + wave_index() * tile.count,
                                              trailing_zeros(wave_width()));
            if (lane_index() == 0)
                ends[wave_index()] = split;
        }
        block_sync();
        tile.lhs_first = ends[0];
        lhs_end = ends[1];
    }
    /* Clamped, so that unsorted sides give a wrong result but no access out of bounds. */
    tile.lhs_count =
        static_cast<uint32_t>(min_of(lhs_end - min_of(lhs_end, tile.lhs_first), tile.count));
    return tile;
}

/* There are only 256 different bytes, so nearly every tile of a large merge repeats one value.
 * If the tile's two ranges begin and end with the same key, it is filled without being read. */
template <class T>
WG_DEVICE bool fill_if_constant(const merge_sides<T> &keys, const merge_tile &tile, T *result)
{
    const T *lhs = keys.lhs.items + tile.lhs_first;
    const T *rhs = keys.rhs.items + (tile.first - tile.lhs_first);
    const uint32_t rhs_count = tile.count - tile.lhs_count;
    const T *left = tile.lhs_count ? lhs : rhs;
    const T *right = rhs_count ? rhs : lhs;
    const T ends[] = {left[0], left[(tile.lhs_count ? tile.lhs_count : rhs_count) - 1], right[0],
                      right[(rhs_count ? rhs_count : tile.lhs_count) - 1]};
    if ((ends[0] ^ ends[1]) | (ends[0] ^ ends[2]) | (ends[0] ^ ends[3]))
        return false;
    note_path("merge/constant tile");
    fill_items(result + tile.first, ends[0], tile.count);
    return true;
}

/* A tile's inputs in shared memory. The right side lies `gap` items after the left's start. */
template <class T>
struct staged_sides {
    const T *lhs;
    uint32_t gap;
    T *merged;

    WG_DEVICE staged_sides(char *&shared, const merge_sides<T> &sides, const merge_tile &tile,
                           T *result)
    {
        lhs = stage_items(shared, sides.lhs, tile.lhs_first, tile.lhs_count);
        gap = static_cast<uint32_t>(stage_items(shared, sides.rhs, tile.first - tile.lhs_first,
                                                tile.count - tile.lhs_count) -
                                    lhs);
        shared += PACK_BYTES;
        merged = reserve_items(shared, result + tile.first, tile.count);
    }
};

/* Finds this thread's split by bisection, and merges its items. For each, it calls emit(index in
 * the tile's result, key, whether it is from the right side, its index counted from `lhs`). */
template <class T, class Emit>
WG_DEVICE void merge_serially(const staged_sides<T> &keys, const merge_tile &tile,
                              uint32_t thread_items, Emit emit)
{
    const uint32_t first = min_of(thread_index() * thread_items, tile.count);
    const uint32_t end = min_of(first + thread_items, tile.count);
    const uint32_t rhs_end = keys.gap + tile.count - tile.lhs_count;
    uint32_t left = first - min_of(first, tile.count - tile.lhs_count);
    for (uint32_t high = min_of(first, tile.lhs_count); left < high;) {
        const uint32_t middle = (left + high) / 2;
        if (keys.lhs[keys.gap + first - 1 - middle] < keys.lhs[middle])
            high = middle;
        else
            left = middle + 1;
    }

    uint32_t right = keys.gap + first - left;
    T left_key = keys.lhs[left];
    T right_key = keys.lhs[right];
    for (uint32_t i = first; i < end; ++i) {
        const bool takes_right =
            (right < rhs_end) & ((left >= tile.lhs_count) | (right_key < left_key));
        const uint32_t taken = takes_right ? right : left;
        const T next_key = keys.lhs[taken + 1];
        emit(i, takes_right ? right_key : left_key, takes_right, taken);
        left += !takes_right;
        right += takes_right;
        left_key = takes_right ? left_key : next_key;
        right_key = takes_right ? next_key : right_key;
    }
}

template <class T, class Value>
WG_KERNEL(MAX_BLOCK_THREADS)
merge_tiles(merge_params<T, Value> params)
{
    const merge_tile tile = locate_tile(params);
    if constexpr (sizeof(T) == 1 && !HAS_VALUES<Value>)
        if (params.splits && fill_if_constant(params.keys, tile, params.result))
            return;

    char *shared = block_shared<char>() + PACK_BYTES;
    const staged_sides<T> keys(shared, params.keys, tile, params.result);
    if constexpr (HAS_VALUES<Value>) {
        const staged_sides<Value> values(shared, params.values, tile, params.result_values);
        wait_for_copies();
        block_sync();
        merge_serially(
            keys, tile, params.thread_items, [&](uint32_t i, T key, bool is_right, uint32_t from) {
                keys.merged[i] = key;
                values.merged[i] = values.lhs[from + (is_right ? values.gap - keys.gap : 0)];
            });
        block_sync();
        unstage_items(params.result_values + tile.first, values.merged, tile.count);
    } else {
        wait_for_copies();
        block_sync();
        merge_serially(
            keys, tile, params.thread_items,
            [&](uint32_t i, T key, bool /*is_right*/, uint32_t /*from*/) { keys.merged[i] = key; });
        block_sync();
    }
    unstage_items(params.result + tile.first, keys.merged, tile.count);
}

/* For values of any width, which are staged as bytes. One kernel thus serves the widths that are
 * too rare to have their own. */
template <class T>
WG_KERNEL(MAX_BLOCK_THREADS)
merge_tiles_of_bytes(merge_params<T, uint8_t> params, uint32_t value_bytes)
{
    const merge_tile tile = locate_tile(params);
    const merge_tile in_bytes = {tile.first * value_bytes, tile.lhs_first * value_bytes,
                                 tile.count * value_bytes, tile.lhs_count * value_bytes};
    char *shared = block_shared<char>() + PACK_BYTES;
    const staged_sides<T> keys(shared, params.keys, tile, params.result);
    const staged_sides<uint8_t> values(shared, params.values, in_bytes, params.result_values);
    wait_for_copies();
    block_sync();
    const uint32_t further_gap = values.gap / value_bytes - keys.gap;
    merge_serially(keys, tile, params.thread_items,
                   [&](uint32_t i, T key, bool is_right, uint32_t from) {
                       keys.merged[i] = key;
                       from += is_right ? further_gap : 0;
                       with_item_bits(value_bytes, [&](auto zero) {
                           using Value = decltype(zero);
                           reinterpret_cast<Value *>(values.merged)[i] =
                               reinterpret_cast<const Value *>(values.lhs)[from];
                       });
                   });
    block_sync();
    unstage_items(params.result_values + in_bytes.first, values.merged, in_bytes.count);
    unstage_items(params.result + tile.first, keys.merged, tile.count);
}

} // namespace wg

#endif
