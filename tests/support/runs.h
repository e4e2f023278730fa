/* Inputs whose sums have one right answer, and runs of equal keys. */
#ifndef WG_TEST_RUNS_H
#define WG_TEST_RUNS_H

#include "cuts.h"
#include "device.h"

/* Floats are small whole numbers, whose sums are exact in any order. */
static inline keys exact_summands(wg_type type, uint64_t count)
{
    const keys values = random_keys(type, count, SHAPE_UNIFORM);
    for (uint64_t i = 0; is_float(type) && i < count; ++i)
        set_value(values, i, (double)random_from(1, 7));
    return values;
}

/* sums[i] += values[j]. Integers wrap. */
static inline void add_item(keys sums, uint64_t i, keys values, uint64_t j)
{
    if (is_float(sums.type))
        set_value(sums, i, (double)(value_at(sums, i) + value_at(values, j)));
    else
        set_bits(sums, i, bits_at(sums, i) + bits_at(values, j));
}

/* Neighbouring runs differ in one bit, which may be any. */
static inline keys keys_of_runs(wg_type type, keys offsets, uint64_t count)
{
    const keys runs = new_keys(type, count);
    wg_uint128 key = random_word();
    for (uint64_t run = 0; run + 1 < offsets.count; ++run) {
        key ^= (wg_uint128)1 << random_below(8 * wg_type_size(type));
        for (uint64_t i = bits_at(offsets, run); i < bits_at(offsets, run + 1); ++i)
            set_bits(runs, i, key);
    }
    return runs;
}

static inline keys random_runs(wg_type type, uint64_t count)
{
    return keys_of_runs(type, random_offsets(count, random_below(4) ? count : 2), count);
}

/* Half of all arrays are aligned, since those are loaded in another way. */
static inline uint64_t random_shift(void)
{
    return random_below(2) * random_below(17);
}

#endif
