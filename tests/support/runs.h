/* Inputs whose sums have one right answer, and runs of equal keys. */
#ifndef WG_TEST_RUNS_H
#define WG_TEST_RUNS_H

#include <string.h>

#include "cuts.h"
#include "device.h"

enum { INTEGER_TYPES = 10, ARITHMETIC_TYPES = 12 };

/* Goes round the integer types and then the two floats. */
static inline wg_type arithmetic_type(uint64_t number)
{
    static const wg_type types[ARITHMETIC_TYPES] = {WG_INT8,   WG_INT16,   WG_INT32,  WG_INT64,
                                                    WG_INT128, WG_UINT8,   WG_UINT16, WG_UINT32,
                                                    WG_UINT64, WG_UINT128, WG_FLOAT,  WG_DOUBLE};
    return types[number % ARITHMETIC_TYPES];
}

static inline wg_type random_integer_type(void)
{
    return arithmetic_type(random_below(INTEGER_TYPES));
}

/* a[i] == b[j], as C compares them. */
static inline bool is_equal(keys a, uint64_t i, keys b, uint64_t j)
{
    return is_float(a.type) ? value_at(a, i) == value_at(b, j)
                            : wide_bits_at(a, i) == wide_bits_at(b, j);
}

/* Gives a call the one item. The bytes that it does not use are not 0. */
static inline void set_scalar(wg_scalar *scalar, uint64_t *high, keys item)
{
    uint64_t halves[2] = {random_word(), random_word()};
    memcpy(halves, item.bytes, wg_type_size(item.type));
    scalar->u64 = halves[0];
    *high = halves[1];
}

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
        set_bits(sums, i, wide_bits_at(sums, i) + wide_bits_at(values, j));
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
