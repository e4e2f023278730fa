#include <cub/version.cuh>

#include <warpgauge/scan.h>

#include "cuda_error.h"
#include "gpu/two_phase.cuh"

/* Earlier releases accept the requirement, but run their usual scan. */
#if CUB_VERSION >= 300500

#include <new>

#include <cub/device/device_scan.cuh>

namespace
{

/* CUB takes the requirement only in a call that allocates. This resource gives it the call's
 * scratch. Without any, it notes the size and fails, which ends the call before it launches. */
struct scratch_resource {
    void *scratch;
    size_t *bytes;

    void *allocate_sync(size_t wanted, size_t /*alignment*/)
    {
        if (scratch)
            return scratch;
        *bytes = wanted;
        throw std::bad_alloc();
    }

    void *allocate(cuda::stream_ref /*stream*/, size_t wanted, size_t alignment)
    {
        return allocate_sync(wanted, alignment);
    }

    void deallocate_sync(void * /*memory*/, size_t /*bytes*/, size_t /*alignment*/)
    {
    }

    void deallocate(cuda::stream_ref /*stream*/, void *memory, size_t size, size_t alignment)
    {
        deallocate_sync(memory, size, alignment);
    }

    [[maybe_unused]] bool operator==(const scratch_resource &other) const
    {
        return scratch == other.scratch;
    }

    [[maybe_unused]] bool operator!=(const scratch_resource &other) const
    {
        return !(*this == other);
    }
};

template <class T>
cudaError_t scan(const wg_deterministic_scan_args &args, void *scratch, size_t &bytes,
                 cudaStream_t stream)
{
    namespace execution = cuda::execution;
    const wg_scan_args &a = args.scan;
    const cuda::std::execution::env env{
        cuda::stream_ref{stream},
        cuda::std::execution::prop{cuda::mr::get_memory_resource,
                                   scratch_resource{scratch, &bytes}},
        execution::require(execution::determinism::run_to_run)};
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
