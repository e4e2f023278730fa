/* Hashes, for sampling, generating data and comparing arrays. */
#ifndef WG_HASH_CUH
#define WG_HASH_CUH

#include "common/sums.cuh"

namespace wg
{

/* SplitMix64's output function: a bijection in which every input bit reaches every output bit. */
WG_ANYWHERE uint64_t mix(uint64_t word)
{
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9U;
    word = (word ^ word >> 27) * 0x94D049BB133111EBU;
    return word ^ word >> 31;
}

/* Item `index` of the SplitMix64 sequence that starts from `state`. */
WG_ANYWHERE uint64_t split_mix(uint64_t state, uint64_t index)
{
    return mix(state + (index + 1) * 0x9E3779B97F4A7C15U);
}

/* Two collections of pairs can be compared, whatever their order, by the sums of these hashes. */
WG_ANYWHERE uint64_t hash_pair(uint64_t first, uint64_t second)
{
    return split_mix(split_mix(first, 0), second);
}

WG_ANYWHERE uint64_t hash_bits(uint128_t bits)
{
    return hash_pair(high_half(bits), low_half(bits));
}

/* Adds every lane's value to `total` with one atomic. All lanes of the wave must make the call. */
WG_DEVICE void add_to_total(uint64_t *total, uint64_t value)
{
    value = wave_sum(value);
    if (lane_index() == 0)
        atomic_add(total, value);
}

} // namespace wg

#endif
