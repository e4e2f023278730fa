#include <cub/version.cuh>

#include <warpgauge/scan.h>

#include "cuda_error.h"
#include "gpu/two_phase.cuh"

/* Earlier releases accept the requirement, but run their usual scan. */
#if CUB_VERSION >= 300500

#include <cub/device/device_scan.cuh>

#include "requirement.cuh"

namespace
{

template <class T>
cudaError_t scan(const wg_deterministic_scan_args &args, void *scratch, size_t &bytes,
                 cudaStream_t stream)
{
    const wg_scan_args &a = args.scan;
    const auto env =
        wg::env_requiring(cuda::execution::determinism::run_to_run, scratch, bytes, stream);
    const auto run = [&](auto count) {
        return cub::DeviceScan::ExclusiveSum(static_cast<const T *>(a.values),
                                             static_cast<T *>(a.result), count, env);
    };
    return args.has_wide_offsets ? run(a.count) : wg::with_offset_type(a, run);
}

template <wg_type TYPE, class T>
constexpr wg_impl row()
{
    return wg::two_phase_row<wg_deterministic_scan_args_error, TYPE, scan<T>>(
        "cub::DeviceScan, run to run");
}

} // namespace

const wg_impl *wg_deterministic_scan_vendor(void)
{
    static const wg_impl rows[] = {row<WG_FLOAT, float>(), row<WG_DOUBLE, double>(), {}};
    return rows;
}

#else

static wg_error decline(const wg_call * /*call*/)
{
    return WG_UNSUPPORTED("CUB has a deterministic scan from CCCL 3.5");
}

const wg_impl *wg_deterministic_scan_vendor(void)
{
    static const wg_impl rows[] = {
        wg::vendor_row<wg_deterministic_scan_args_error, WG_NO_TYPE, decline>("cub::DeviceScan"),
        {}};
    return rows;
}

#endif
