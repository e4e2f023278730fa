/* The transform's formulas, as function objects for a vendor's library. */
#ifndef WG_BASELINES_FORMULAS_CUH
#define WG_BASELINES_FORMULAS_CUH

#include <warpgauge/transform.h>

#include "common/pack_sums.cuh"

namespace wg
{

template <class T>
struct constant_formula {
    T scalar;

    WG_ANYWHERE T operator()() const
    {
        return scalar;
    }
};

template <class T>
struct plain_formula {
    WG_ANYWHERE T operator()(T a) const
    {
        return a;
    }

    WG_ANYWHERE T operator()(T a, T b) const
    {
        return static_cast<T>(a + b);
    }
};

template <class T>
struct scaled_formula {
    sum_t<T> scalar;

    WG_ANYWHERE T operator()(T a) const
    {
        return static_cast<T>(scalar * a);
    }

    WG_ANYWHERE T operator()(T a, T b) const
    {
        return static_cast<T>(a + scalar * b);
    }

    WG_ANYWHERE T operator()(T a, T b, T c) const
    {
        return static_cast<T>(sum_t<T>{a} + b + scalar * c);
    }
};

/* Calls run(formula, result, inputs...). T is unsigned or a float. A fill or a copy only moves
 * bits, so it is compiled once for each size. */
template <class T, class Run>
auto with_formula(const wg_transform_args &args, Run run)
{
    using Bits = bits_t<T>;
    const T *a = static_cast<const T *>(args.a);
    const T *b = static_cast<const T *>(args.b);
    T *result = static_cast<T *>(args.result);
    const scaled_formula<T> scaled = {value_of<T>(args.scalar, args.scalar_high)};
    switch (args.mode) {
    case WG_TRANSFORM_FILL:
        return run(constant_formula<Bits>{value_of<Bits>(args.scalar, args.scalar_high)},
                   static_cast<Bits *>(args.result));
    case WG_TRANSFORM_COPY:
        return run(plain_formula<Bits>{}, static_cast<Bits *>(args.result),
                   static_cast<const Bits *>(args.a));
    case WG_TRANSFORM_MUL:
        return run(scaled, result, a);
    case WG_TRANSFORM_ADD:
        return run(plain_formula<T>{}, result, a, b);
    case WG_TRANSFORM_TRIAD:
        return run(scaled, result, a, b);
    default:
        return run(scaled, result, a, b, static_cast<const T *>(args.c));
    }
}

} // namespace wg

#endif
