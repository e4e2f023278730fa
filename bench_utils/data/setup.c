#include "setup.h"

#include <stdlib.h>
#include <string.h>

#include "buffers.h"
#include "file_inputs.h"

enum { MIN_DATA_SETS = 3 };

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

uint32_t wg_count_sets(const wg_case *c)
{
    return c->sets ? c->set_count : 1;
}

void wg_use_set(wg_case *c, uint32_t index)
{
    if (index == c->current_set)
        return;
    wg_data_set *left = &c->sets[c->current_set];
    left->seed = c->seed;
    left->args = c->args;
    left->buffer_count = c->buffer_count;
    memcpy(left->buffers, c->buffers, c->buffer_count * sizeof *c->buffers);
    const wg_data_set *next = &c->sets[index];
    c->seed = next->seed;
    c->args = next->args;
    c->buffer_count = next->buffer_count;
    memcpy(c->buffers, next->buffers, c->buffer_count * sizeof *c->buffers);
    c->current_set = index;
}

/* Between two uses of a set, the others pass twice the cache's size through it, if so many fit the
 * limit. */
static uint32_t sets_to_evict(uint64_t cache_bytes, uint64_t set_bytes)
{
    const uint64_t wanted = set_bytes > 0 ? 2 + 2 * cache_bytes / set_bytes : 0;
    return wanted < MIN_DATA_SETS      ? MIN_DATA_SETS
           : wanted > WG_MAX_DATA_SETS ? WG_MAX_DATA_SETS
                                       : (uint32_t)wanted;
}

void wg_open_rotating_case(wg_case *c, uint64_t cache_bytes)
{
    const wg_case sized = wg_size_case(&c->spec);
    const uint32_t count = sets_to_evict(cache_bytes, sized.buffer_bytes);
    c->status = sized.status;
    /* One set that fits cannot overflow when it is multiplied. */
    if (!wg_require_room(c, "the case", sized.buffer_bytes) ||
        !wg_require_room(c, "the case with --inputs=fresh", count * sized.buffer_bytes))
        return;
    c->sets = calloc(count, sizeof *c->sets);
    if (!c->sets) {
        wg_out_of_memory(&c->status);
        return;
    }
    c->set_count = count;
    /* The seeds between these are for the second inputs. */
    for (uint32_t i = 0; i < count; ++i)
        c->sets[i].seed = c->seed + UINT64_C(2) * i;
    /* The first set comes last, so that items, bytes and counters are those of the run's seed. */
    for (uint32_t i = count; i-- > 0 && c->status.code == WG_OK;) {
        wg_use_set(c, i);
        run_setup(c);
    }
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
    for (uint32_t i = wg_count_sets(c); i-- > 0;) {
        wg_use_set(c, i);
        free_args(c);
        wg_free_buffers_from(c, 0);
    }
    free(c->sets);
    c->sets = NULL;
}
