#include "case.h"

#include <inttypes.h>
#include <string.h>

#include "base/fingerprint.h"
#include "base/free_values.h"
#include "base/values.h"

/* Sizes are read as counts, and both kinds of choice alike. */
static wg_axis_kind read_as(wg_axis_kind kind)
{
    return kind == WG_AXIS_SIZE           ? WG_AXIS_COUNT
           : kind == WG_AXIS_QUIET_CHOICE ? WG_AXIS_CHOICE
                                          : kind;
}

static bool find_axis(const wg_case *c, const char *name, wg_axis_kind kind, uint32_t *index)
{
    for (*index = 0; *index < c->spec.axis_count; ++*index) {
        const wg_axis *axis = c->spec.axes[*index];
        if ((axis->kind == kind || read_as(axis->kind) == kind) && strcmp(axis->name, name) == 0)
            return true;
    }
    return false;
}

bool wg_find_case_axis(wg_case *c, const char *name, wg_axis_kind kind, uint32_t *index)
{
    return find_axis(c, name, kind, index) ||
           wg_set_error(&c->status, WG_BAD_INPUT,
                        "the benchmark declares no axis %s of the kind it reads", name);
}

static uint64_t read_at(wg_case *c, uint32_t index)
{
    c->file_use.axes_read |= 1U << index;
    return c->spec.values[index] == WG_UNUSED_AXIS ? 0 : c->spec.values[index];
}

uint64_t wg_read_axis(wg_case *c, const char *name, wg_axis_kind kind)
{
    uint32_t index = 0;
    return wg_find_case_axis(c, name, kind, &index) ? read_at(c, index) : 0;
}

uint64_t wg_read_optional_axis(wg_case *c, const char *name, wg_axis_kind kind)
{
    uint32_t index = 0;
    return find_axis(c, name, kind, &index) ? read_at(c, index) : 0;
}

uint64_t wg_axis_count(wg_case *c, const char *axis)
{
    return wg_read_axis(c, axis, WG_AXIS_COUNT);
}

wg_type wg_axis_type(wg_case *c, const char *axis)
{
    return (wg_type)wg_read_axis(c, axis, WG_AXIS_TYPE);
}

uint32_t wg_axis_choice(wg_case *c, const char *axis)
{
    return (uint32_t)wg_read_axis(c, axis, WG_AXIS_CHOICE);
}

double wg_axis_float(wg_case *c, const char *axis)
{
    return (wg_free_value){wg_read_axis(c, axis, WG_AXIS_FLOAT)}.number;
}

const char *wg_axis_string(wg_case *c, const char *axis)
{
    const wg_free_value value = {wg_read_axis(c, axis, WG_AXIS_STRING)};
    return value.bits ? value.text : "";
}

wg_source wg_source_of(const wg_case *c, const char *name)
{
    return (wg_source){.seed = c->seed, .sequence = wg_fingerprint(name)};
}

uint64_t wg_multiply(wg_case *c, uint64_t a, uint64_t b)
{
    if (b == 0 || a <= WG_MAX_COUNT / b)
        return a * b;
    wg_set_error(&c->status, WG_BAD_INPUT,
                 "size overflow: %" PRIu64 " x %" PRIu64 " is more than 2^63 - 1", a, b);
    return 0;
}

void wg_set_items(wg_case *c, uint64_t items)
{
    c->items = items;
}

void wg_set_bytes(wg_case *c, uint64_t bytes)
{
    c->has_own_bytes = true;
    c->own_bytes = bytes;
}

uint64_t wg_case_bytes(const wg_case *c)
{
    return c->has_own_bytes ? c->own_bytes : c->buffer_bytes;
}

void wg_leave_stream_unheld(wg_case *c)
{
    c->is_unheld = true;
}

void wg_check_second_input(wg_case *c)
{
    c->wants_second_input = true;
}

void wg_check_same_bits(wg_case *c)
{
    c->wants_same_bits = true;
}

void wg_leave_unchecked(wg_case *c)
{
    c->is_unchecked = true;
}

void wg_leave_out_reset(wg_case *c)
{
    c->needs_no_reset = true;
}

bool wg_has_reset(const wg_case *c)
{
    return c->spec.benchmark->reset && !c->needs_no_reset;
}

const void *wg_case_context(const wg_case *c)
{
    return c->spec.benchmark->context;
}

void wg_refuse(wg_case *c, const char *format, ...)
{
    /* Bad input must not hide behind a case that would have been skipped anyway. */
    if (c->status.code == WG_SKIPPED)
        c->status.code = WG_OK;
    va_list arguments;
    va_start(arguments, format);
    wg_vset_error(&c->status, WG_BAD_INPUT, format, arguments);
    va_end(arguments);
}

void wg_skip(wg_case *c, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wg_vset_error(&c->status, WG_SKIPPED, format, arguments);
    va_end(arguments);
}

void wg_fail(wg_case *c, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    wg_vset_error(&c->status, WG_WRONG_RESULT, format, arguments);
    va_end(arguments);
}

wg_stream wg_case_stream(const wg_case *c)
{
    return c->stream;
}

bool wg_device_ok(wg_case *c, wg_error error)
{
    if (error)
        wg_set_error(&c->status, WG_ENVIRONMENT, "device error: %s", error);
    return c->status.code == WG_OK;
}

bool wg_copy(wg_case *c, void *to, const void *from, uint64_t bytes)
{
    return c->status.code == WG_OK && !c->is_sizing &&
           wg_device_ok(c, c->backend->copy(to, from, bytes)) &&
           wg_device_ok(c, c->backend->synchronize());
}
