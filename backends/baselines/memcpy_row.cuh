/* A further baseline of the transform: the runtime's own memcpy and memset, for what they can do.
 */
#ifndef WG_BASELINES_MEMCPY_ROW_CUH
#define WG_BASELINES_MEMCPY_ROW_CUH

#include <warpgauge/transform.h>

#include "baselines/row.cuh"

namespace wg
{

inline wg_error memcpy_args_error(const wg_transform_args *args)
{
    const wg_error error = wg_transform_args_error(args);
    if (error && !wg_is_null_buffer_error(error))
        return error;
    const bool fills_bytes = args->mode == WG_TRANSFORM_FILL && wg_type_size(args->type) == 1;
    return fills_bytes || args->mode == WG_TRANSFORM_COPY
               ? error
               : WG_UNSUPPORTED("this baseline only copies, or fills 8-bit items");
}

/* MOVE is (args, bytes, stream), and is called only with some bytes to move. */
template <auto MOVE>
wg_error launch_memcpy(const wg_call *call)
{
    const wg_transform_args &a = args_of<wg_transform_args>(call);
    return a.count > 0 ? MOVE(a, a.count * wg_type_size(a.type), call->stream) : nullptr;
}

template <auto MOVE>
constexpr wg_impl memcpy_row(const char *label)
{
    return on_request(vendor_row<memcpy_args_error, WG_NO_TYPE, launch_memcpy<MOVE>>(label),
                      "vendor_memcpy");
}

} // namespace wg

#endif
