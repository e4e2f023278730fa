#include <rocprim/rocprim_version.hpp>

#include <warpgauge/scan.h>

#if ROCPRIM_VERSION >= 300300

#include "rocprim.cuh"

namespace
{

template <class T>
hipError_t scan(const wg_deterministic_scan_args &args, void *scratch, size_t &bytes,
                hipStream_t stream)
{
    const wg_scan_args &a = args.scan;
    return rocprim::deterministic_exclusive_scan(scratch, bytes, static_cast<const T *>(a.values),
                                                 static_cast<T *>(a.result), T{0}, a.count,
                                                 rocprim::plus<T>(), stream);
}

} // namespace

const wg_impl *wg_deterministic_scan_vendor(void)
{
#define ROW(id, T)                                                                                 \
    wg::two_phase_row<wg_deterministic_scan_args_error, id, scan<T>>("rocPRIM deterministic scan")
    static const wg_impl rows[] = {ROW(WG_FLOAT, float), ROW(WG_DOUBLE, double), {}};
    return rows;
}

#else

#include "baselines/row.cuh"

static wg_error decline(const wg_call * /*call*/)
{
    return WG_UNSUPPORTED("rocPRIM has a deterministic scan from ROCm 6.3");
}

const wg_impl *wg_deterministic_scan_vendor(void)
{
    static const wg_impl rows[] = {
        wg::vendor_row<wg_deterministic_scan_args_error, WG_NO_TYPE, decline>("rocPRIM scan"), {}};
    return rows;
}

#endif
