/* Fills a case's inputs from the generators. */
#include <math.h>

#include "buffers.h"
#include "file_inputs.h"
#include "sort.h"

static wg_entropy entropy_of(wg_case *c)
{
    const uint64_t value = wg_read_optional_axis(c, "entropy", WG_AXIS_ENTROPY);
    return value ? (wg_entropy)value : WG_ENTROPY_1_000;
}

static wg_distribution distribution_of(wg_case *c)
{
    return (wg_distribution)wg_read_optional_axis(c, "distribution", WG_AXIS_QUIET_CHOICE);
}

static bool holds(wg_type type, double value)
{
    if (type == WG_HALF)
        return fabs(value) <= 65504;
    if (wg_is_float(type))
        return isfinite(type == WG_DOUBLE ? value : (double)(float)value);
    const bool is_signed = !wg_is_unsigned(type);
    const double limit = ldexp(1, 8 * (int)wg_type_size(type) - is_signed);
    return value == floor(value) && value < limit && value >= (is_signed ? -limit : 0);
}

static void recode_halves(wg_case *c, void *items, wg_type type, uint64_t count)
{
    if (wg_is_16_bit_float(type) && wg_device_ok(c, NULL))
        wg_device_ok(c, wg_recode_halves(items, items, count, c->stream));
}

static void generate(wg_case *c, void *items, const char *name, wg_type type, uint64_t count,
                     const wg_data *data, wg_distribution distribution)
{
    const bool is_sorted = data->sorted || distribution == WG_SORTED || distribution == WG_REVERSED;
    void *unsorted = is_sorted ? wg_temporary(c, count * wg_type_size(type)) : items;
    if (!unsorted ||
        !wg_device_ok(c, wg_generate_from(distribution, unsorted, type, count, data,
                                          wg_source_of(c, name), c->stream)) ||
        !is_sorted)
        return;
    recode_halves(c, unsorted, type, count);
    if (wg_device_ok(c, NULL))
        wg_device_ok(c,
                     wg_sort_items(items, unsorted, wg_is_16_bit_float(type) ? WG_INT16 : type,
                                   count, distribution == WG_REVERSED && !data->sorted, c->stream));
    recode_halves(c, items, type, count);
}

const void *wg_input(wg_case *c, const char *name, wg_type type, uint64_t count, wg_data data)
{
    if (type == WG_NO_TYPE)
        return NULL;
    const wg_user_array *file = wg_use_file(c, name);
    if (file)
        return wg_file_input(c, file, type, count, &data);
    if (data.has_range && !(holds(type, data.min) && holds(type, data.max) && data.min <= data.max))
        wg_set_error(&c->status, WG_BAD_INPUT, "%s: [%g, %g] is not a range of %s", name, data.min,
                     data.max, wg_type_name(type));
    if (data.entropy == WG_ENTROPY_OF_CASE && !data.counting)
        data.entropy = entropy_of(c);
    const wg_distribution distribution = data.counting ? WG_UNIFORM : distribution_of(c);
    void *items = wg_add_buffer(c, name, WG_INPUT, (wg_shape){.type = type, .count = count});
    const uint32_t first_temporary = c->buffer_count;
    if (items)
        generate(c, items, name, type, count, &data, distribution);
    wg_free_buffers_from(c, first_temporary);
    return items;
}

/* Gives the first side all the low items, and the second side the rest. */
static void split(wg_case *c, const char *items, void *first, uint64_t first_bytes, void *second,
                  uint64_t second_bytes)
{
    if (wg_copy(c, first, items, first_bytes))
        wg_copy(c, second, items + first_bytes, second_bytes);
}

static void deal_sides(wg_case *c, wg_deal_args deal, wg_distribution distribution)
{
    const uint64_t size = wg_type_size(deal.type);
    const uint64_t count = deal.lhs_count + deal.rhs_count;
    char *items = wg_temporary(c, count * size);
    if (items)
        generate(c, items, "keys", deal.type, count,
                 &(wg_data){.entropy = WG_ENTROPY_1_000, .sorted = true}, distribution);
    deal.items = items;
    deal.scratch = wg_temporary(c, WG_DEAL_SCRATCH_BYTES);
    if (distribution == WG_SORTED)
        split(c, items, deal.lhs, deal.lhs_count * size, deal.rhs, deal.rhs_count * size);
    else if (distribution == WG_REVERSED)
        split(c, items, deal.rhs, deal.rhs_count * size, deal.lhs, deal.lhs_count * size);
    else if (deal.scratch)
        wg_device_ok(c, wg_deal(&deal, c->stream));
}

void wg_dealt_inputs(wg_case *c, wg_type type, const void **lhs, uint64_t lhs_count,
                     const void **rhs, uint64_t rhs_count)
{
    const wg_user_array *lhs_file = wg_use_file(c, "lhs");
    const wg_user_array *rhs_file = wg_use_file(c, "rhs");
    if (lhs_file && rhs_file) {
        const wg_data sorted = {.sorted = true};
        *lhs = wg_file_input(c, lhs_file, type, lhs_count, &sorted);
        *rhs = wg_file_input(c, rhs_file, type, rhs_count, &sorted);
        return;
    }
    if (lhs_file || rhs_file)
        wg_refuse(c, "lhs and rhs are generated together, so give files for both or for neither");

    wg_deal_args deal = {.type = type, .lhs_count = lhs_count, .rhs_count = rhs_count};
    deal.entropy = entropy_of(c);
    deal.source = wg_source_of(c, "sides");
    *lhs = deal.lhs =
        wg_add_buffer(c, "lhs", WG_INPUT, (wg_shape){.type = type, .count = lhs_count});
    *rhs = deal.rhs =
        wg_add_buffer(c, "rhs", WG_INPUT, (wg_shape){.type = type, .count = rhs_count});
    const uint32_t first_temporary = c->buffer_count;
    deal_sides(c, deal, distribution_of(c));
    wg_free_buffers_from(c, first_temporary);
}
