/* A serial loop, run directly on the CPU. */
#include <warpgauge/transform.h>

#include "baselines/formulas.cuh"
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

} // namespace

const wg_impl *wg_transform_vendor(void)
{
#define ROW(id, T)                                                                                 \
    wg::vendor_row<wg_transform_args_error, id, transform<wg::summand_t<T>>>("serial loop"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW){}};
    return rows;
}
