#include <cub/device/device_scan.cuh>

#include <warpgauge/scan.h>

#include "cuda_error.h"
#include "gpu/by_key.cuh"
#include "gpu/two_phase.cuh"

namespace
{

template <class T>
cudaError_t scan(const wg_scan_by_key_args &a, void *scratch, size_t &bytes, cudaStream_t stream)
{
    const T *values = static_cast<const T *>(a.values);
    T *result = static_cast<T *>(a.result);
    const uint32_t count = static_cast<uint32_t>(a.count);
    return wg::with_unsigned_keys(a.keys, a.key_type, [&](const auto *keys) {
        if constexpr (sizeof *keys >= wg::MIN_INCLUSIVE_KEY_BYTES)
            if (a.is_inclusive)
                return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, keys, values, result,
                                                          count, cuda::std::equal_to<>{}, stream);
        return cub::DeviceScan::ExclusiveSumByKey(scratch, bytes, keys, values, result, count,
                                                  cuda::std::equal_to<>{}, stream);
    });
}

/* Supporting 64-bit counts would double this file's compile time. */
wg_error args_error(const wg_scan_by_key_args *args)
{
    if (wg_error error = wg::by_key_args_error(args))
        return error;
    return args->count > UINT32_MAX
               ? WG_UNSUPPORTED("this baseline is built for fewer than 2^32 elements")
               : nullptr;
}

} // namespace

const wg_impl *wg_scan_by_key_vendor(void)
{
#define ROW(id, T)                                                                                 \
    wg::two_phase_row<args_error, id, scan<wg::summed_t<T>>>("cub::DeviceScan by key"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW){}};
    return rows;
}
