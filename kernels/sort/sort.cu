/* The native stable sort. It orders keys by their codes (common/key_encoding.cuh), so one kernel
 * serves both directions and all types of a width. The first strategy that applies is taken:
 *
 * - Rank sort (rank_sort.cuh), for a few thousand keys.
 * - Rank merge sort (rank_merge.cuh), for some tens of thousands.
 * - Counting sort (counting_sort.cu), for keys of 8 or 16 bits without values.
 * - Sample sort (sample_sort.cu), for keys of 32 or 64 bits, up to a limit on their number. It
 *   moves the data at most three times, where a radix sort needs four or eight passes.
 * - LSD radix sort (radix_sort.cu), for the rest.
 *
 * Each of those files explains its method and names its papers. */
#include <warpgauge/sort.h>

#include "sort/rank_merge.cuh"
#include "sort/rank_sort.cuh"

namespace wg
{
namespace
{

template <class Bits>
void sort(const wg_sort_args &a, sort_call &call)
{
    if (a.count == 0)
        return;
    sort_params<Bits> params = {};
    params.input = {static_cast<Bits *>(const_cast<void *>(a.keys)),
                    a.argsort ? nullptr : const_cast<void *>(a.values)};
    params.result = {static_cast<Bits *>(a.result), a.result_values};
    params.count = a.count;
    params.value_bytes = static_cast<uint32_t>(wg_type_size(a.value_type));
    const bool is_unsigned = a.type >= WG_UINT8 && a.type <= WG_UINT64;
    params.encoding = key_encoding<Bits>::of(!is_unsigned, a.type >= WG_FLOAT, a.descending);
    params.nans = nan_replacement<Bits>::of(a.type, a.nans_last);

    if (rank_sort(params, call) || rank_merge_sort(params, call))
        return;
    if constexpr (sizeof(Bits) <= 2) {
        if (params.value_bytes == 0)
            return counting_sort(params, call);
    } else if (sample_sort(params, call)) {
        return;
    }
    radix_sort(params, call);
}

} // namespace
} // namespace wg

const wg_impl *wg_sort_native(void)
{
#define ROW(id, T) WG_NATIVE_ROW(sort, id, wg::sort<wg::bits_t<T>>),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) ROW(WG_HALF, uint16_t)
                                       ROW(WG_BFLOAT16, uint16_t){}};
    return rows;
}
