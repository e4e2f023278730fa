/* Decoupled look-back: how the tiles of a single-pass scan learn their prefixes.
 *
 * Each tile publishes its aggregate, the sum of its own items, as soon as it has that. It then
 * reads its predecessors' statuses and adds their aggregates, back to the nearest one that has
 * published an inclusive prefix. Last, it publishes its own inclusive prefix.
 *
 * Merrill and Garland, "Single-pass Parallel Prefix Scan with Decoupled Look-back", NVIDIA,
 * 2016.
 *
 * Unlike there, sums are always added in the same order, however far a tile had to look back.
 * Float results therefore have the same bits on every run. */
#ifndef WG_LOOK_BACK_CUH
#define WG_LOOK_BACK_CUH

#include "common/sums.cuh"

namespace wg
{

enum class status_flag : uint32_t { invalid, aggregate, inclusive };

/* What a tile has published. Each 64-bit word holds the flag and 32 bits of the value, so a
 * reader never sees one without the other, and no fence is needed. A wider value takes several
 * words, and is valid only when their flags agree. */
template <class Sum>
struct tile_status {
    static constexpr uint32_t WORDS = sizeof(Sum) / 4;
    uint64_t words[WORDS];

    WG_DEVICE void publish(status_flag flag, Sum value)
    {
        const std::conditional_t<WORDS == 4, uint128_t, uint64_t> bits = bits_of(value);
        WG_UNROLL
        for (uint32_t i = 0; i < WORDS; ++i)
            atomic_store(&words[i], uint64_t{static_cast<uint32_t>(flag)} << 32 |
                                        static_cast<uint32_t>(bits >> 32 * i));
    }

