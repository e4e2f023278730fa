/* Top-k's codes. They are those of common/key_encoding.cuh, turned so that a larger code is better
 * whether the largest or the smallest keys are wanted.
 *
 * Top-k may break a tie in any way, so equal keys need no equal codes. The zeros stay distinct. So
 * do the NaNs of nans_last: the codes are rotated until those of the negative NaNs have wrapped
 * around, past the positive ones. */
#ifndef WG_TOPK_ENCODING_CUH
#define WG_TOPK_ENCODING_CUH

#include "common/key_encoding.cuh"
#include "common/packed.cuh"

namespace wg
{

/* 128-bit codes need more registers than a full block leaves. Their kernels declare half as many
 * threads again as they have, or ptxas would spill to fit two blocks on a multiprocessor. */
template <class Bits>
constexpr uint32_t MAX_SELECT_THREADS = MAX_BLOCK_THREADS / (sizeof(Bits) == 16 ? 2 : 1);
template <class Bits>
constexpr uint32_t SELECT_LAUNCH_BOUND = min_of(MAX_SELECT_THREADS<Bits> / 2 * 3,
                                                MAX_BLOCK_THREADS);

/* A code is (the folded key ^ flip) + offset. */
template <class Bits>
struct topk_encoding {
    static constexpr Bits ALL_BITS = key_encoding<Bits>::ALL_BITS;
    static constexpr uint32_t TOP_BIT = 8 * sizeof(Bits) - 1;

    Bits flip;
    Bits magnitude_mask; /* a float's bits below its sign; 0 for integers */
    Bits offset;

    static topk_encoding of(wg_type type, bool smallest, bool nans_last)
    {
        const bool is_float = wg_is_float(type);
        const auto plain = key_encoding<Bits, float_zeros::distinct>::of(!wg_is_unsigned(type),
                                                                         is_float, smallest);
        const uint128_t nans_of_a_sign = uint128_t{nan_replacement<Bits>::GREATEST_NAN} -
                                         nan_replacement<Bits>::of(type, nans_last).infinity;
        const auto rotation = static_cast<Bits>(smallest ? nans_of_a_sign : 0 - nans_of_a_sign);
        /* For 32 bits, one multiply-add does both: `flip` becomes a factor of 1 or -1. */
        if constexpr (sizeof(Bits) == 4)
            return {smallest ? ALL_BITS : 1, plain.magnitude_mask, plain.flip + rotation};
        else
            return {plain.flip, plain.magnitude_mask, rotation};
    }

    WG_DEVICE Bits fold(Bits bits) const
    {
        if constexpr (sizeof(Bits) == 1 || sizeof(Bits) == 16)
            return bits;
        else
            return static_cast<Bits>(bits ^
                                     (magnitude_mask & (0 - (code_t<Bits>{bits} >> TOP_BIT))));
    }

    WG_DEVICE Bits encode(Bits key) const
    {
        if constexpr (sizeof(Bits) == 4)
            return fold(key) * flip + offset;
        else
            return static_cast<Bits>((fold(key) ^ flip) + offset);
    }

    WG_DEVICE Bits decode(code_t<Bits> code) const
    {
        if constexpr (sizeof(Bits) == 4)
            return fold((code - offset) * flip);
        else
            return fold(static_cast<Bits>((code - offset) ^ flip));
    }

    /* Narrow keys are encoded a word at a time. */
    WG_DEVICE word_pack<Bits> encode(word_pack<Bits> keys) const
    {
        if constexpr (sizeof(Bits) >= 4) {
            WG_UNROLL
            for (uint32_t j = 0; j < PACK_ITEMS<Bits>; ++j) {
                const Bits code = encode(keys.item(j));
                memcpy(&keys.words.at[j * sizeof code / 4], &code, sizeof code);
            }
        } else if (sizeof(Bits) == 1 || magnitude_mask == 0) {
            WG_UNROLL
            for (uint32_t &word : keys.words.at)
                word ^= in_each_key<Bits>(flip);
        } else {
            WG_UNROLL
            for (uint32_t &word : keys.words.at)
                word ^= (word >> 15 & 0x00010001) * magnitude_mask ^ in_each_key<Bits>(flip);
            if (offset != 0) {
                WG_UNROLL
                for (uint32_t &word : keys.words.at)
                    word = ((word + offset) & 0xFFFF) | ((word & 0xFFFF0000) + offset * 0x10000U);
            }
        }
        return keys;
    }

    /* An encoding that is faster, and under which the same keys reach `code`. It folds all 16-bit
     * floats as those of that code's sign, since the sign alone decides for the others. */
    WG_DEVICE topk_encoding for_comparing_with(code_t<Bits> code) const
    {
        if (sizeof(Bits) != 2 || offset != 0)
            return *this;
        const bool is_negative = (code ^ flip) >> TOP_BIT;
        return {static_cast<Bits>(is_negative ? flip ^ magnitude_mask : flip), 0, 0};
    }

    /* From now on, a code in an aligned range that starts at `low` comes as its distance from
     * there, and any other code as more than that range's span. */
    WG_DEVICE void count_from(Bits low)
    {
        if (sizeof(Bits) >= 4 || offset != 0)
            offset = static_cast<Bits>(offset - low);
        else
            flip ^= low;
    }
};

} // namespace wg

#endif
