/* The native top-k. It compares keys as codes (encoding.cuh), and a larger code is
 * better.
 *
 * - A radix select (radix_select.cuh) always makes the final choice. It narrows the range of
 *   codes that holds the k-th best key by at least 11 bits in each pass. Once few keys are left
 *   in range, it copies them to scratch, and later passes read only those. Without a
 *   cooperative launch, each pass is a launch of its own (select_steps.cuh).
 * - If the input is large and k is small, a filter (filter.cuh) runs first. It estimates a
 *   threshold a little below the k-th key from a sample, reads the input once, and keeps the
 *   keys that reach the threshold as candidates. The select then reads only those.
 *
 * The result is exact on any input. If the sample misleads, so that there are fewer than k
 * candidates or too many to store, the select sees that on the device and starts from the whole
 * input. The sample can therefore waste one run of the filter, and no more.
 *
 * Alabi, Blanchard, Gordon and Steinbach, "Fast k-selection Algorithms for Graphics Processing
 * Units", ACM JEA, 2012.
 * Floyd and Rivest, "Expected Time Bounds for Selection", CACM, 1975 (bounds from a sample). */
#include <warpgauge/topk.h>

#include "topk/filter.cuh"
#include "topk/select_steps.cuh"
#include "topk/sort_results.cuh"

namespace wg
{
namespace
{

template <class Bits>
void topk(const wg_topk_args &a, topk_call &call)
{
    if (a.k == 0)
        return;
    topk_params<Bits> params = {};
    params.keys = {static_cast<const Bits *>(a.keys), a.count};
    params.encoding = topk_encoding<Bits>::of(a.type, a.smallest, a.nans_last);
    params.k = a.k;
    params.result = {static_cast<Bits *>(a.result), a.with_indices ? a.result_indices : nullptr};
    params.counters = call.scratch.take<topk_counters<Bits>>(1);
    const uint64_t room =
        max_of(a.count / call.policy.keys_per_candidate, call.policy.max_candidates);
    params.candidate_room = static_cast<uint32_t>(min_of(min_of(room, a.count), 1U << 30));

    const filter_plan<Bits> filter = plan_filter(params, call.policy);
    const select_plan select = plan_select<Bits>(a.count, filter.stride > 0, call);
    if (select.follows_filter || select.may_compact) {
        params.candidates.keys = call.scratch.take<Bits>(params.candidate_room);
        if (a.with_indices)
            params.candidates.indices = call.scratch.take<uint32_t>(
                params.candidate_room * (params.has_wide_indices() ? 2 : 1));
    }
    if (select.follows_filter)
        run_filter(params, filter, call);
    if (select.shape.blocks == 1 || select.shape.is_cooperative)
        call.launch(radix_select<Bits>, select.shape, params, select);
    else
        run_select_steps(params, select, call);
    if (a.sorted)
        sort_results<Bits>({params.result.keys,
                            params.result.indices,
                            params.has_wide_indices(),
                            params.encoding,
                            a.k,
                            1,
                            {}},
                           call);
}

} // namespace
} // namespace wg

const wg_impl *wg_topk_native(void)
{
#define ROW(id, T) WG_NATIVE_ROW(topk, id, wg::topk<wg::bits_t<T>>),
    static const wg_impl rows[] = {ROW(WG_HALF, uint16_t) ROW(WG_BFLOAT16, uint16_t)
                                       WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
