#include "primitive.h"

enum { SCRATCH_ALIGNMENT = 256 };

static wg_error launch_in_own_scratch(const wg_impl *row, wg_call call)
{
    const wg_error refusal = wg_allocate_on_stream(&call.scratch, call.scratch_bytes, call.stream);
    if (refusal)
        return refusal;
    const wg_error of_launch = row->launch(&call);
    const wg_error of_free = wg_free_on_stream(call.scratch, call.stream);
    return of_launch ? of_launch : of_free;
}

static wg_error launch_in(char *scratch, size_t bytes, const wg_impl *row, wg_call call)
{
    const size_t padding = -(uintptr_t)scratch % SCRATCH_ALIGNMENT;
    if (call.scratch_bytes > 0) {
        if (bytes < padding + call.scratch_bytes)
            return "the scratch is smaller than the call with NULL scratch asks for";
        call.scratch = scratch + padding;
    }
    return row->launch(&call);
}

wg_error wg_run_primitive(wg_primitive primitive, void *scratch, size_t *scratch_bytes,
                          wg_stream stream)
{
    const bool is_sizing = !scratch && scratch_bytes;
    if (primitive.args_error && !(is_sizing && wg_is_null_buffer_error(primitive.args_error)))
        return primitive.args_error;
    if (scratch && !scratch_bytes)
        return "there is scratch, but scratch_bytes is NULL";
    const wg_impl *row = wg_find_impl(primitive.native(), "native", primitive.type);
    if (!row)
        return WG_UNSUPPORTED("no kernel serves this type");

    wg_call call = {.args = primitive.args, .policy = row->policy, .stream = stream};
    call.scratch_bytes = row->scratch_bytes(&call);
    if (!is_sizing)
        return scratch ? launch_in(scratch, *scratch_bytes, row, call)
                       : launch_in_own_scratch(row, call);
    /* With room to align it. An allocation of 0 bytes could be NULL, and the launch only size. */
    *scratch_bytes = call.scratch_bytes + SCRATCH_ALIGNMENT;
    return NULL;
}
