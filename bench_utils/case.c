#include "case.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "values.h"

static void run_setup(wg_case *c, bool is_sizing)
{
    c->is_sizing = is_sizing;
    c->buffer_bytes = 0;
    c->args = calloc(1, c->benchmark->args_bytes);
    if (c->args)
        c->benchmark->setup(c, c->args);
    else
        wg_out_of_memory(&c->status);
    c->is_sizing = false;
}

void wg_size_case(wg_case *c)
{
    run_setup(c, true);
    wg_close_case(c);
}

void wg_open_case(wg_case *c)
{
    c->status = (wg_status){.code = WG_OK};
    wg_size_case(c);
    if (!wg_require_room(c, "the case", c->buffer_bytes))
        return;
    run_setup(c, false);
    wg_seal_inputs(c);
    wg_free_temporaries(c);
}

void wg_close_case(wg_case *c)
{
    while (c->buffer_count > 0)
        wg_free_buffer(c, &c->buffers[--c->buffer_count]);
    free(c->args);
    c->args = NULL;
}

bool wg_reset_case(wg_case *c)
{
    if (c->benchmark->reset && c->status.code == WG_OK) {
        c->benchmark->reset(c, c->args);
        wg_free_temporaries(c);
    }
    return c->status.code == WG_OK;
}

bool wg_check_case(wg_case *c, const wg_buffer *scratch)
{
    if (wg_check_buffers(c, scratch))
        c->benchmark->check(c, c->args);
    wg_free_temporaries(c);
    return c->status.code == WG_OK;
}

/* 0 where the subalgo does not use the axis. */
static uint64_t axis_value(wg_case *c, const char *name, wg_axis_kind kind)
{
    for (uint32_t i = 0; i < c->axes->own_count; ++i) {
        const wg_axis *axis = &c->axes->at[i].declared;
        const wg_axis_kind its_kind = axis->kind == WG_AXIS_SIZE ? WG_AXIS_COUNT : axis->kind;
        if (its_kind == kind && strcmp(axis->name, name) == 0)
            return c->point->values[i] == WG_UNUSED_AXIS ? 0 : c->point->values[i];
    }
    wg_set_error(&c->status, WG_BAD_INPUT, "the benchmark declares no axis %s of the kind it reads",
                 name);
    return 0;
}

uint64_t wg_axis_count(wg_case *c, const char *axis)
{
    return axis_value(c, axis, WG_AXIS_COUNT);
}

wg_type wg_axis_type(wg_case *c, const char *axis)
{
    return (wg_type)axis_value(c, axis, WG_AXIS_TYPE);
}

uint32_t wg_axis_choice(wg_case *c, const char *axis)
{
    return (uint32_t)axis_value(c, axis, WG_AXIS_CHOICE);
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