    WG_DEVICE status_flag read(Sum &value) const
    {
        const uint64_t low = atomic_load(&words[0]);
        const uint64_t high = WORDS > 1 ? atomic_load(&words[min_of(WORDS - 1, 1)]) : low;
        const uint64_t bits = high << 32 | static_cast<uint32_t>(low);
        if constexpr (WORDS == 4) {
            const uint64_t third = atomic_load(&words[2]);
            const uint64_t fourth = atomic_load(&words[3]);
            value = bit_cast<Sum>(join_halves(fourth << 32 | static_cast<uint32_t>(third), bits));
            if (((low ^ third) | (low ^ fourth)) >> 32)
                return status_flag::invalid;
        } else {
            value = bit_cast<Sum>(static_cast<bits_t<Sum>>(bits));
        }
        return low >> 32 == high >> 32 ? static_cast<status_flag>(low >> 32) : status_flag::invalid;
    }
};

static WG_KERNEL(PLAIN_THREADS) clear_words(uint64_t *words, uint64_t count)
{
    allow_next_kernel();
    for (uint64_t i = grid_thread_index(); i < count; i += grid_threads())
        words[i] = 0;
}

/* The tile state of one launch. clear_words must set it to zeros first. */
template <class Sum>
struct tile_state {
    /* Blocks claim their tiles here, so a block waits only for ones that have started. */
    uint32_t *next_tile;
    tile_status<Sum> *tiles;
    tile_status<Sum> *groups;
};

/* Lane `nearest` holds an inclusive prefix, and the lanes below it hold the aggregates that
 * follow it. Adds them up in the order of the input. */
template <class Sum, class Op>
WG_DEVICE Sum fold_from(uint32_t nearest, Sum value, Op op)
{
    if (nearest > 0)
        note_path("look-back/past an aggregate");
    Sum folded = wave_shuffle(value, nearest);
    /* Every later tile waits for this, so several shuffles are under way at once. */
    constexpr uint32_t BATCH = sizeof(Sum) == 16 ? 4 : 8;
    WG_NO_UNROLL
    while (nearest > 0) {
        Sum batch[BATCH];
        WG_UNROLL
        for (uint32_t i = 0; i < BATCH; ++i)
            batch[i] = wave_shuffle(value, nearest - 1 - i);
        WG_UNROLL
        for (uint32_t i = 0; i < BATCH; ++i)
            folded = i < nearest ? op(folded, batch[i]) : folded;
        nearest -= min_of(nearest, BATCH);
    }
    return folded;
}

/* Returns the prefix of `tile`. One wave calls it, and lane i watches the tile i + 1 before this
 * one. It suits sums in which most tiles can publish an inclusive prefix without looking back.
 * The caller does the publishing. */
template <class Sum>
WG_DEVICE Sum look_back_one_level(const tile_status<Sum> *tiles, uint32_t tile)
{
    Sum value = 0;
    status_flag flag = lane_index() < tile ? status_flag::invalid : status_flag::inclusive;
    uint32_t nearest = wave_width();
    for (;; let_others_run()) {
        if (flag != status_flag::inclusive && lane_index() < nearest)
            flag = tiles[tile - 1 - lane_index()].read(value);
        const uint64_t prefixes = wave_ballot(flag == status_flag::inclusive);
        const uint64_t up_to_nearest = prefixes ^ (prefixes - 1);
        nearest = prefixes ? count_ones(up_to_nearest) - 1 : wave_width();
        if (!(wave_ballot(flag == status_flag::invalid) & up_to_nearest) && prefixes)
            break;
    }
    return fold_from(nearest, value, add{});
}

/* Publishes the tile's aggregate, and returns its prefix. One wave calls it.
 *
 * Tiles form groups of a wave's width. A tile adds the aggregates of the earlier tiles in its
 * group in a fixed tree, and looks back over whole groups for the rest. The last tile of a group
 * publishes the group's status. */
template <class Sum, class Op>
WG_DEVICE Sum look_back_two_levels(const tile_state<Sum> &state, uint32_t tile, Sum total,
                                   Sum identity, Op op)
{
    const uint32_t lane = lane_index();
    const uint32_t group = tile / wave_width();
    const uint32_t member = tile % wave_width();
    const bool closes_group = member == wave_width() - 1;
    if (lane == 0)
        state.tiles[tile].publish(status_flag::aggregate, total);

    /* Lane i watches the group's i-th tile, and the group i + 1 before this one. */
    Sum of_tile = identity;
    Sum of_group = identity;
    status_flag tile_flag = lane < member ? status_flag::invalid : status_flag::aggregate;
    status_flag group_flag = lane < group ? status_flag::invalid : status_flag::inclusive;
    for (;; let_others_run()) {
        if (group_flag == status_flag::invalid)
            group_flag = state.groups[group - 1 - lane].read(of_group);
        if (tile_flag == status_flag::invalid)
            tile_flag = state.tiles[tile - member + lane].read(of_tile);
        if (!wave_ballot(tile_flag == status_flag::invalid))
            break;
    }
    const Sum within_group = wave_reduce(of_tile, op);
    if (closes_group && lane == 0)
        state.groups[group].publish(status_flag::aggregate, op(within_group, total));

    uint32_t nearest;
    for (;; let_others_run()) {
        const uint64_t prefixes = wave_ballot(group_flag == status_flag::inclusive);
        const uint64_t up_to_nearest = prefixes ^ (prefixes - 1);
        nearest = count_ones(up_to_nearest) - 1;
        if (!(wave_ballot(group_flag == status_flag::invalid) & up_to_nearest) && prefixes)
            break;
        if (group_flag != status_flag::inclusive && lane < nearest)
            group_flag = state.groups[group - 1 - lane].read(of_group);
    }
    if (group > 0)
        note_path("look-back/earlier groups");
    const Sum before_group = fold_from(nearest, of_group, op);
    if (closes_group && lane == 0)
        state.groups[group].publish(status_flag::inclusive,
                                    op(before_group, op(within_group, total)));
    return op(before_group, within_group);
}

} // namespace wg

#endif
