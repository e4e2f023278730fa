/* Finds where each tile of a merge starts in each of its runs. The items before such a cut precede
 * all those after it. A team has a lane for each run, and narrows a window in it:
 *
 * 1. Each lane proposes the item that would be at the cut if all windows were alike.
 * 2. The pivot is the median of the proposals, weighted by the windows' lengths.
 * 3. Each lane bisects its window for the pivot, and keeps the side that has the cut.
 *
 * The search ends once the windows' starts or their ends are within the tolerance. Each round at
 * least halves the distance of one of the two, whatever the keys are. */
#ifndef WG_SORT_MERGE_CUTS_CUH
#define WG_SORT_MERGE_CUTS_CUH

#include "sort/merge/pass.cuh"

namespace wg
{

/* The first position from `low` to `high` that is not before the pivot. The probes lie at multiples
 * of powers of two, so that searches share their first cache misses. */
template <class IsBefore>
WG_DEVICE uint64_t bisect_window(uint64_t low, uint64_t high, IsBefore is_before)
{
    const uint32_t bits = bit_length(low ^ high);
    uint64_t found = low >> bits << bits;
    WG_NO_UNROLL
    for (uint64_t step = uint64_t{1} << bits >> 1; step > 0; step /= 2) {
        const uint64_t next = found + step;
        if (next <= low || (next <= high && is_before(next - 1)))
            found = next;
    }
    return found;
}

template <class Item>
struct proposal {
    Item item;
    uint64_t weight;
};

/* Of equal items, that of the earlier run is first. */
template <class Item>
WG_DEVICE bool is_before(comparison<Item> precedes, Item a, Item b, bool a_is_earlier)
{
    return a_is_earlier ? !precedes(b, a) : precedes(a, b);
}

template <class Item>
struct cut_team {
    proposal<Item> *proposals; /* in shared memory */
    uint32_t lanes;
    uint32_t member;

    /* The member with the weighted median, or `lanes` if all weights are 0. */
    WG_DEVICE uint32_t median(comparison<Item> precedes, proposal<Item> own, uint64_t total) const
    {
        proposals[member] = own;
        wave_sync();
        uint64_t before = 0;
        for (uint32_t i = 0; i < lanes; ++i)
            if (is_before(precedes, proposals[i].item, own.item, i < member))
                before += proposals[i].weight;
        const uint64_t votes = wave_ballot(before <= total / 2 && total / 2 < before + own.weight) &
                               team_mask_of(lanes, member);
        return votes ? (bit_length(votes) - 1) & (lanes - 1) : lanes;
    }

    WG_DEVICE uint64_t sum(uint64_t value) const
    {
        WG_NO_UNROLL
        for (uint32_t distance = 1; distance < lanes; distance *= 2)
            value += wave_shuffle(value, lane_index() ^ distance);
        return value;
    }
};

template <class Item, class Stored>
WG_DEVICE uint64_t find_cut(const merge_pass<Item> &pass, const Stored *items, uint32_t tile,
                            const cut_team<Item> &team)
{
    const merge_shape &shape = pass.shape;
    uint64_t low = shape.run_begin(tile, team.member);
    uint64_t high = shape.run_begin(tile, team.member + 1);
    /* How many items of all windows belong before the cut, and after it. */
    uint64_t below = shape.wanted_rank(tile);
    uint64_t above = shape.run_begin(tile, team.lanes) - shape.run_begin(tile, 0) - below;
    while (wave_ballot(min_of(below, above) > shape.tolerance)) {
        proposal<Item> own = {0, min_of(below, above) > shape.tolerance ? high - low : 0};
        uint64_t at = low;
        if (own.weight > 0) {
            note_path("merge sort/pivot proposed");
            /* Counted from the nearer end, a float is precise enough. */
            const float share = rough_divide(static_cast<float>(min_of(below, above)),
                                             static_cast<float>(below + above));
            const uint64_t inwards = static_cast<uint64_t>(share * static_cast<float>(own.weight));
            at = below < above ? low + inwards : high - 1 - inwards;
            own.item = items[at];
        }
        const uint32_t chosen = team.median(pass.precedes, own, below + above);
        if (own.weight > 0 && team.member != chosen) {
            const Item pivot = team.proposals[chosen].item;
            at = bisect_window(low, high, [&](uint64_t i) {
                return is_before<Item>(pass.precedes, items[i], pivot, team.member < chosen);
            });
        }
        const uint64_t taken = team.sum(at - low);
        wave_sync();
        if (chosen == team.lanes)
            continue;
        if (taken < below) {
            low = at + (team.member == chosen);
            below -= taken + 1;
        } else {
            high = at;
            above = taken - below;
        }
    }
    return below <= shape.tolerance ? low : high;
}

template <class Item>
WG_KERNEL(PLAIN_THREADS)
find_cuts(merge_pass<Item> pass)
{
    allow_next_kernel();
    const uint32_t member = thread_index() & (pass.shape.ways() - 1);
    const cut_team<Item> team = {block_shared<proposal<Item>>() + (thread_index() - member),
                                 pass.shape.ways(), member};
    const uint64_t tile = grid_thread_index() >> pass.shape.way_bits;
    const bool has_tile = tile < pass.shape.tiles;
    wait_for_previous_kernel();
    with_stored_type<Item>(pass.key_bytes, [&](auto zero) {
        const uint64_t cut = find_cut(pass, static_cast<const decltype(zero) *>(pass.from.keys),
                                      has_tile ? static_cast<uint32_t>(tile) : 0, team);
        if (has_tile)
            pass.cuts[grid_thread_index()] = cut;
    });
}

} // namespace wg

#endif
