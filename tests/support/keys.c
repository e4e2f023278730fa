#include "keys.h"

#include "test.h"

static uint64_t random_state = 1;
static void *allocations[1024];
static size_t allocation_count;

void seed_random(uint64_t seed)
{
    random_state = seed * 2 + 1;
}

uint64_t random_word(void)
{
    uint64_t word = 0;
    for (int half = 0; half < 2; ++half) {
        random_state = random_state * 6364136223846793005U + 1442695040888963407U;
        word = word << 32 | random_state >> 32;
    }
    return word;
}

uint64_t random_below(uint64_t limit)
{
    return limit ? random_word() % limit : 0;
}

keys new_keys(wg_type type, uint64_t count)
{
    require(allocation_count < WG_LENGTH(allocations), "%s", "too many arrays");
    const keys array = {type, count, calloc(count * wg_type_size(type) + 1, 1)};
    require(array.bytes, "%s", "out of memory");
    allocations[allocation_count++] = array.bytes;
    return array;
}

void free_all_keys(void)
{
    while (allocation_count > 0)
        free(allocations[--allocation_count]);
}

keys keys_of(wg_type type, uint64_t count, const double *values)
{
    const keys array = new_keys(type, count);
    for (uint64_t i = 0; i < count; ++i)
        set_value(array, i, values[i]);
    return array;
}

uint32_t random_from(uint32_t low, uint32_t high)
{
    return low + (uint32_t)random_below(high - low + 1);
}

uint64_t random_size(uint32_t max_bits)
{
    const uint64_t power = UINT64_C(1) << random_from(random_below(4) ? max_bits / 2 : 0, max_bits);
    return random_below(2) ? power + random_below(3) - 1 : random_below(power);
}

keys counting(wg_type type, uint64_t count)
{
    const keys values = new_keys(type, count);
    for (uint64_t i = 0; i < count; ++i)
        set_bits(values, i, i);
    return values;
}

keys part_of(keys array, uint64_t first, uint64_t count)
{
    return (keys){array.type, count, array.bytes + first * wg_type_size(array.type)};
}

keys copy_of(keys original)
{
    const keys copy = new_keys(original.type, original.count);
    memcpy(copy.bytes, original.bytes, original.count * wg_type_size(original.type));
    return copy;
}

wg_type next_arithmetic_type(wg_type type)
{
    return type == WG_DOUBLE ? WG_INT128 : type + 1;
}

bool is_float(wg_type type)
{
    return type == WG_FLOAT || type == WG_DOUBLE || wg_is_16_bit_float(type);
}

static int fraction_bits_of(wg_type type)
{
    return type == WG_DOUBLE ? 52 : type == WG_FLOAT ? 23 : type == WG_HALF ? 10 : 7;
}

static uint64_t sign_of(wg_type type)
{
    return UINT64_C(1) << (8 * wg_type_size(type) - 1);
}

static uint64_t infinity_of(wg_type type)
{
    return (sign_of(type) - 1) >> fraction_bits_of(type) << fraction_bits_of(type);
}

static double value_of_16_bit_float(wg_type type, uint64_t bits)
{
    const int fraction_bits = fraction_bits_of(type);
    const int bias = type == WG_HALF ? 15 : 127;
    const uint64_t magnitude = bits & 0x7FFF;
    const int exponent = magnitude >> fraction_bits ? (int)(magnitude >> fraction_bits) : 1;
    const uint64_t significand = magnitude - ((uint64_t)(exponent - 1) << fraction_bits);
    const double value = magnitude > infinity_of(type) ? NAN
                         : magnitude == infinity_of(type)
                             ? INFINITY
                             : ldexp((double)significand, exponent - bias - fraction_bits);
    return copysign(value, bits >> 15 ? -1 : 1);
}

/* Rounds toward zero. */
static uint64_t bits_of_16_bit_float(wg_type type, double value)
{
    uint64_t magnitude = isnan(value) ? 0x7FFF : 0;
    for (uint64_t bit = 0x4000; bit; bit /= 2)
        if (value_of_16_bit_float(type, magnitude | bit) <= fabs(value))
            magnitude |= bit;
    return (signbit(value) ? 0x8000 : 0) | magnitude;
}

wg_uint128 wide_bits_at(keys array, uint64_t i)
{
    wg_uint128 bits = 0;
    memcpy(&bits, array.bytes + i * wg_type_size(array.type), wg_type_size(array.type));
    return bits;
}

uint64_t bits_at(keys array, uint64_t i)
{
    return (uint64_t)wide_bits_at(array, i);
}

void set_bits(keys array, uint64_t i, wg_uint128 bits)
{
    memcpy(array.bytes + i * wg_type_size(array.type), &bits, wg_type_size(array.type));
}

long double value_at(keys array, uint64_t i)
{
#define READ(id, T)                                                                                \
    if (array.type == (id))                                                                        \
        return (long double)((const T *)array.bytes)[i];
    WG_FOR_EACH_TYPE(READ)
    WG_FOR_EACH_128_BIT_TYPE(READ)
    return wg_is_16_bit_float(array.type) ? value_of_16_bit_float(array.type, bits_at(array, i))
                                          : 0;
}

void set_value(keys array, uint64_t i, double value)
{
    if (array.type == WG_FLOAT)
        ((float *)array.bytes)[i] = (float)value;
    else if (array.type == WG_DOUBLE)
        ((double *)array.bytes)[i] = value;
    else if (wg_is_16_bit_float(array.type))
        set_bits(array, i, bits_of_16_bit_float(array.type, value));
    else
        set_bits(array, i, (wg_uint128)(int64_t)value);
}

