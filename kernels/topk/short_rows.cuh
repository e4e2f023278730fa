/* A team of lanes selects from a short row, for a small k. Each lane sorts eight keys. In each of k
 * rounds the team takes the best of its lanes' first keys, so the result is sorted, and the time
 * does not depend on the keys. */
#ifndef WG_TOPK_SHORT_ROWS_CUH
#define WG_TOPK_SHORT_ROWS_CUH

#include "topk/group_maxima.cuh"
#include "topk/tagged_code.cuh"

namespace wg
{

constexpr uint32_t LANE_KEYS = 8;

/* A team needs a code and its tag in one integer. */
template <class Bits>
constexpr bool HAS_TEAMS = sizeof(Bits) < 16;

struct team_plan {
    uint32_t lanes;      /* at least k, as each lane keeps one result */
    uint32_t max_length; /* a longer row is left to a block */
};

/* Batcher's odd-even merge sort, with the largest first. */
template <class T>
WG_DEVICE void sort_lane(T (&items)[LANE_KEYS])
{
    const auto order = [&](uint32_t first, uint32_t second) {
        put_larger_first(items[first], items[second]);
    };
    sort_four(items);
    sort_four(items + 4);
    WG_UNROLL
    for (uint32_t i = 0; i < 4; ++i)
        order(i, i + 4);
    order(2, 4);
    order(3, 5);
    WG_UNROLL
    for (uint32_t i = 1; i < 7; i += 2)
        order(i, i + 1);
}

template <class Bits>
struct short_row {
    const Bits *keys;
    uint32_t length;
    topk_encoding<Bits> encoding;
    uint32_t lanes;
    uint32_t member;

    /* Loads the row's keys from `first` on into the lanes' items from FROM on. */
    template <uint32_t FROM>
    WG_DEVICE void load(tagged_t<Bits> (&items)[LANE_KEYS], uint32_t first) const
    {
        using lane_pack = pack<Bits, LANE_KEYS>;
        if (FROM == 0 && length >= lanes * LANE_KEYS && is_aligned_for<lane_pack>(keys)) {
            const lane_pack own = reinterpret_cast<const lane_pack *>(keys)[member];
            WG_UNROLL
            for (uint32_t j = 0; j < LANE_KEYS; ++j)
                items[j] =
                    tagged_code<Bits>::of(encoding.encode(own.at[j]), member * LANE_KEYS + j);
            return;
        }
        Bits own[LANE_KEYS] = {};
        if (length > 0) {
            WG_UNROLL
            for (uint32_t j = FROM; j < LANE_KEYS; ++j)
                own[j] = keys[min_of(first + (j - FROM) * lanes + member, length - 1)];
        }
        WG_UNROLL
        for (uint32_t j = FROM; j < LANE_KEYS; ++j) {
            const uint32_t index = first + (j - FROM) * lanes + member;
            const tagged_t<Bits> item = tagged_code<Bits>::of(encoding.encode(own[j]), index);
            items[j] = index < length ? item : 0;
        }
    }

    /* Gives the team's best item to its first lane, and so on for k lanes. The others get 0. */
    WG_DEVICE tagged_t<Bits> own_result(tagged_t<Bits> (&items)[LANE_KEYS], uint32_t k) const
    {
        sort_lane(items);
        /* The lane's other items wait in shared memory, which an index can address. */
        tagged_t<Bits> *waiting = block_shared<tagged_t<Bits>>() + thread_index();
        WG_UNROLL
        for (uint32_t j = 0; j < LANE_KEYS; ++j)
            waiting[j * PLAIN_THREADS] = j + 1 < LANE_KEYS ? items[j + 1] : 0;
        tagged_t<Bits> offered = items[0];
        tagged_t<Bits> result = 0;
        WG_NO_UNROLL
        for (uint32_t round = 0; round < k; ++round) {
            const tagged_t<Bits> best = largest_in_team(offered, lanes);
            result = round == member ? best : result;
            /* No two keys have the same tag. */
            if (static_cast<uint32_t>(best) == static_cast<uint32_t>(offered) &&
                static_cast<uint32_t>(best) != 0) {
                offered = *waiting;
                waiting += PLAIN_THREADS;
            }
        }
        return result;
    }
};

/* The first blocks find the maxima of any very long rows, which saves a launch. */
template <class Bits>
WG_KERNEL(PLAIN_THREADS)
select_in_teams(batched_params<Bits> params, group_plan<Bits> groups, team_plan teams)
{
    allow_next_kernel();
    if (block_index() < groups.blocks)
        return find_maxima(params, groups);

    const uint64_t team =
        (uint64_t{block_index() - groups.blocks} * PLAIN_THREADS + thread_index()) >>
        highest_bit(teams.lanes);
    const auto own_row = static_cast<uint32_t>(min_of(team, params.rows - 1));
    const uint32_t member = thread_index() & (teams.lanes - 1);
    const uint32_t length = params.length(own_row);
    const bool is_own = team < params.rows && length <= teams.max_length;
    const short_row<Bits> row = {params.keys.items + params.begin(own_row), is_own ? length : 0,
                                 params.encoding, teams.lanes, member};

    /* The results so far compete with the next keys of a row that does not fit the lanes. */
    tagged_t<Bits> items[LANE_KEYS];
    row.template load<0>(items, 0);
    WG_NO_UNROLL
    for (uint32_t next = LANE_KEYS * teams.lanes;; next += (LANE_KEYS - 1) * teams.lanes) {
        items[0] = row.own_result(items, static_cast<uint32_t>(params.k));
        if (!wave_ballot(next < row.length))
            break;
        note_path("batched top-k/teams, several turns");
        row.template load<1>(items, next);
    }
    if (!is_own || member >= params.k)
        return;
    if (items[0] != 0)
        params.store(own_row, member, params.encoding.decode(tagged_code<Bits>::code_of(items[0])),
                     tagged_code<Bits>::tag_of(items[0]));
    else
        params.store(own_row, member, 0, NO_INDEX);
}

/* The plan has no lanes if teams should not run. */
template <class Bits>
team_plan plan_teams(const batched_params<Bits> &params, const batched_call &call)
{
    constexpr uint32_t MAX_LANE_KEYS = 4 * LANE_KEYS;
    if (params.k > call.limits.wave_width || params.mean_length > call.policy.max_team_keys)
        return {};
    const uint64_t wanted = max_of(divide_up(params.mean_length, LANE_KEYS), params.k);
    const uint32_t lanes = min_of(1U << log2_up(wanted), call.limits.wave_width);
    return {lanes, lanes * MAX_LANE_KEYS};
}

template <class Bits>
void run_teams(const batched_params<Bits> &params, const group_plan<Bits> &groups, team_plan teams,
               batched_call &call)
{
    const auto blocks =
        static_cast<uint32_t>(divide_up(uint64_t{params.rows} * teams.lanes, PLAIN_THREADS));
    call.note_path("batched top-k/teams");
    call.launch(select_in_teams<Bits>,
                {groups.blocks + blocks, PLAIN_THREADS,
                 PLAIN_THREADS * LANE_KEYS * uint32_t{sizeof(tagged_t<Bits>)}},
                params, groups, teams);
}

} // namespace wg

#endif
