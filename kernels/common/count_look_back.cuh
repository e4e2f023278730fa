/* Decoupled look-back (look_back.cuh) for counts, whose order of addition does not matter.
 *
 * Tiles form groups of a wave's width. A tile stores its count, and also adds it to its group's
 * word with an atomic, so no tile has to pass on another's. Its prefix is the counts of the earlier
 * tiles in its group, and the words of earlier groups back to one that holds an inclusive prefix.
 *
 * Hundreds of tiles wait for the same few words, and all their reads queue at one place in the L2.
 * So a status is one word, and only incomplete ones are read again. */
#ifndef WG_COUNT_LOOK_BACK_CUH
#define WG_COUNT_LOOK_BACK_CUH

#include "common/sums.cuh"

namespace wg
{

/* All zeros before the launch. */
struct count_state {
    /* Blocks claim their tiles here, so a block waits only for ones that have started. */
    uint32_t *next_tile;
    uint64_t *tiles;
    uint64_t *groups;
};

/* Publishes the tile's count, and returns its prefix. One wave calls it. */
WG_DEVICE uint64_t look_back_counts(const count_state &state, uint32_t tile, uint32_t count)
{
    /* Above a word's count is the number of tiles that it includes, or this flag. */
    constexpr uint64_t ONE_TILE = uint64_t{1} << 56;
    constexpr uint64_t INCLUSIVE = uint64_t{1} << 63;
    const uint64_t whole_group = wave_width() * ONE_TILE;
    const uint32_t lane = lane_index();
    const uint32_t group = tile / wave_width();
    const uint32_t member = tile % wave_width();
    if (lane == 0) {
        atomic_add(&state.groups[group], ONE_TILE + count);
        atomic_store(&state.tiles[tile], ONE_TILE + count);
    }

    /* Lane i watches the group's i-th tile, and the group i + 1 before this one. */
    uint64_t of_tile = lane < member ? 0 : ONE_TILE;
    uint64_t of_group = lane < group ? 0 : INCLUSIVE;
    bool is_needed = true;
    for (;; let_others_run()) {
        if (is_needed && of_group < whole_group)
            of_group = atomic_load(&state.groups[group - 1 - lane]);
        if (of_tile == 0)
            of_tile = atomic_load(&state.tiles[tile - member + lane]);
        const uint64_t prefixes = wave_ballot(of_group >= INCLUSIVE);
        is_needed = (prefixes ^ (prefixes - 1)) >> lane & 1;
        /* Without a prefix in sight, the farthest group is the next to get one. */
        if (!prefixes && lane == wave_width() - 1)
            of_group = 0;
        if (!wave_ballot(of_tile == 0 || (is_needed && of_group < whole_group)))
            break;
    }
    const uint64_t prefix = wave_sum(of_tile % ONE_TILE + (is_needed ? of_group % ONE_TILE : 0));
    /* This tile has seen that all additions to the group before have arrived. */
    if (member == 0 && group > 0 && lane == 0) {
        note_path("look-back/earlier groups");
        atomic_store(&state.groups[group - 1], INCLUSIVE + prefix);
    }
    return prefix;
}

} // namespace wg

#endif
