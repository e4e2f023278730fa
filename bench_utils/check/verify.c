#include "verify.h"

#include "data/buffers.h"

bool wg_poison_outputs(wg_case *c, uint8_t byte)
{
    for (uint32_t i = 0; i < c->buffer_count; ++i)
        if (c->buffers[i].kind == WG_OUTPUT)
            wg_device_ok(c, c->backend->fill(c->buffers[i].data, byte, c->buffers[i].bytes));
    return c->status.code == WG_OK;
}

static bool digest_buffers(wg_case *c, wg_buffer_kind kind, uint64_t digests[WG_MAX_BUFFERS])
{
    const uint64_t bytes = WG_MAX_BUFFERS * sizeof(uint64_t);
    uint64_t *sums = wg_temporary(c, bytes);
    for (uint32_t i = 0; sums && i < c->buffer_count; ++i)
        if (c->buffers[i].kind == kind)
            wg_device_ok(c,
                         wg_digest(c->buffers[i].data, c->buffers[i].bytes, &sums[i], c->stream));
    return wg_copy(c, digests, sums, bytes);
}

void wg_seal_inputs(wg_case *c)
{
    uint64_t digests[WG_MAX_BUFFERS];
    if (digest_buffers(c, WG_INPUT, digests))
        for (uint32_t i = 0; i < c->buffer_count; ++i)
            c->buffers[i].digest = digests[i];
    wg_free_temporaries(c);
}

static void check_guard(wg_case *c, const char *name, const char *side, const unsigned char *guard)
{
    unsigned char bytes[WG_GUARD_BYTES];
    if (wg_copy(c, bytes, guard, sizeof bytes))
        for (size_t i = 0; i < sizeof bytes; ++i)
            if (bytes[i] != WG_GUARD_PATTERN)
                wg_fail(c, "wrote %s of %s", side, name);
}

static void check_guards(wg_case *c, const wg_buffer *buffer)
{
    check_guard(c, buffer->name, "before the start", buffer->data - WG_GUARD_BYTES);
    check_guard(c, buffer->name, "past the end", buffer->data + buffer->bytes);
}

bool wg_verify(wg_case *c, const wg_buffer *scratch)
{
    check_guards(c, scratch);
    for (uint32_t i = 0; i < c->buffer_count; ++i)
        check_guards(c, &c->buffers[i]);
    uint64_t digests[WG_MAX_BUFFERS];
    if (digest_buffers(c, WG_INPUT, digests))
        for (uint32_t i = 0; i < c->buffer_count; ++i)
            if (c->buffers[i].kind == WG_INPUT && c->buffers[i].digest != digests[i])
                wg_fail(c, "modified its input %s", c->buffers[i].name);
    c->checked_counters = c->counters;
    c->is_checking = true;
    if (c->status.code == WG_OK && c->spec.benchmark->check)
        c->spec.benchmark->check(c, c->args);
    c->is_checking = false;
    wg_free_temporaries(c);
    return c->status.code == WG_OK;
}

bool wg_verify_same_bits(wg_case *c, wg_first_outputs *first)
{
    uint64_t digests[WG_MAX_BUFFERS];
    if (!c->wants_same_bits || !digest_buffers(c, WG_OUTPUT, digests))
        return c->status.code == WG_OK;
    wg_first_outputs now = {.is_known = true, .seed = c->seed};
    for (uint32_t i = 0; i < c->buffer_count; ++i)
        now.digest += (2 * i + 1) * digests[i];
    if (!first->is_known || first->seed != now.seed)
        *first = now;
    if (now.digest != first->digest)
        wg_fail(c, "the outputs have other bits than after an earlier launch on the same input");
    wg_free_temporaries(c);
    return c->status.code == WG_OK;
}
