#include <cub/device/device_scan.cuh>
#include <cuda/functional>

#include <warpgauge/scan.h>

#include "baselines/operators.cuh"
#include "cuda_error.h"
#include "gpu/two_phase.cuh"

namespace
{

template <class T>
cudaError_t scan(const wg_scan_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    const T *values = static_cast<const T *>(a.values);
    T *result = static_cast<T *>(a.result);
    return wg::with_offset_type(a, [&](auto count) {
        switch (a.mode) {
        case WG_EXCLUSIVE_SUM:
            return cub::DeviceScan::ExclusiveSum(scratch, bytes, values, result, count, stream);
        case WG_INCLUSIVE_SUM:
            return cub::DeviceScan::InclusiveSum(scratch, bytes, values, result, count, stream);
        case WG_EXCLUSIVE_MAX:
            return cub::DeviceScan::ExclusiveScan(scratch, bytes, values, result, cuda::maximum<>{},
                                                  wg::lowest_of<T>(), count, stream);
        default:
            return cub::DeviceScan::InclusiveScan(scratch, bytes, values, result, cuda::maximum<>{},
                                                  count, stream);
        }
    });
}

} // namespace

const wg_impl *wg_scan_vendor(void)
{
#define ROW(id, T) wg::two_phase_row<wg_scan_args_error, id, scan<T>>("cub::DeviceScan"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
