/* Fits CUB's two-phase calls to wg_impl. */
#ifndef WG_VENDOR_CUH
#define WG_VENDOR_CUH

#include <warpgauge/algorithms.h>

#include "cuda_error.h"

namespace wg
{

/* With null scratch it only sets `bytes`. */
template <class Args>
using cub_call = cudaError_t (*)(const Args &args, void *scratch, size_t &bytes,
                                 cudaStream_t stream);

template <class Args, cub_call<Args> run>
uint64_t cub_scratch_bytes(const wg_call *call)
{
    size_t bytes = 0;
    /* An error here comes again from the launch. */
    run(*static_cast<const Args *>(call->args), nullptr, bytes,
        static_cast<cudaStream_t>(call->stream));
    return bytes;
}

template <class Args, cub_call<Args> run>
wg_error cub_launch(const wg_call *call)
{
    size_t bytes = call->scratch_bytes;
    return error_of(run(*static_cast<const Args *>(call->args), call->scratch, bytes,
                        static_cast<cudaStream_t>(call->stream)));
}

template <class Args, cub_call<Args> run>
constexpr wg_impl cub_row(const char *label, wg_type type)
{
    return {"vendor", label, type, nullptr, cub_scratch_bytes<Args, run>, cub_launch<Args, run>,
            false};
}

/* CUB tunes by the width of the count, so its best call uses the narrowest that fits. */
template <class Run>
cudaError_t with_narrowest_count(uint64_t count, Run run)
{
    return count <= UINT32_MAX ? run(static_cast<uint32_t>(count)) : run(count);
}

} // namespace wg

#endif
