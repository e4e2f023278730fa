/* A serial loop, run directly on the CPU. */
#include <warpgauge/transform.h>

#include "baselines/formulas.cuh"
#include "baselines/memcpy_row.cuh"
#include "baselines/row.cuh"

namespace
{

template <class T>
wg_error transform(const wg_call *call)
{
    const wg_transform_args &a = wg::args_of<wg_transform_args>(call);
    wg::with_formula<T>(a, [&](auto formula, auto *result, const auto *...inputs) {
        for (uint64_t i = 0; i < a.count; ++i)
            result[i] = formula(inputs[i]...);
    });
    return nullptr;
}

wg_error move_bytes(const wg_transform_args &a, size_t bytes, wg_stream /*stream*/)
{
    if (a.mode == WG_TRANSFORM_FILL)
        memset(a.result, a.scalar.u8, bytes);
    else
        memcpy(a.result, a.a, bytes);
    return nullptr;
}

} // namespace

const wg_impl *wg_transform_vendor(void)
{
#define ROW(id, T)                                                                                 \
    wg::vendor_row<wg_transform_args_error, id, transform<wg::summand_t<T>>>("serial loop"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW)
                                       wg::memcpy_row<move_bytes>("memcpy, memset"),
                                   {}};
    return rows;
}
