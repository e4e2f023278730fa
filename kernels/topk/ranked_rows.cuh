/* Selects from short rows for any k. Each thread compares one key with all others of its row, and
 * stores it if its rank is below k. So the result is sorted, and the time does not depend on the
 * keys. The work is quadratic in a row's length, but the whole device shares even a few rows. */
#ifndef WG_TOPK_RANKED_ROWS_CUH
#define WG_TOPK_RANKED_ROWS_CUH

#include "common/ranks.cuh"
#include "topk/short_rows.cuh"

namespace wg
{

constexpr uint32_t MAX_RANKED_ROW_KEYS = 1024;

/* A row has teams.lanes threads, in one block or in several. Each of those blocks loads all of it.
 * The first blocks find the maxima of any very long rows, as in select_in_teams. */
template <class Bits>
WG_KERNEL(PLAIN_THREADS)
select_by_ranks(batched_params<Bits> params, group_plan<Bits> groups, team_plan teams)
{
    constexpr uint32_t BATCH = MAX_RANKED_ROW_KEYS / PLAIN_THREADS;
    constexpr Bits ALL_BITS = topk_encoding<Bits>::ALL_BITS;
    allow_next_kernel();
    if (block_index() < groups.blocks)
        return find_maxima(params, groups);

    const team_place place(params, groups, teams);
    const Bits *keys = params.keys.items + params.begin(place.row);
    const uint32_t length = place.is_own ? place.length : 0;
    const uint32_t loader = thread_index() & (teams.lanes - 1);
    code_t<Bits> *codes = block_shared<code_t<Bits>>() + (thread_index() - loader);
    Bits loaded[BATCH] = {};
    WG_UNROLL
    for (uint32_t j = 0; j < BATCH; ++j)
        if (const uint32_t i = loader + j * PLAIN_THREADS; i < length)
            loaded[j] = keys[i];
    /* Inverted, the best code has the lowest rank. */
    WG_UNROLL
    for (uint32_t j = 0; j < BATCH; ++j)
        if (const uint32_t i = loader + j * PLAIN_THREADS; i < teams.lanes)
            codes[i] = i < length ? params.encoding.encode(loaded[j]) ^ ALL_BITS : ALL_BITS;
    block_sync();

    if (place.member < length) {
        const uint32_t rank =
            count_preceding<Bits>(codes, place.member, 0, (length + RANK_PACK - 1) / RANK_PACK);
        if (rank < params.k)
            params.store(place.row, rank, params.encoding.decode(codes[place.member] ^ ALL_BITS),
                         place.member);
    }
    WG_NO_UNROLL
    for (uint32_t slot = length + place.member; place.is_own && slot < params.k;
         slot += teams.lanes)
        params.store(place.row, slot, 0, NO_INDEX);
}

/* The plan has no lanes if ranks would take too long. */
template <class Bits>
team_plan plan_ranks(const batched_params<Bits> &params, const batched_call &call)
{
    /* Rows that differ in length are seldom over twice the mean. */
    const uint64_t length = min_of(2 * uint64_t{params.mean_length} + 1, params.max_length);
    if (length > MAX_RANKED_ROW_KEYS)
        return {};
    const uint32_t lanes = 1U << log2_up(max_of(length, RANK_PACK));
    const uint64_t comparisons = params.keys.count * length / call.limits.multiprocessors;
    if ((length > call.policy.max_ranked_keys && comparisons > call.policy.max_rank_comparisons) ||
        uint64_t{params.rows} * lanes > INT32_MAX)
        return {};
    return {lanes, lanes, true};
}

template <class Bits>
void run_ranks(const batched_params<Bits> &params, const group_plan<Bits> &groups, team_plan teams,
               batched_call &call)
{
    call.note_path("batched top-k/ranks");
    call.launch(select_by_ranks<Bits>,
                {groups.blocks + teams.blocks_for(params.rows), PLAIN_THREADS,
                 max_of(teams.lanes, PLAIN_THREADS) * uint32_t{sizeof(code_t<Bits>)}},
                params, groups, teams);
}

} // namespace wg

#endif
