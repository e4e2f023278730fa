/* The one mapping from keys to codes, which search, sort and top-k share. A key's code is an
 * unsigned integer of the same width, and codes compare as their keys do.
 *
 * - An unsigned key is its own code. A signed one has its sign bit flipped.
 * - A float is a sign and a magnitude. It is first folded into two's complement, and then treated
 * as a signed integer. NaNs end up beyond the infinity of their sign.
 * - To reverse the order, all bits are flipped.
 *
 * The checkers and the host baselines do not use this file, so that a fault in it cannot hide. */
#ifndef WG_KEY_ENCODING_CUH
#define WG_KEY_ENCODING_CUH

#include <warpgauge/types.h>

#include "common/basics.cuh"

namespace wg
{

/* A code as it is kept in a register, which has at least 32 bits. */
template <class T>
using code_t = std::conditional_t<sizeof(T) >= 8, bits_t<T>, uint32_t>;

template <class Bits>
constexpr Bits SIGN_BIT = static_cast<Bits>(Bits{1} << (8 * sizeof(Bits) - 1));

enum class float_zeros {
    equal,   /* -0 gets the code of +0, as a stable sort and a search need */
    distinct /* -0 comes just before +0, which takes fewer instructions */
};

/* The key's type and the order are values here, so one kernel serves all types of a width. */
template <class Bits, float_zeros ZEROS = float_zeros::equal>
struct key_encoding {
    static constexpr Bits ALL_BITS = static_cast<Bits>(~uint128_t{0});
    static constexpr Bits NO_FOLDING = ZEROS == float_zeros::equal ? ALL_BITS : 0;

    Bits flip;
    Bits magnitude_mask; /* a float's bits below its sign; NO_FOLDING for integers */

    static key_encoding of(bool is_signed, bool is_float, bool reversed)
    {
        return {static_cast<Bits>((is_signed ? SIGN_BIT<Bits> : 0U) ^ (reversed ? ALL_BITS : 0U)),
                is_float ? static_cast<Bits>(SIGN_BIT<Bits> - 1) : NO_FOLDING};
    }

    WG_ANYWHERE bool is_float() const
    {
        return ZEROS == float_zeros::equal ? magnitude_mask <= SIGN_BIT<Bits> : magnitude_mask != 0;
    }

    /* Between sign and magnitude and two's complement, in either direction. A 16-bit float must be
     * shifted to the top of 32 bits first. */
    WG_DEVICE Bits fold(Bits bits) const
    {
        if constexpr (sizeof(Bits) < 4 || sizeof(Bits) == 16)
            return bits;
        else if constexpr (ZEROS == float_zeros::equal)
            return bits > magnitude_mask ? SIGN_BIT<Bits> - bits : bits;
        else
            return bits ^ (magnitude_mask & (0 - (bits >> (8 * sizeof(Bits) - 1))));
    }

    WG_DEVICE Bits encode(Bits key) const
    {
        return static_cast<Bits>(fold(key) ^ flip);
    }

    WG_DEVICE Bits decode(Bits code) const
    {
        return fold(static_cast<Bits>(code ^ flip));
    }
};

template <class T, float_zeros ZEROS = float_zeros::equal>
key_encoding<bits_t<T>, ZEROS> encoding_of(bool reversed)
{
    return key_encoding<bits_t<T>, ZEROS>::of(IS_SIGNED<T>, std::is_floating_point_v<T>, reversed);
}

/* Makes all NaNs equal and greater than every number, by replacing them with the NaN that has the
 * greatest code. A kernel applies this to a key before it encodes it. */
template <class Bits>
struct nan_replacement {
    static constexpr Bits GREATEST_NAN = static_cast<Bits>(SIGN_BIT<Bits> - 1);

    Bits infinity; /* GREATEST_NAN replaces nothing, as no magnitude is above it */

    static nan_replacement of(wg_type type, bool nans_last)
    {
        const uint128_t infinity = type == WG_DOUBLE     ? 0x7FF0000000000000
                                   : type == WG_FLOAT    ? 0x7F800000
                                   : type == WG_HALF     ? 0x7C00
                                   : type == WG_BFLOAT16 ? 0x7F80
                                                         : GREATEST_NAN;
        return {nans_last ? static_cast<Bits>(infinity) : GREATEST_NAN};
    }

    WG_DEVICE Bits operator()(Bits key) const
    {
        if constexpr (sizeof(Bits) == 16)
            return key;
        else
            return (key & GREATEST_NAN) > infinity ? GREATEST_NAN : key;
    }
};

/* The same code as encoding_of<T>(false) gives, for kernels that are compiled for one key type.
 * Folding and flipping a float are then one step, which compilers do not find by themselves. */
template <class T>
WG_DEVICE code_t<T> encode_key(T key)
{
    constexpr code_t<T> SIGN = SIGN_BIT<bits_t<T>>;
    const code_t<T> bits = bits_of(key);
    if constexpr (std::is_floating_point_v<T>)
        return bits & SIGN ? 0 - bits : bits | SIGN;
    else
        return IS_SIGNED<T> ? bits ^ SIGN : bits;
}

} // namespace wg

#endif
