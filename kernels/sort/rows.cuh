/* How a tile is spread over a block's registers. A slot is an item's position in the tile. Each
 * wave holds a contiguous range of slots as rows, with one item for each lane in a row. CUB
 * calls this a warp-striped arrangement. */
#ifndef WG_SORT_ROWS_CUH
#define WG_SORT_ROWS_CUH

#include "common/sums.cuh"

namespace wg
{

/* A short tile skips its unused rows in groups of this many. A group has no branches inside, so
 * the compiler can overlap its rows' latencies. The tile is thus padded to whole groups, and
 * code must tolerate the padding. */
constexpr uint32_t GROUP_ROWS = 4;
constexpr uint32_t MAX_PADDING = GROUP_ROWS * 64;

template <uint32_t ITEMS>
struct tile_rows {
    uint32_t count;              /* of the tile */
    uint32_t first;              /* this lane's slot in row 0 */
    mutable uint32_t wave_count; /* the wave's items; mutable for optimization_barrier */

    WG_DEVICE explicit tile_rows(uint32_t tile_count) : count(tile_count)
    {
        const uint32_t needed = (count + block_threads() - 1) >> trailing_zeros(block_threads());
        const uint32_t capacity =
            min_of((needed + GROUP_ROWS - 1) / GROUP_ROWS * GROUP_ROWS, ITEMS) * wave_width();
        /* The shuffle tells the compiler that this is the same in all lanes, so that they skip
         * rows together. */
        const uint32_t wave_first = min_of(wave_shuffle(wave_index(), 0) * capacity, count);
        first = wave_first + lane_index();
        wave_count = min_of(count - wave_first, capacity);
    }

    WG_DEVICE uint32_t slot(uint32_t row) const
    {
        return first + row * wave_width();
    }

    WG_DEVICE bool has(uint32_t row) const
    {
        return static_cast<int32_t>(row * wave_width()) <
               static_cast<int32_t>(wave_count - lane_index());
    }

    /* Calls visit(first row, end row) for each group in use. All lanes of a wave make the same
     * calls. */
    template <class Visit>
    WG_DEVICE void for_groups(Visit visit) const
    {
        WG_UNROLL
        for (uint32_t row = 0; row < ITEMS; row += GROUP_ROWS) {
            optimization_barrier(wave_count);
            if (row * wave_width() < wave_count)
                visit(row, min_of(row + GROUP_ROWS, ITEMS));
        }
    }

    /* Calls visit(row) for each row of those groups, even if this lane has only padding there. */
    template <class Visit>
    WG_DEVICE void for_rows(Visit visit) const
    {
        for_groups([&](uint32_t begin, uint32_t end) {
            WG_UNROLL
            for (uint32_t row = begin; row < end; ++row)
                visit(row);
        });
    }

    /* Calls visit(row) only where this lane has an item. */
    template <class Visit>
    WG_DEVICE void for_items(Visit visit) const
    {
        for_rows([&](uint32_t row) {
            if (has(row))
                visit(row);
        });
    }

    /* Writes item_of(row) to each slot of the tile at `to`. It is called for the padding too. */
    template <class T, class Item>
    WG_DEVICE void store(T *to, Item item_of) const
    {
        to += first;
        for_groups([&](uint32_t begin, uint32_t end) {
            T items[GROUP_ROWS];
            WG_UNROLL
            for (uint32_t row = begin; row < end; ++row)
                items[row - begin] = item_of(row);
            WG_UNROLL
            for (uint32_t row = begin; row < end; ++row)
                if (has(row))
                    to[size_t{row} * wave_width()] = items[row - begin];
        });
    }
};

} // namespace wg

#endif
