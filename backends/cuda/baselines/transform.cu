#include <cub/device/device_transform.cuh>

#include "baselines/formulas.cuh"
#include "baselines/memcpy_row.cuh"
#include "baselines/row.cuh"
#include "cuda_error.h"

namespace
{

/* Current CUB has one kernel for counts of both widths. It also makes its Fill of this call. */
template <class T>
wg_error transform(const wg_call *call)
{
    const wg_transform_args &a = wg::args_of<wg_transform_args>(call);
    return error_of(wg::with_formula<T>(a, [&](auto formula, auto *result, const auto *...inputs) {
        return cub::DeviceTransform::Transform(cuda::std::make_tuple(inputs...), result,
                                               static_cast<int64_t>(a.count), formula,
                                               static_cast<cudaStream_t>(call->stream));
    }));
}

wg_error move_bytes(const wg_transform_args &a, size_t bytes, wg_stream stream)
{
    const cudaStream_t queue = static_cast<cudaStream_t>(stream);
    return error_of(a.mode == WG_TRANSFORM_FILL
                        ? cudaMemsetAsync(a.result, a.scalar.u8, bytes, queue)
                        : cudaMemcpyAsync(a.result, a.a, bytes, cudaMemcpyDeviceToDevice, queue));
}

} // namespace

const wg_impl *wg_transform_vendor(void)
{
#define ROW(id, T)                                                                                 \
    wg::vendor_row<wg_transform_args_error, id, transform<wg::summand_t<T>>>(                      \
        "cub::DeviceTransform"),
    static const wg_impl rows[] = {
        WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW)
            wg::memcpy_row<move_bytes>("cudaMemcpyAsync, cudaMemsetAsync"),
        {}};
    return rows;
}
