/* How the baselines of top-k show keys to a library that cannot order NaNs last by itself. */
#ifndef WG_BASELINES_FLOAT_CODES_CUH
#define WG_BASELINES_FLOAT_CODES_CUH

#include <warpgauge/types.h>

#include "common/key_encoding.cuh"

namespace wg
{

/* Maps floats to unsigned integers, of which the largest are wanted. Iterators apply this as the
 * library reads and writes, so it costs no pass over the keys. */
template <class Bits>
struct float_to_code {
    Bits infinity; /* a greater magnitude becomes the greatest NaN */
    Bits flip;

    static float_to_code of(wg_type type, bool smallest, bool nans_last)
    {
        return {nan_replacement<Bits>::of(type, nans_last).infinity,
                static_cast<Bits>(smallest ? SIGN_BIT<Bits> - 1 : SIGN_BIT<Bits>)};
    }

    static WG_ANYWHERE Bits fold(Bits bits)
    {
        return static_cast<Bits>(bits >= SIGN_BIT<Bits> ? bits ^ (SIGN_BIT<Bits> - 1) : bits);
    }

    WG_ANYWHERE Bits operator()(Bits key) const
    {
        constexpr Bits GREATEST_NAN = SIGN_BIT<Bits> - 1;
        return static_cast<Bits>(fold((key & GREATEST_NAN) > infinity ? GREATEST_NAN : key) ^ flip);
    }
};

template <class Bits>
struct code_to_float {
    Bits flip;

    WG_ANYWHERE Bits operator()(Bits code) const
    {
        return float_to_code<Bits>::fold(static_cast<Bits>(code ^ flip));
    }
};

} // namespace wg

#endif
