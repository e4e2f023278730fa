/* Finds where each tile of a merge starts in each of its runs. The items before such a cut precede
 * all those after it. A team of threads narrows a window in each run:
 *
 * 1. Each run proposes the item that would be at the cut if all windows were alike.
 * 2. The pivot is the median of the proposals, weighted by the windows' lengths.
 * 3. Each window is searched for the items that tie with the pivot. If the cut is among those, the
 *    earlier runs' go first. Else each window keeps the side that has the cut.
 *
 * That ends once the windows' starts or their ends are within the tolerance. Such a round halves
 * the distance of one of the two, whatever the keys are. If it gains little more, the windows are
 * not alike, and the next round guesses that they do not overlap.
 *
 * If cuts are few, each run has several lanes, which shorten the search. A block is one team, or
 * one wave of teams. */
#ifndef WG_SORT_MERGE_CUTS_CUH
#define WG_SORT_MERGE_CUTS_CUH

#include "sort/merge/pass.cuh"

namespace wg
{

/* What a run tells its team in a round. */
template <class Item>
struct run_report {
    Item proposal;
    uint32_t weight;
    uint32_t smaller; /* the items of its window that precede the pivot */
    uint32_t tied;
    Item pivot; /* only in the first report */
};

template <class Item>
struct cut_team {
    run_report<Item> *reports; /* in shared memory */
    uint32_t ways;
    uint32_t lane_bits; /* a run has 2^lane_bits lanes */

    WG_DEVICE uint32_t way() const
    {
        return thread_index() >> lane_bits & (ways - 1);
    }

    /* Among the lanes of its run. */
    WG_DEVICE uint32_t member() const
    {
        return thread_index() & ((1U << lane_bits) - 1);
    }

    /* The sum of term(i) over all runs. The lanes of each run share the work. */
    template <class Term>
    WG_DEVICE uint64_t sum(Term term) const
    {
        uint64_t total = 0;
        WG_NO_UNROLL
        for (uint32_t i = member(); i < ways; i += 2U << lane_bits) {
            const uint32_t next = i + (1U << lane_bits);
            total += uint64_t{term(i)} + (next < ways ? term(next) : 0);
        }
        WG_NO_UNROLL
        for (uint32_t distance = 1U << lane_bits >> 1; distance > 0; distance /= 2)
            total += wave_shuffle(total, lane_index() ^ distance);
        return total;
    }

    /* The weight of the proposals before this run's. Of equal ones, the earlier run's is first. */
    WG_DEVICE uint64_t weight_before(comparison<Item> precedes) const
    {
        const Item own = reports[way()].proposal;
        return sum([&](uint32_t i) {
            const Item other = reports[i].proposal;
            const uint32_t weight = reports[i].weight;
            const bool is_earlier = i < way();
            return precedes(is_earlier ? own : other, is_earlier ? other : own) != is_earlier
                       ? weight
                       : 0;
        });
    }

    /* The first position for which is_before is false, of `length` from `low` on. All lanes of the
     * wave must make the call. The probes lie at multiples of powers of two, so that searches share
     * their first cache misses. */
    template <class IsBefore>
    WG_DEVICE uint32_t search(uint32_t low, uint32_t length, IsBefore is_before) const
    {
        const uint32_t own = member();
        const uint64_t lanes_of_run = team_mask_of(1U << lane_bits, own);
        const uint32_t coarse_bits = max_of(lane_bits, 1) - 1;
        while (wave_ballot(length > 0)) {
            const uint32_t step = 1U << highest_bit(length >> coarse_bits | 1);
            const uint32_t nearest = ~low & (step - 1);
            const uint32_t distance = nearest + own * step;
            const uint32_t passed = count_ones(
                wave_ballot(distance < length && is_before(low + distance)) & lanes_of_run);
            const uint32_t failed = nearest + passed * step;
            const uint32_t advance = passed > 0 ? failed - step + 1 : 0;
            length = (passed >> lane_bits ? length : min_of(length, failed)) - advance;
            low += advance;
        }
        return low;
    }
};

/* A part of a run, which holds the cut. */
struct cut_window {
    uint32_t low;
    uint32_t high;
    /* How many items of all runs' windows belong before the cut, and after it. */
    uint64_t below;
    uint64_t above;

    WG_DEVICE uint64_t distance() const
    {
        return min_of(below, above);
    }

