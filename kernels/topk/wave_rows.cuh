/* A wave selects from a short row, for any k. The row's codes stay in its lanes' registers. It
 * finds the k-th best code one bit at a time, by counting the codes that reach a threshold. That
 * takes no shared memory and no barrier, and at most one step for each bit. The result is not
 * sorted. */
#ifndef WG_TOPK_WAVE_ROWS_CUH
#define WG_TOPK_WAVE_ROWS_CUH

#include "topk/short_rows.cuh"

namespace wg
{

template <class Bits>
constexpr uint32_t MAX_WAVE_LANE_KEYS = 128 / sizeof(code_t<Bits>);

/* A lane holds KEYS codes. Those past the row's end are 0, which reaches no threshold. */
template <class Bits, uint32_t KEYS>
struct wave_row {
    using Code = code_t<Bits>;

    Code codes[KEYS];

    WG_DEVICE uint32_t count_above(Code limit) const
    {
        uint32_t count = 0;
        WG_UNROLL
        for (const Code code : codes)
            count += code > limit;
        return wave_total(count);
    }

    /* The k best codes are those above this floor, and as many at it as are still missing. */
    WG_DEVICE Code find_floor(uint32_t k) const
    {
        Code floor = 0;
        WG_NO_UNROLL
        for (Code bit = SIGN_BIT<Bits>; bit > 0; bit /= 2) {
            const Code limit = floor + bit - 1;
            const uint32_t count = count_above(limit);
            if (count == k)
                return limit;
            floor += count > k ? bit : 0;
        }
        return floor;
    }

    WG_DEVICE void select(const batched_params<Bits> &params, uint32_t row, uint32_t length)
    {
        const Bits *keys = params.keys.items + params.begin(row) + lane_index();
        const auto is_key = [&](uint32_t j) { return j * wave_width() + lane_index() < length; };
        WG_UNROLL
        for (uint32_t j = 0; j < KEYS; ++j)
            codes[j] = is_key(j) ? keys[j * wave_width()] : 0;
        WG_UNROLL
        for (uint32_t j = 0; j < KEYS; ++j)
            codes[j] = is_key(j) ? params.encoding.encode(static_cast<Bits>(codes[j])) : 0;
        const auto k = static_cast<uint32_t>(min_of(params.k, length));
        const Code floor = k < length ? find_floor(k) : 0;

        Bits *result = params.result + row * params.k;
        uint32_t *result_indices = params.result_indices + row * params.k;
        uint32_t stored = 0;
        /* Codes past the end may be at the floor too, but the row's own ties come first. */
        WG_NO_UNROLL
        for (uint32_t takes_ties = 0; takes_ties < 2 && stored < k; ++takes_ties) {
            WG_UNROLL
            for (uint32_t j = 0; j < KEYS; ++j) {
                const bool is_taken = takes_ties ? codes[j] == floor : codes[j] > floor;
                const uint64_t taken = wave_ballot(is_taken);
                const uint32_t slot = stored + rank_in(taken);
                if (is_taken && slot < k) {
                    result[slot] = params.encoding.decode(codes[j]);
                    result_indices[slot] = j * wave_width() + lane_index();
                }
                stored += count_ones(taken);
            }
        }
        WG_NO_UNROLL
        for (uint32_t slot = k + lane_index(); slot < params.k; slot += wave_width())
            params.store(row, slot, 0, NO_INDEX);
    }
};

/* The first blocks find the maxima of any very long rows, as in select_in_teams. */
template <class Bits>
WG_KERNEL(PLAIN_THREADS)
select_in_waves(batched_params<Bits> params, group_plan<Bits> groups, team_plan teams)
{
    constexpr uint32_t MOST = MAX_WAVE_LANE_KEYS<Bits>;
    allow_next_kernel();
    if (block_index() < groups.blocks)
        return find_maxima(params, groups);
    /* Neighbouring rows go to different blocks, so that few rows use many multiprocessors. */
    const uint32_t row = wave_shuffle(wave_index(), 0) * (grid_blocks() - groups.blocks) +
                         (block_index() - groups.blocks);
    if (row >= params.rows)
        return;
    const uint32_t length = params.length(row);
    if (length <= MOST / 4 * wave_width())
        wave_row<Bits, MOST / 4>().select(params, row, length);
    else if (length <= MOST / 2 * wave_width())
        wave_row<Bits, MOST / 2>().select(params, row, length);
    else if (length <= teams.max_length)
        wave_row<Bits, MOST>().select(params, row, length);
}

/* The plan has no lanes if waves should not run. */
template <class Bits>
team_plan plan_waves(const batched_params<Bits> &params, const batched_call &call)
{
    const uint32_t max_length = MAX_WAVE_LANE_KEYS<Bits> * call.limits.wave_width;
    /* Rows that differ in length are seldom over twice the mean. */
    const uint64_t length = min_of(2 * uint64_t{params.mean_length}, params.max_length);
    if (length > min_of(call.policy.max_wave_keys, max_length) || params.k >= length)
        return {};
    return {call.limits.wave_width, max_length, true};
}

template <class Bits>
void run_waves(const batched_params<Bits> &params, const group_plan<Bits> &groups, team_plan teams,
               batched_call &call)
{
    const uint32_t blocks =
        max_of(teams.blocks_for(params.rows), min_of(params.rows, call.limits.multiprocessors));
    call.note_path("batched top-k/waves");
    call.launch(select_in_waves<Bits>, {groups.blocks + blocks, PLAIN_THREADS}, params, groups,
                teams);
}

} // namespace wg

#endif
