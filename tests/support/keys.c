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

bool is_float(wg_type type)
{
    return type == WG_FLOAT || type == WG_DOUBLE;
}

uint64_t bits_at(keys array, uint64_t i)
{
    uint64_t bits = 0;
    memcpy(&bits, array.bytes + i * wg_type_size(array.type), wg_type_size(array.type));
    return bits;
}

void set_bits(keys array, uint64_t i, uint64_t bits)
{
    memcpy(array.bytes + i * wg_type_size(array.type), &bits, wg_type_size(array.type));
}

long double value_at(keys array, uint64_t i)
{
#define READ(id, T)                                                                                \
    if (array.type == (id))                                                                        \
        return (long double)((const T *)array.bytes)[i];
    WG_FOR_EACH_TYPE(READ)
    return 0;
}

void set_value(keys array, uint64_t i, double value)
{
    if (array.type == WG_FLOAT)
        ((float *)array.bytes)[i] = (float)value;
    else if (array.type == WG_DOUBLE)
        ((double *)array.bytes)[i] = value;
    else
        set_bits(array, i, (uint64_t)(int64_t)value);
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

keys random_keys(wg_type type, uint64_t count, key_shape shape)
{
    const keys array = new_keys(type, count);
    const uint64_t sign = UINT64_C(1) << (8 * wg_type_size(type) - 1);
    for (uint64_t i = 0; i < count; ++i) {
        set_bits(array, i, random_bits(shape, sign));
        if (isnan(value_at(array, i)))
            set_value(array, i, bits_at(array, i) & sign ? -INFINITY : INFINITY);
    }
    return array;
}

static int nan_side(long double value)
{
    return !isnan(value) ? 0 : signbit(value) ? -1 : 1;
}

static int compare_keys(keys array, uint64_t i, uint64_t j)
{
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
        set_bits(gathered, i, bits_at(array, bits_at(indices, i)));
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
        require(bits_at(actual, i) == bits_at(expected, i),
                "item %" PRIu64 " of %" PRIu64 " (%s) is %.21Lg, not %.21Lg", i, actual.count,
                wg_type_name(actual.type), value_at(actual, i), value_at(expected, i));
}