    /* Counted from the nearer end, a float is precise enough. */
    WG_DEVICE uint32_t proportional_position() const
    {
        const float share =
            rough_divide(static_cast<float>(distance()), static_cast<float>(below + above));
        const uint32_t inwards = static_cast<uint32_t>(share * static_cast<float>(high - low));
        return below < above ? low + inwards : high - 1 - inwards;
    }
};

/* A round. A team that has finished takes part with windows that have no length. */
template <class Item, class Stored>
WG_DEVICE void narrow(cut_window &window, const Stored *items, comparison<Item> precedes,
                      const cut_team<Item> &team, bool guesses_no_overlap)
{
    run_report<Item> &own = team.reports[team.way()];
    const uint32_t length = window.high - window.low;
    uint32_t proposed = length > 0 ? window.proportional_position() : window.low;
    if (team.member() == 0) {
        own.proposal = length > 0 ? items[proposed] : 0;
        own.weight = length;
    }
    block_sync();

    const uint64_t wanted = guesses_no_overlap ? window.below : (window.below + window.above) / 2;
    const uint64_t inside = wanted - team.weight_before(precedes);
    const bool has_pivot = inside < length;
    if (has_pivot && guesses_no_overlap)
        proposed = window.low + static_cast<uint32_t>(inside);
    if (has_pivot && team.member() == 0)
        team.reports[0].pivot = guesses_no_overlap ? items[proposed] : own.proposal;
    block_sync();

    const Item pivot = length > 0 ? team.reports[0].pivot : 0;
    const auto is_smaller = [&](uint32_t i) { return precedes(items[i], pivot); };
    const auto ties = [&](uint32_t i) { return !precedes(pivot, items[i]); };
    const uint32_t begin = team.search(window.low, length, is_smaller);
    uint32_t end = has_pivot ? proposed + 1 : begin;
    end = team.search(end, end < window.high && ties(end) ? window.high - end : 0, ties);
    if (team.member() == 0) {
        own.smaller = begin - window.low;
        own.tied = end - begin;
    }
    block_sync();

    const uint64_t smaller = team.sum([&](uint32_t i) { return team.reports[i].smaller; });
    const uint64_t tied = team.sum([&](uint32_t i) { return team.reports[i].tied; });
    const bool is_among_ties = tied > 0 && window.below - smaller <= tied;
    uint64_t earlier = 0;
    if (wave_ballot(is_among_ties))
        earlier = team.sum([&](uint32_t i) { return i < team.way() ? team.reports[i].tied : 0; });
    if (is_among_ties) {
        note_path("merge sort/cut among ties");
        const uint64_t taken = max_of(window.below - smaller, earlier) - earlier;
        const uint32_t cut = begin + static_cast<uint32_t>(min_of(taken, end - begin));
        window = {cut, cut, 0, 0};
    } else if (smaller > window.below) {
        window = {window.low, begin, window.below, smaller - window.below};
    } else {
        window = {end, window.high, window.below - smaller - tied, window.above};
    }
}

template <class Item, class Stored>
WG_DEVICE uint32_t find_cut(const merge_pass<Item> &pass, const Stored *all_items, uint32_t tile,
                            const cut_team<Item> &team)
{
    constexpr uint32_t EXPECTED_GAIN = 16;
    const merge_shape &shape = pass.shape;
    const Stored *items = all_items + shape.run_begin(tile, team.way());
    const uint64_t group_items = shape.run_begin(tile, team.ways) - shape.run_begin(tile, 0);
    cut_window window = {0, shape.run_length(tile, team.way()), shape.wanted_rank(tile),
                         group_items - shape.wanted_rank(tile)};
    wait_for_previous_kernel();
    for (bool guesses_no_overlap = false;;) {
        const uint64_t distance = window.distance();
        if (distance <= shape.tolerance) {
            const uint32_t cut = window.below <= shape.tolerance ? window.low : window.high;
            window = {cut, cut, 0, 0};
        }
        if (!wave_ballot(distance > shape.tolerance))
            return window.low;
        if (distance > shape.tolerance)
            note_path(guesses_no_overlap ? "merge sort/pivot as if without overlap"
                                         : "merge sort/median pivot");
        narrow(window, items, pass.precedes, team, guesses_no_overlap);
        guesses_no_overlap = !guesses_no_overlap && window.distance() * EXPECTED_GAIN > distance;
    }
}

template <class Item>
WG_KERNEL(MAX_BLOCK_THREADS)
find_cuts(merge_pass<Item> pass, uint32_t lane_bits)
{
    allow_next_kernel();
    const uint32_t way_bits = pass.shape.way_bits;
    const cut_team<Item> team = {block_shared<run_report<Item>>() +
                                     (thread_index() >> lane_bits >> way_bits << way_bits),
                                 pass.shape.ways(), lane_bits};
    const uint64_t piece = grid_thread_index() >> lane_bits;
    const bool has_tile = piece >> way_bits < pass.shape.tiles;
    with_stored_type<Item>(pass.key_bytes, [&](auto zero) {
        const uint32_t cut =
            find_cut(pass, static_cast<const decltype(zero) *>(pass.from.keys),
                     has_tile ? static_cast<uint32_t>(piece >> way_bits) : 0, team);
        if (has_tile && team.member() == 0)
            pass.cuts[piece] = cut;
    });
}

} // namespace wg

#endif
