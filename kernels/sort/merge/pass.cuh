/* What the kernels of one pass over device memory are told. */
#ifndef WG_SORT_MERGE_PASS_CUH
#define WG_SORT_MERGE_PASS_CUH

#include "sort/merge/order.cuh"

namespace wg
{

/* Each run that is merged has a lane of the same wave. */
constexpr uint32_t MAX_WAYS = MIN_WAVE_WIDTH;

/* Sorted runs are merged in groups, and a group's result is cut into tiles. The last group and its
 * last run may be short. */
struct merge_shape {
    uint64_t count;
    uint64_t run_items; /* below 2^32 in a pass */
    uint32_t way_bits;  /* a group has 2^way_bits runs */
    uint32_t tiles;
    uint32_t group_tiles;
    uint32_t tile_items;
    uint32_t tolerance; /* a tile starts this near to a multiple of tile_items in its group */

    WG_DEVICE uint32_t ways() const
    {
        return 1U << way_bits;
    }

    /* Of a run of the tile's group. With ways(), that is the group's end. */
    WG_DEVICE uint64_t run_begin(uint32_t tile, uint32_t way) const
    {
        return min_of(((uint64_t{tile / group_tiles} << way_bits) + way) * run_items, count);
    }

    WG_DEVICE uint32_t run_length(uint32_t tile, uint32_t way) const
    {
        return static_cast<uint32_t>(min_of(count - run_begin(tile, way), run_items));
    }

    WG_DEVICE uint64_t wanted_rank(uint32_t tile) const
    {
        return uint64_t{tile % group_tiles} * tile_items;
    }

    WG_DEVICE bool ends_group(uint32_t tile) const
    {
        return tile + 1 == tiles || (tile + 1) % group_tiles == 0;
    }
};

template <class Item>
struct merge_pass {
    merge_shape shape;
    sort_arrays<void> from; /* only read */
    sort_arrays<void> to;
    uint32_t
        *cuts; /* for each tile and each run of its group, where the tile's piece starts in it */
    uint32_t key_bytes;
    uint32_t value_bytes;
    uint32_t thread_items;
    uint32_t room; /* the places of a buffer in shared memory */
    comparison<Item> precedes;
    item_mapping<Item> reading;
    item_mapping<Item> writing;
};

} // namespace wg

#endif
