#include "setup.h"

#include <stdlib.h>
#include <string.h>

#include "buffers.h"
#include "file_inputs.h"

static void free_args(wg_case *c)
{
    if (c->args && c->spec.benchmark->teardown)
        c->spec.benchmark->teardown(c->args);
    free(c->args);
    c->args = NULL;
}

static void run_setup(wg_case *c)
{
    const wg_benchmark *benchmark = c->spec.benchmark;
    c->buffer_bytes = 0;
    c->file_use = (wg_file_use){0};
    c->counters.count = 0;
    free_args(c);
    c->args = calloc(1, benchmark->args_bytes);
    if (c->args)
        benchmark->setup(c, c->args);
    else
        wg_out_of_memory(&c->status);
    wg_free_temporaries(c);
}

wg_case wg_size_case(const wg_case_spec *spec)
{
    wg_case c = {.spec = *spec, .is_sizing = true};
    run_setup(&c);
    wg_takes_all_files(&c);
    wg_close_case(&c);
    return c;
}

void wg_open_case(wg_case *c)
{
    const wg_case sized = wg_size_case(&c->spec);
    c->status = sized.status;
    if (wg_require_room(c, "the case", sized.buffer_bytes))
        run_setup(c);
}

void wg_refill_case(wg_case *c, uint64_t seed)
{
    memcpy(c->spares, c->buffers, c->buffer_count * sizeof *c->spares);
    c->buffer_count = 0;
    c->seed = seed;
    run_setup(c);
    for (uint32_t i = 0; i < WG_MAX_BUFFERS; ++i)
        wg_free_buffer(c, &c->spares[i]);
}

void wg_close_case(wg_case *c)
{
    free_args(c);
    wg_free_buffers_from(c, 0);
}
