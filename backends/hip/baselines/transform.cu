/* rocPRIM declares a builtin that device.h uses, so it comes first. */
#include "rocprim.cuh"

#include "baselines/formulas.cuh"
#include "baselines/memcpy_row.cuh"

namespace
{

/* rocPRIM's transform takes one input or two. A fill reads a constant, and three inputs are zipped.
 */
template <class T>
struct of_triple {
    wg::scaled_formula<T> formula;

    WG_ANYWHERE T operator()(const rocprim::tuple<T, T, T> &items) const
    {
        return formula(rocprim::get<0>(items), rocprim::get<1>(items), rocprim::get<2>(items));
    }
};

template <class T>
wg_error transform(const wg_call *call)
{
    const wg_transform_args &a = wg::args_of<wg_transform_args>(call);
    const hipStream_t stream = static_cast<hipStream_t>(call->stream);
    if (a.count == 0)
        return nullptr;
    return error_of(wg::with_formula<T>(a, [&](auto formula, auto *result, const auto *...inputs) {
        if constexpr (sizeof...(inputs) == 0)
            return rocprim::transform(rocprim::make_constant_iterator(formula()), result, a.count,
                                      rocprim::identity<wg::bits_t<T>>(), stream);
        else if constexpr (sizeof...(inputs) == 3)
            return rocprim::transform(rocprim::make_zip_iterator(rocprim::make_tuple(inputs...)),
                                      result, a.count, of_triple<T>{formula}, stream);
        else
            return rocprim::transform(inputs..., result, a.count, formula, stream);
    }));
}

wg_error move_bytes(const wg_transform_args &a, size_t bytes, wg_stream stream)
{
    const hipStream_t queue = static_cast<hipStream_t>(stream);
    return error_of(a.mode == WG_TRANSFORM_FILL
                        ? hipMemsetAsync(a.result, a.scalar.u8, bytes, queue)
                        : hipMemcpyAsync(a.result, a.a, bytes, hipMemcpyDeviceToDevice, queue));
}

} // namespace

const wg_impl *wg_transform_vendor(void)
{
#define ROW(id, T)                                                                                 \
    wg::vendor_row<wg_transform_args_error, id, transform<wg::summand_t<T>>>("rocPRIM transform"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW)
                                       wg::memcpy_row<move_bytes>("hipMemcpyAsync, hipMemsetAsync"),
                                   {}};
    return rows;
}
