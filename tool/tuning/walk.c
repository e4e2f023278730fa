#include "tuning/walk.h"

enum { ROUNDS = 6 };

/* SplitMix64's step. Shards of different releases must agree on it. */
uint64_t wg_scramble(uint64_t word)
{
    word += UINT64_C(0x9E3779B97F4A7C15);
    word = (word ^ word >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    word = (word ^ word >> 27) * UINT64_C(0x94D049BB133111EB);
    return word ^ word >> 31;
}

/* A Feistel network permutes the next power of four, and is applied until it lands below the size.
 */
uint64_t wg_walk(uint64_t size, uint64_t seed, uint64_t step)
{
    const int half_bits = (65 - __builtin_clzll((size - 1) | 1)) / 2;
    const uint64_t mask = (UINT64_C(1) << half_bits) - 1;
    do {
        uint64_t key = seed;
        for (int round = 0; round < ROUNDS; ++round) {
            key = wg_scramble(key);
            const uint64_t low = step & mask;
            step = low << half_bits | ((step >> half_bits ^ wg_scramble(key ^ low)) & mask);
        }
    } while (step >= size);
    return step;
}
