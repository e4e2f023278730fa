#include <warpgauge/search.h>

#include "baselines/sorted_needles.cuh"
#include "rocprim.cuh"

namespace
{

template <class T, class Position>
hipError_t find_bounds(const wg_search_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    const T *keys = static_cast<const T *>(a.haystack);
    const T *needles = static_cast<const T *>(a.needles);
    Position *positions = static_cast<Position *>(a.result);
    return a.mode == WG_LOWER_BOUND
               ? rocprim::lower_bound(scratch, bytes, keys, needles, positions, a.count,
                                      a.needle_count, rocprim::less<T>(), stream)
               : rocprim::upper_bound(scratch, bytes, keys, needles, positions, a.count,
                                      a.needle_count, rocprim::less<T>(), stream);
}

template <class T>
hipError_t search(const wg_search_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    if (a.mode == WG_BINARY_SEARCH)
        return rocprim::binary_search(
            scratch, bytes, static_cast<const T *>(a.haystack), static_cast<const T *>(a.needles),
            static_cast<uint8_t *>(a.result), a.count, a.needle_count, rocprim::less<T>(), stream);
    return wg_position_type(a.count) == WG_UINT32
               ? find_bounds<T, uint32_t>(a, scratch, bytes, stream)
               : find_bounds<T, uint64_t>(a, scratch, bytes, stream);
}

} // namespace

const wg_impl *wg_search_vendor(void)
{
#define ROW(id, T) wg::two_phase_row<wg_search_args_error, id, search<T>>("rocPRIM binary search"),
    static const wg_impl rows[] = {
        WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW)
            wg::sorted_needles<wg_search_vendor>::row("rocPRIM radix sort + binary search"),
        {}};
    return rows;
}
