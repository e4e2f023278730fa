/* The native stable sort. It orders keys by their codes (common/key_encoding.cuh), so one kernel
 * serves both directions and all types of a width. The first strategy that applies is taken:
 *
 * - Rank sort (rank_sort.cuh), for a few thousand keys.
 * - Rank merge sort (rank_merge.cuh), for some tens of thousands.
 * - Multiway merge sort (merge_sort.cu), for keys of 128 bits.
 * - Counting sort (counting_sort.cu), for keys of 8 or 16 bits without values. Few keys of 8 bits
 *   skip the above, and take one launch (counting/few_bytes.cuh).
 * - Sample sort (sample_sort.cu), for keys of 32 or 64 bits, up to a limit on their number. It
 *   moves the data at most three times, where a radix sort needs four or eight passes.
 * - LSD radix sort (radix_sort.cu), for the rest.
 *
 * The first three only compare keys, and are the strategies of the sort by a comparison too.
 *
 * Each of those files explains its method and names its papers. */
#include <warpgauge/sort.h>

#include "sort/counting/few_bytes.cuh"
#include "sort/gather.cuh"
#include "sort/rank_merge.cuh"
#include "sort/rank_sort.cuh"

namespace wg
{
namespace
{

template <class Bits>
void merge_sort(const wg_sort_args &a, sort_call &call)
{
    const sort_params<Bits> params = params_of<Bits>(a);
    if (a.count > 0 && !rank_sort(params, call) &&
        !rank_merge_sort(params, call.policy.max_compared_by_ranks, call))
        multiway_merge_sort(a, call);
}

/* For keys alone, or with values of 32 or 64 bits. */
template <class Bits>
void sort_by_distribution(const wg_sort_args &a, sort_call &call)
{
    const sort_params<Bits> params = params_of<Bits>(a);
    if constexpr (sizeof(Bits) <= 2) {
        if (params.value_bytes == 0)
            return counting_sort(params, call);
    } else if (sample_sort(params, call)) {
        return;
    }
    radix_sort(params, call);
}

/* Values of 8 or 16 bits travel as 32. Those of 128 are fetched by their positions. */
void sort_with_other_values(void (*sort)(const wg_sort_args &, sort_call &), const wg_sort_args &a,
                            sort_call &call)
{
    wg_sort_args inner = a;
    inner.argsort = wg_is_128_bit(a.value_type);
    inner.value_type = inner.argsort ? wg_position_type(a.count) : WG_UINT32;
    const column values = column_of(a.values, a.value_type);
    const column result = column_of(a.result_values, a.value_type);
    const column sorted = take_column(inner.value_type, a.count, call);
    inner.result_values = sorted.items;
    if (inner.argsort) {
        call.note_path("sort/gathered values");
        sort(inner, call);
        return gather({result, values, sorted, a.count}, call);
    }
    call.note_path("sort/widened values");
    const column widened = take_column(inner.value_type, a.count, call);
    inner.values = widened.items;
    gather({widened, values, {}, a.count}, call);
    sort(inner, call);
    gather({result, sorted, {}, a.count}, call);
}

template <class Bits>
void sort(const wg_sort_args &a, sort_call &call)
{
    const sort_params<Bits> params = params_of<Bits>(a);
    const uint32_t share =
        params.value_bytes > 0 ? call.policy.max_merged_pairs : call.policy.max_merged_keys;
    if (a.count == 0)
        return;
    if constexpr (sizeof(Bits) == 1)
        if (sort_few_bytes(params, call))
            return;
    if (rank_sort(params, call) || rank_merge_sort(params, share, call))
        return;
    if (has_other_values(a))
        sort_with_other_values(sort_by_distribution<Bits>, a, call);
    else
        sort_by_distribution<Bits>(a, call);
}

} // namespace
} // namespace wg

#define ROW(id, T) WG_NATIVE_ROW(sort, id, wg::sort<wg::bits_t<T>>),
#define MERGE_ROW(id, T) WG_NATIVE_ROW(sort, id, wg::merge_sort<wg::bits_t<T>>),

const wg_impl *wg_sort_native(void)
{
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) ROW(WG_HALF, uint16_t) ROW(
        WG_BFLOAT16, uint16_t) WG_FOR_EACH_128_BIT_TYPE(MERGE_ROW){}};
    return rows;
}

const wg_impl *wg_merge_sort_native(void)
{
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(MERGE_ROW) MERGE_ROW(
        WG_HALF, uint16_t) MERGE_ROW(WG_BFLOAT16, uint16_t) WG_FOR_EACH_128_BIT_TYPE(MERGE_ROW){}};
    return rows;
}