static uint64_t random_bits(key_shape shape, uint64_t sign)
{
    const uint64_t word = random_word();
    switch (shape) {
    case SHAPE_SKEWED:
        return word & random_word() & random_word();
    case SHAPE_FEW_VALUES:
        return word % 7 * 3;
    case SHAPE_EXTREMES:
        return (word & 1 ? sign : 0) + (word >> 1) % 4 - 2;
    case SHAPE_CLUSTERS:
        return word % 50 * (sign / 25) + (word >> 32) % 1000;
    case SHAPE_CONSTANT:
        return 42;
    default:
        return word;
    }
}

/* Each half has the shape, so that many keys differ in one half alone. */
static keys random_128_bit_keys(wg_type type, uint64_t count, key_shape shape)
{
    const keys array = new_keys(type, count);
    const uint64_t sign = sign_of(WG_UINT64);
    for (uint64_t i = 0; i < count; ++i) {
        const uint64_t high =
            shape == SHAPE_CLUSTERS ? random_below(50) * (sign / 25) : random_bits(shape, sign);
        set_bits(array, i, (wg_uint128)high << 64 | random_bits(shape, sign));
    }
    return array;
}

keys random_keys(wg_type type, uint64_t count, key_shape shape)
{
    if (wg_is_128_bit(type))
        return random_128_bit_keys(type, count, shape);
    const keys array = new_keys(type, count);
    const uint64_t sign = sign_of(type);
    for (uint64_t i = 0; i < count; ++i) {
        set_bits(array, i, random_bits(shape, sign));
        if (isnan(value_at(array, i)))
            set_value(array, i, bits_at(array, i) & sign ? -INFINITY : INFINITY);
    }
    return array;
}

void plant_nans_and_zeros(keys array, uint64_t one_in)
{
    for (uint64_t i = 0; is_float(array.type) && i < array.count; ++i) {
        if (random_below(one_in))
            continue;
        const uint64_t sign = sign_of(array.type);
        const uint64_t infinity = infinity_of(array.type);
        const uint64_t magnitudes[] = {0, infinity, infinity + 1, sign - 1,
                                       infinity + 1 + random_below(sign - 1 - infinity)};
        const uint64_t magnitude = magnitudes[random_below(WG_LENGTH(magnitudes))];
        set_bits(array, i, random_below(2) * sign | magnitude);
    }
}

keys with_one_nan(keys array)
{
    const keys copy = copy_of(array);
    for (uint64_t i = 0; i < copy.count; ++i)
        if (isnan(value_at(copy, i)))
            set_bits(copy, i, sign_of(copy.type) - 1);
    return copy;
}

bool is_less(keys a, uint64_t i, keys b, uint64_t j)
{
#define COMPARE(id, T)                                                                             \
    if (a.type == (id))                                                                            \
        return (T)wide_bits_at(a, i) < (T)wide_bits_at(b, j);
    WG_FOR_EACH_128_BIT_TYPE(COMPARE)
    return value_at(a, i) < value_at(b, j);
}

bool is_same_key(keys a, uint64_t i, keys b, uint64_t j)
{
    return wide_bits_at(a, i) == wide_bits_at(b, j) ||
           (is_float(a.type) && value_at(a, i) == value_at(b, j));
}

static int nan_side(long double value)
{
    return !isnan(value) ? 0 : signbit(value) ? -1 : 1;
}

static int compare_keys(keys array, uint64_t i, uint64_t j)
{
    if (wg_is_128_bit(array.type))
        return is_less(array, j, array, i) - is_less(array, i, array, j);
    const long double a = value_at(array, i);
    const long double b = value_at(array, j);
    if (nan_side(a) != nan_side(b))
        return nan_side(a) - nan_side(b);
    if (nan_side(a))
        return nan_side(a) *
               ((bits_at(array, i) > bits_at(array, j)) - (bits_at(array, i) < bits_at(array, j)));
    return (a > b) - (a < b);
}

typedef struct ordering {
    keys array;
    int direction;
} ordering;

static int compare_indices(const void *a, const void *b, void *context)
{
    const ordering *by = context;
    const uint64_t i = *(const uint64_t *)a;
    const uint64_t j = *(const uint64_t *)b;
    const int order = by->direction * compare_keys(by->array, i, j);
    return order ? order : (i > j) - (i < j);
}

keys sorted_order(keys array, bool descending)
{
    const keys order = new_keys(WG_UINT64, array.count);
    for (uint64_t i = 0; i < array.count; ++i)
        set_bits(order, i, i);
    ordering by = {array, descending ? -1 : 1};
    qsort_r(order.bytes, order.count, sizeof(uint64_t), compare_indices, &by);
    return order;
}

keys gather(keys array, keys indices)
{
    const keys gathered = new_keys(array.type, indices.count);
    for (uint64_t i = 0; i < indices.count; ++i)
        set_bits(gathered, i, wide_bits_at(array, bits_at(indices, i)));
    return gathered;
}

keys sorted(keys array)
{
    return gather(array, sorted_order(array, false));
}

void assert_same_keys(keys actual, keys expected)
{
    assert_int_equal(actual.type, expected.type);
    assert_int_equal(actual.count, expected.count);
    for (uint64_t i = 0; i < actual.count; ++i)
        require(wide_bits_at(actual, i) == wide_bits_at(expected, i),
                "item %" PRIu64 " of %" PRIu64 " (%s) is %.21Lg, not %.21Lg", i, actual.count,
                wg_type_name(actual.type), value_at(actual, i), value_at(expected, i));
}
