/* How a block of a compaction learns what precedes each of its tiles.
 *
 * Every tile publishes its own total, and nothing else. A block keeps the prefix of its previous
 * tile, and adds the totals of the tiles in between, which are about one for each block. So no tile
 * waits for another's prefix, and one round trip to the L2 is enough.
 *
 * An open sum mostly comes from the previous tile alone. If that has no mark, tiles are added in
 * groups of a wave's width: a group in a fixed tree, and the groups from left to right. Float sums
 * therefore do not depend on which block took which tile. */
#ifndef WG_COUNT_LOOK_BACK_CUH
#define WG_COUNT_LOOK_BACK_CUH

#include "common/look_back.cuh"

namespace wg
{

/* Of some consecutive items: how many are marked, and the sum of the values after the last mark. */
template <class Sum>
struct mark_total {
    uint64_t marked;
    Sum open;

    WG_DEVICE mark_total after(mark_total earlier) const
    {
        return {earlier.marked + marked, marked > 0 ? open : earlier.open + open};
    }
};

/* In the place of its flag, a status has this plus its tile's marks. So zeros are invalid. */
constexpr uint32_t UNMARKED = 1;

template <class Sum>
WG_DEVICE void publish_total(tile_status<Sum> &status, uint32_t marked, Sum open)
{
    status.publish(static_cast<status_flag>(UNMARKED + marked), open);
}

/* One wave has it, and asks for tiles in ascending order. Without HAS_SUMS, it only counts. */
template <class Sum, bool HAS_SUMS>
struct prefix_finder {
    /* The marks in the tiles before `counted_tile`. */
    uint32_t counted_tile = 0;
    uint64_t marked = 0;
    /* The first tile of a group, and the open sum before it, unless the group has a mark. */
    uint32_t summed_tile = 0;
    Sum open = 0;

    /* Waits for the totals up to the tile. Returns the last one's flag, and sets its open sum. */
    WG_DEVICE status_flag count_up_to(const tile_status<Sum> *totals, uint32_t tile, Sum &last_open)
    {
        constexpr uint32_t BATCH = 6;
        status_flag last = status_flag::invalid;
        WG_NO_UNROLL
        for (uint32_t first = counted_tile; first < tile; first += BATCH * wave_width()) {
            uint32_t sum;
            for (;; let_others_run()) {
                /* A place past the end counts as a tile without marks. */
                uint32_t flags[BATCH];
                WG_UNROLL
                for (uint32_t j = 0; j < BATCH; ++j) {
                    const uint32_t watched = first + j * wave_width() + lane_index();
                    flags[j] = watched < tile
                                   ? static_cast<uint32_t>(atomic_load(totals[watched].words) >> 32)
                                   : UNMARKED;
                }
                if constexpr (HAS_SUMS)
                    last = totals[tile - 1].read(last_open);
                bool is_missing = HAS_SUMS && last == status_flag::invalid;
                sum = 0;
                WG_UNROLL
                for (uint32_t j = 0; j < BATCH; ++j) {
                    is_missing |= flags[j] == 0;
                    sum += flags[j] - UNMARKED;
                }
                if (!wave_ballot(is_missing))
                    break;
            }
            marked += wave_total(sum);
        }
        counted_tile = tile;
        return last;
    }

    /* The open sum before the tile, from those of all tiles since the last mark. */
    WG_DEVICE Sum sum_up_to(const tile_status<Sum> *totals, uint32_t tile)
    {
        constexpr uint32_t BATCH = sizeof(Sum) <= 8 ? 3 : 2;
        note_path("compaction/a run over several tiles");
        Sum with_group = open;
        WG_NO_UNROLL
        for (uint32_t first = summed_tile; first < tile; first += BATCH * wave_width()) {
            uint32_t flags[BATCH];
            Sum sums[BATCH];
            for (;; let_others_run()) {
                bool is_missing = false;
                WG_UNROLL
                for (uint32_t j = 0; j < BATCH; ++j) {
                    const uint32_t watched =
                        min_of(first + j * wave_width() + lane_index(), tile - 1);
                    flags[j] = static_cast<uint32_t>(totals[watched].read(sums[j]));
                    is_missing |= flags[j] == 0;
                }
                if (!wave_ballot(is_missing))
                    break;
            }
            WG_UNROLL
            for (uint32_t j = 0; j < BATCH; ++j) {
                const uint32_t group = first + j * wave_width();
                const bool is_earlier = group + lane_index() < tile;
                const uint64_t has_marks = wave_ballot(is_earlier && flags[j] > UNMARKED);
                const Sum sum =
                    wave_sum(is_earlier && has_marks >> lane_index() <= 1 ? sums[j] : Sum{0});
                with_group = has_marks ? sum : with_group + sum;
                open = group + wave_width() <= tile ? with_group : open;
            }
        }
        summed_tile = tile - tile % wave_width();
        return with_group;
    }

    WG_DEVICE mark_total<Sum> prefix_of(const tile_status<Sum> *totals, uint32_t tile)
    {
        Sum before = 0;
        const uint32_t last = static_cast<uint32_t>(count_up_to(totals, tile, before));
        if constexpr (HAS_SUMS) {
            if (wave_ballot(last == UNMARKED))
                before = sum_up_to(totals, tile);
            else if (tile > 0)
                summed_tile = tile - 1 - (tile - 1) % wave_width();
        }
        return {marked, before};
    }
};

} // namespace wg

#endif
