/* Fills a case's inputs from the generators. */
#include <math.h>

#include <warpgauge/algorithms.h>

#include "case.h"

/* Each buffer draws from the sequence that its name hashes to (FNV-1a). */
static wg_source source_of(const wg_case *c, const char *name)
{
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (; *name; ++name)
        hash = (hash ^ (unsigned char)*name) * UINT64_C(0x100000001B3);
    return (wg_source){.seed = c->seed, .sequence = hash};
}

static wg_entropy entropy_of(const wg_case *c)
{
    const uint64_t value = wg_point_value(c->axes, c->point, "entropy");
    return value == WG_UNUSED_AXIS ? WG_ENTROPY_1_000 : (wg_entropy)value;
}

static bool holds(wg_type type, double value)
{
    if (type == WG_FLOAT || type == WG_DOUBLE)
        return isfinite(type == WG_FLOAT ? (double)(float)value : value);
    const bool is_signed = type <= WG_INT64;
    const double limit = ldexp(1, 8 * (int)wg_type_size(type) - is_signed);
    return value == floor(value) && value < limit && value >= (is_signed ? -limit : 0);
}

static void sort_into(wg_case *c, void *sorted, const void *items, wg_type type, uint64_t count)
{
    const wg_sort_args args = {.type = type, .keys = items, .count = count, .result = sorted};
    const wg_impl *sort = wg_find_impl(wg_sort_vendor(), "vendor", type);
    wg_call call = {.args = &args, .policy = sort->policy, .stream = c->stream};
    call.scratch_bytes = sort->scratch_bytes ? sort->scratch_bytes(&call) : 0;
    call.scratch = wg_temporary(c, call.scratch_bytes);
    if (call.scratch)
        wg_device_ok(c, sort->launch(&call));
}

static void generate(wg_case *c, void *items, const char *name, wg_type type, uint64_t count,
                     const wg_data *data)
{
    void *unsorted = data->sorted ? wg_temporary(c, count * wg_type_size(type)) : items;
    if (unsorted &&
        wg_device_ok(c, wg_generate(unsorted, type, count, data, source_of(c, name), c->stream)) &&
        data->sorted)
        sort_into(c, items, unsorted, type, count);
}

/* Frees what generating took, but not the temporaries of the benchmark's own `setup`. */
static void free_buffers_from(wg_case *c, uint32_t first)
{
    while (c->buffer_count > first)
        wg_free_buffer(c, &c->buffers[--c->buffer_count]);
}

const void *wg_input(wg_case *c, const char *name, wg_type type, uint64_t count, wg_data data)
{
    if (type != WG_NO_TYPE && data.has_range &&
        !(holds(type, data.min) && holds(type, data.max) && data.min <= data.max))
        wg_set_error(&c->status, WG_BAD_INPUT, "%s: [%g, %g] is not a range of %s", name, data.min,
                     data.max, wg_type_name(type));
    if (data.entropy == WG_ENTROPY_OF_CASE)
        data.entropy = entropy_of(c);
    void *items = wg_add_buffer(c, name, WG_INPUT, type, count);
    const uint32_t first_temporary = c->buffer_count;
    if (items)
        generate(c, items, name, type, count, &data);
    free_buffers_from(c, first_temporary);
    return items;
}

void wg_dealt_inputs(wg_case *c, wg_type type, const void **lhs, uint64_t lhs_count,
                     const void **rhs, uint64_t rhs_count)
{
    wg_deal_args deal = {.type = type, .lhs_count = lhs_count, .rhs_count = rhs_count};
    deal.entropy = entropy_of(c);
    deal.source = source_of(c, "sides");
    *lhs = deal.lhs = wg_add_buffer(c, "lhs", WG_INPUT, type, lhs_count);
    *rhs = deal.rhs = wg_add_buffer(c, "rhs", WG_INPUT, type, rhs_count);

    const uint32_t first_temporary = c->buffer_count;
    const uint64_t count = lhs_count + rhs_count;
    void *items = wg_temporary(c, count * wg_type_size(type));
    if (items)
        generate(c, items, "keys", type, count,
                 &(wg_data){.entropy = WG_ENTROPY_1_000, .sorted = true});
    deal.items = items;
    deal.scratch = wg_temporary(c, WG_DEAL_SCRATCH_BYTES);
    if (deal.scratch)
        wg_device_ok(c, wg_deal(&deal, c->stream));
    free_buffers_from(c, first_temporary);
}
