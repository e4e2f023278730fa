/* Holds an output against a reference in host memory. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "data/case.h"

enum { CHUNK_BYTES = 1 << 22 };

static long double half_value(uint16_t bits, int fraction_bits)
{
    const int top = (1 << (15 - fraction_bits)) - 1;
    const int exponent = (bits >> fraction_bits) & top;
    const int fraction = bits & ((1 << fraction_bits) - 1);
    const double magnitude = exponent == top
                                 ? (fraction ? NAN : INFINITY)
                                 : ldexp(fraction + (exponent ? 1 << fraction_bits : 0),
                                         (exponent ? exponent : 1) - top / 2 - fraction_bits);
    return bits >> 15 ? -magnitude : magnitude;
}

/* A long double holds every item exactly but a 128-bit integer, so integers keep their bits too. */
typedef struct number {
    long double value;
    bool is_integer;
    wg_uint128 magnitude;
} number;

static number integer_of(long double value, wg_uint128 bits)
{
    return (number){value, true, value < 0 ? 0 - bits : bits};
}

static number item_at(const void *items, wg_type type, uint64_t index)
{
#define READ(id, T)                                                                                \
    case id: {                                                                                     \
        T item;                                                                                    \
        memcpy(&item, (const char *)items + index * sizeof item, sizeof item);                     \
        return wg_is_float(id) ? (number){.value = (long double)item}                              \
                               : integer_of((long double)item, (wg_uint128)item);                  \
    }
    switch (type) {
        WG_FOR_EACH_TYPE(READ)
        WG_FOR_EACH_128_BIT_TYPE(READ)
    default:
        return (number){.value =
                            half_value(((const uint16_t *)items)[index], type == WG_HALF ? 10 : 7)};
    }
#undef READ
}

static long double distance_of(number a, number b)
{
    if (!a.is_integer || !b.is_integer || (a.value < 0) != (b.value < 0))
        return a.value == b.value ? 0 : fabsl(a.value - b.value);
    return (long double)(a.magnitude < b.magnitude ? b.magnitude - a.magnitude
                                                   : a.magnitude - b.magnitude);
}

typedef struct spelling {
    char text[48];
} spelling;

static spelling spell(number item, wg_type type)
{
    spelling s;
    if (!item.is_integer) {
        snprintf(s.text, sizeof s.text, "%.*Lg", type == WG_DOUBLE ? 17 : 9, item.value);
        return s;
    }
    /* printf has no 128-bit integers. */
    char digits[40] = "";
    size_t first = sizeof digits - 1;
    do
        digits[--first] = (char)('0' + (int)(item.magnitude % 10));
    while (item.magnitude /= 10);
    snprintf(s.text, sizeof s.text, "%s%s", item.value < 0 ? "-" : "", digits + first);
    return s;
}

typedef struct tally {
    uint64_t wrong;
    uint64_t first; /* of the wrong items */
    number found;
    long double largest;
} tally;

static void count_item(tally *t, uint64_t index, number found, number wanted,
                       wg_tolerance tolerance)
{
    const long double difference = distance_of(found, wanted);
    if (difference == 0 || (isnan(found.value) && isnan(wanted.value)))
        return;
    t->largest = fmaxl(t->largest, difference);
    if (isfinite(difference) &&
        difference <= tolerance.absolute + tolerance.relative * fabsl(wanted.value))
        return;
    if (t->wrong++ == 0) {
        t->first = index;
        t->found = found;
    }
}

static const wg_buffer *output_at(const wg_case *c, const void *data)
{
    for (const wg_buffer *buffer = c->buffers; buffer < c->buffers + c->buffer_count; ++buffer)
        if (buffer->data == data && buffer->kind == WG_OUTPUT)
            return buffer;
    return NULL;
}

double wg_expect(wg_case *c, const void *output, const void *expected, wg_type type, uint64_t count,
                 wg_tolerance tolerance)
{
    const wg_buffer *buffer = output_at(c, output);
    if (c->status.code != WG_OK)
        return NAN;
    if (!buffer || wg_type_size(type) == 0 || (count > 0 && !expected)) {
        wg_refuse(c, "a check must compare an output of its case with items of some wg_type");
        return NAN;
    }
    if (count != buffer->shape.count)
        wg_refuse(c, "%s has %" PRIu64 " items, but its reference has %" PRIu64, buffer->name,
                  buffer->shape.count, count);
    if (!(tolerance.relative >= 0 && tolerance.absolute >= 0))
        wg_refuse(c, "the tolerance for %s is negative, or no number", buffer->name);

    WG_SCOPED wg_pool scratch = {0};
    const wg_type own = buffer->shape.type;
    const uint64_t size = wg_type_size(own);
    const uint64_t chunk_count = count < CHUNK_BYTES / size ? count : CHUNK_BYTES / size;
    void *chunk = wg_take(&scratch, chunk_count, size);
    tally t = {0};
    for (uint64_t start = 0; start < count; start += chunk_count) {
        const uint64_t length = count - start < chunk_count ? count - start : chunk_count;
        if (!wg_copy(c, chunk, buffer->data + start * size, length * size))
            break;
        if (own == type && memcmp(chunk, (const char *)expected + start * size, length * size) == 0)
            continue;
        for (uint64_t i = 0; i < length; ++i)
            count_item(&t, start + i, item_at(chunk, own, i), item_at(expected, type, start + i),
                       tolerance);
    }
    if (t.wrong > 0)
        wg_fail(c, "%s[%" PRIu64 "] is %s, not %s; %" PRIu64 " of %" PRIu64 " items are wrong",
                buffer->name, t.first, spell(t.found, own).text,
                spell(item_at(expected, type, t.first), type).text, t.wrong, count);
    return c->status.code == WG_OK ? (double)t.largest : NAN;
}
