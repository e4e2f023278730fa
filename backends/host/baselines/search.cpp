/* The standard library's binary searches, run directly on the CPU. */
#include <algorithm>

#include <warpgauge/search.h>

#include "baselines/row.cuh"
#include "baselines/sorted_needles.cuh"

namespace
{

template <class T>
wg_error search(const wg_call *call)
{
    const wg_search_args &a = wg::args_of<wg_search_args>(call);
    const T *begin = static_cast<const T *>(a.haystack);
    const T *end = begin + a.count;
    for (uint64_t i = 0; i < a.needle_count; ++i) {
        const T needle = static_cast<const T *>(a.needles)[i];
        const ptrdiff_t answer = a.mode == WG_BINARY_SEARCH ? std::binary_search(begin, end, needle)
                                 : a.mode == WG_LOWER_BOUND
                                     ? std::lower_bound(begin, end, needle) - begin
                                     : std::upper_bound(begin, end, needle) - begin;
        if (a.mode == WG_BINARY_SEARCH)
            static_cast<uint8_t *>(a.result)[i] = static_cast<uint8_t>(answer);
        else if (a.count <= UINT32_MAX)
            static_cast<uint32_t *>(a.result)[i] = static_cast<uint32_t>(answer);
        else
            static_cast<uint64_t *>(a.result)[i] = static_cast<uint64_t>(answer);
    }
    return nullptr;
}

} // namespace

const wg_impl *wg_search_vendor(void)
{
#define ROW(id, T) wg::vendor_row<wg_search_args_error, id, search<T>>("std binary search"),
    static const wg_impl rows[] = {
        WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW)
            wg::sorted_needles<wg_search_vendor>::row("std::stable_sort + std binary search"),
        {}};
    return rows;
}
