/* The native batched top-k: the best k keys of each row. The host plans by the mean length of the
 * rows, and the device then treats each row by its own.
 *
 * - A short row with a small k goes to a team of lanes (short_rows.cuh), unless its keys have
 *   128 bits.
 * - Any other row goes to a block (long_rows.cuh, block_select.cuh), which keeps a short one in its
 *   registers (register_select.cuh).
 * - For long rows, the whole device first finds the maximum of each small group of keys
 *   (group_maxima.cuh). The block then reads only those, and the best k groups.
 * - If a large k would leave a few long rows to a few blocks, the whole device
 *   runs a radix select (row_passes.cuh).
 *
 * Selecting by the maxima of groups is the idea of Gaihre and others, "Dr. Top-k: Delegate-Centric
 * Top-k on GPUs", SC 2021. */
#include <warpgauge/topk.h>

#include "topk/long_rows.cuh"
#include "topk/row_passes.cuh"

namespace wg
{
namespace
{

/* How many blocks share each row in passes, or 1 if passes should not run. */
template <class Bits>
uint32_t pass_parts(const batched_params<Bits> &params, const batched_call &call)
{
    const wg_batched_topk_policy &policy = call.policy;
    const uint32_t blocks = policy.blocks_per_multiprocessor * call.limits.multiprocessors;
    return params.mean_length <= policy.max_unshared_keys
               ? 1
               : max_of(min_of(params.mean_length / policy.min_part_keys, blocks / params.rows), 1);
}

/* Returns whether the results are sorted. */
template <class Bits>
bool select(const batched_params<Bits> &params, bool sorted, batched_call &call)
{
    const wg_batched_topk_policy &policy = call.policy;
    const bool has_list = params.k <= max_listed_k<Bits>(call);
    const bool are_rows_long =
        params.mean_length >= (has_many_rows(params, call) ? policy.many_min_grouped_keys
                                                           : policy.min_grouped_keys) &&
        params.mean_length / PACK_ITEMS<Bits> >= params.k * policy.min_part_multiple;
    const bool prefers_passes = are_rows_long && params.k >= policy.min_pass_k &&
                                params.keys.count * sizeof(Bits) <= policy.max_pass_bytes;
    if (const uint32_t parts = pass_parts(params, call);
        parts > 1 && (!has_list || prefers_passes)) {
        run_row_passes(params, parts, call);
        return false;
    }

    team_plan teams = {};
    group_plan<Bits> groups = {};
    groups.min_length = UINT64_MAX;
    if (has_list) {
        if constexpr (HAS_TEAMS<Bits>)
            if (!prefers_registers_to_teams(params, sorted, call))
                teams = plan_teams(params, call);
        groups = plan_groups(params, teams.lanes > 0 || !are_rows_long, call);
    }
    if constexpr (HAS_TEAMS<Bits>)
        if (teams.lanes > 0)
            run_teams(params, groups, teams, call);
    if (teams.lanes == 0 && groups.blocks > 0)
        run_find_maxima(params, groups, call);
    if (groups.blocks > 0)
        call.note_path(groups.is_for_outliers ? "batched top-k/maxima of outliers"
                                              : "batched top-k/maxima of all rows");
    if (teams.lanes > 0 && params.max_length <= teams.max_length)
        return true;

    const block_plan blocks = plan_blocks(params, groups, teams, sorted, call);
    call.note_path(blocks.capacity > 0 ? "batched top-k/blocks" : "batched top-k/large k");
    call.launch(select_in_blocks<Bits>, blocks.shape, params, groups, blocks);
    return blocks.sorts;
}

template <class Bits>
void batched_topk(const wg_batched_topk_args &a, batched_call &call)
{
    if (a.rows.count > INT32_MAX)
        call.error = "there are 2^31 rows or more";
    if (a.k == 0 || a.rows.count == 0 || call.error)
        return;
    batched_params<Bits> params = {};
    params.keys = {static_cast<const Bits *>(a.keys), a.count};
    params.offsets = offsets_of(a.rows, a.count);
    params.rows = static_cast<uint32_t>(a.rows.count);
    params.mean_length = static_cast<uint32_t>(a.count / a.rows.count);
    const uint64_t max_length = a.max_row_length > 0 ? min_of(a.max_row_length, a.count) : a.count;
    params.max_length = static_cast<uint32_t>(min_of(max_length, UINT32_MAX));
    params.are_rows_equal = a.count % a.rows.count == 0 && max_length == params.mean_length;
    params.encoding = topk_encoding<Bits>::of(a.type, a.smallest, a.nans_last);
    params.k = a.k;
    params.result = static_cast<Bits *>(a.result);
    params.result_indices = a.result_indices;
    if (!select(params, a.sorted, call) && a.sorted)
        sort_results(results_of(params), call);
}

} // namespace
} // namespace wg

const wg_impl *wg_batched_topk_native(void)
{
#define ROW(id, T) WG_NATIVE_ROW(batched_topk, id, wg::batched_topk<wg::bits_t<T>>),
    static const wg_impl rows[] = {ROW(WG_HALF, uint16_t) ROW(WG_BFLOAT16, uint16_t)
                                       WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
