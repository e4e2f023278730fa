#include <warpgauge/scan.h>

#include "rocprim.cuh"

#include "baselines/operators.cuh"

namespace
{

template <class T, class Op>
hipError_t scan_with(const wg_scan_args &a, T identity, void *scratch, size_t &bytes,
                     hipStream_t stream)
{
    const T *values = static_cast<const T *>(a.values);
    T *result = static_cast<T *>(a.result);
    return a.mode == WG_EXCLUSIVE_SUM || a.mode == WG_EXCLUSIVE_MAX
               ? rocprim::exclusive_scan(scratch, bytes, values, result, identity, a.count, Op(),
                                         stream)
               : rocprim::inclusive_scan(scratch, bytes, values, result, a.count, Op(), stream);
}

template <class T>
hipError_t scan(const wg_scan_args &a, void *scratch, size_t &bytes, hipStream_t stream)
{
    if (a.mode == WG_EXCLUSIVE_SUM || a.mode == WG_INCLUSIVE_SUM)
        return scan_with<T, rocprim::plus<T>>(a, 0, scratch, bytes, stream);
    return scan_with<T, rocprim::maximum<T>>(a, wg::lowest_of<T>(), scratch, bytes, stream);
}

} // namespace

const wg_impl *wg_scan_vendor(void)
{
#define ROW(id, T) wg::two_phase_row<wg_scan_args_error, id, scan<T>>("rocPRIM scan"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
