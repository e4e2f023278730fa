/* Host arrays of any element type, and plain C references for them. */
#ifndef WG_TEST_KEYS_H
#define WG_TEST_KEYS_H

#include <warpgauge/types.h>

typedef struct keys {
    wg_type type;
    uint64_t count;
    unsigned char *bytes;
} keys;

typedef enum key_shape {
    SHAPE_UNIFORM,
    SHAPE_SKEWED,
    SHAPE_FEW_VALUES,
    SHAPE_EXTREMES, /* the ends of the type's range, and both zeros */
    SHAPE_CLUSTERS, /* far apart, each of keys that differ in their low bits only */
    SHAPE_CONSTANT,
    SHAPE_COUNT
} key_shape;

void seed_random(uint64_t seed);
uint64_t random_word(void);
uint64_t random_below(uint64_t limit);
uint32_t random_from(uint32_t low, uint32_t high);
/* Up to about 2^max_bits; often a power of two or next to one. */
uint64_t random_size(uint32_t max_bits);

/* These live until free_all_keys. */
keys new_keys(wg_type type, uint64_t count);
keys keys_of(wg_type type, uint64_t count, const double *values);
/* Never NaN. */
keys random_keys(wg_type type, uint64_t count, key_shape shape);
/* Turns about one float in `one_in` into a zero, an infinity or some NaN, of either sign. */
void plant_nans_and_zeros(keys array, uint64_t one_in);
/* A copy in which every NaN is the greatest NaN. Its sorted_order is that of nans_last. */
keys with_one_nan(keys array);
/* 0, 1, 2, ... */
keys counting(wg_type type, uint64_t count);
/* A view, not a copy. */
keys part_of(keys array, uint64_t first, uint64_t count);
keys copy_of(keys original);
void free_all_keys(void);

#define KEYS(type, ...)                                                                            \
    keys_of(type, sizeof((double[]){__VA_ARGS__}) / sizeof(double), (double[]){__VA_ARGS__})

/* For a loop from WG_INT8 to WG_UINT128 that leaves out the 16-bit floats. */
wg_type next_arithmetic_type(wg_type type);
bool is_float(wg_type type);
/* Of a 128-bit integer, only the low half. */
uint64_t bits_at(keys array, uint64_t i);
wg_uint128 wide_bits_at(keys array, uint64_t i);
void set_bits(keys array, uint64_t i, wg_uint128 bits);
/* Exact for every type of up to 64 bits. */
long double value_at(keys array, uint64_t i);
void set_value(keys array, uint64_t i, double value);

/* a[i] < b[j], exactly. */
bool is_less(keys a, uint64_t i, keys b, uint64_t j);
/* a[i] == b[j], or they have the same bits. */
bool is_same_key(keys a, uint64_t i, keys b, uint64_t j);

/* The indices of a stable sort by `<`, with NaNs at the end that their sign names. */
keys sorted_order(keys array, bool descending);
keys gather(keys array, keys indices);
keys sorted(keys array);

void assert_same_keys(keys actual, keys expected);

#endif
