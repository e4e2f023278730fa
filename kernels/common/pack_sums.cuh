/* The sum or maximum of a pack, and the types that sums are kept in. */
#ifndef WG_PACK_SUMS_CUH
#define WG_PACK_SUMS_CUH

#include "common/packed.cuh"
#include "common/sums.cuh"

namespace wg
{

/* Integer sums wrap, so the kernel for an unsigned type also serves the signed one. */
template <class T>
using summand_t = std::conditional_t<IS_INTEGER<T>, bits_t<T>, T>;

/* Items of 8 or 16 bits are summed in 32 bits, and wrap when they are stored. */
template <class T>
using sum_t = std::conditional_t<sizeof(T) >= 4, T,
                                 std::conditional_t<std::is_signed_v<T>, int32_t, uint32_t>>;

template <class T, class Op>
WG_DEVICE sum_t<T> reduce_pack(const word_pack<T> items, Op op)
{
    const uint32_t *words = items.words.at;
    if constexpr (sizeof(T) <= 2 && std::is_same_v<Op, add>) {
        /* Only the low 8 or 16 bits of the sum matter, and higher bits never affect them. So the
         * items are shifted down and added without being masked. */
        uint32_t sum = 0;
        WG_UNROLL
        for (uint32_t shift = 0; shift < 32; shift += 8 * sizeof(T))
            sum += (words[0] >> shift) + (words[1] >> shift) + (words[2] >> shift) +
                   (words[3] >> shift);
        return sum;
    } else {
        sum_t<T> sum = items.item(0);
        /* max_of ignores a NaN as its second operand, but would keep one as its first. */
        if constexpr (std::is_floating_point_v<T> && std::is_same_v<Op, larger>)
            sum = op(static_cast<T>(-INFINITY), sum);
        WG_UNROLL
        for (uint32_t j = 1; j < PACK_ITEMS<T>; ++j)
            sum = op(sum, sum_t<T>{items.item(j)});
        return sum;
    }
}

} // namespace wg

#endif
