#include "suite/shards.h"

#include <inttypes.h>

#include "base/json.h"
#include "results/identity.h"

/* Roughly an H100's wall time for a row under --precision, its checks included. */
static const double SECONDS_PER_ROW = 0.015;
static const double SECONDS_PER_BYTE = 2.5e-11;

static double cost_by_size(const wg_selected_case *c)
{
    const wg_row_size size = wg_size_of_row(c->keys[0]);
    return (double)json_array_size(c->rows) *
           (SECONDS_PER_ROW + SECONDS_PER_BYTE * size.elements * size.item_bytes);
}

static double cost_of(const wg_selected_case *c, const json_t *measured)
{
    double seconds = 0;
    for (size_t i = 0; i < json_array_size(c->rows); ++i)
        seconds += wg_number_at(measured, c->keys[i], 0);
    return seconds > 0 ? seconds : cost_by_size(c);
}

static int dearest_first(const void *a, const void *b, void *cases)
{
    const size_t left = *(const size_t *)a;
    const size_t right = *(const size_t *)b;
    const wg_selected_case *all = cases;
    if (all[left].cost != all[right].cost)
        return all[left].cost > all[right].cost ? -1 : 1;
    return (left > right) - (left < right);
}

/* The dearest case that is left goes to the shard that has the least. */
void wg_assign_shards(wg_selection *selection, uint64_t shard_count, const json_t *measured)
{
    wg_pool pool = {0};
    size_t *order = wg_take(&pool, selection->count, sizeof *order);
    double *loads = wg_take(&pool, shard_count, sizeof *loads);
    for (size_t i = 0; i < selection->count; ++i) {
        selection->cases[i].cost = cost_of(&selection->cases[i], measured);
        order[i] = i;
    }
    qsort_r(order, selection->count, sizeof *order, dearest_first, selection->cases);
    for (size_t i = 0; i < selection->count; ++i) {
        wg_selected_case *c = &selection->cases[order[i]];
        c->shard = 0;
        for (uint32_t shard = 1; shard < shard_count; ++shard)
            if (loads[shard] < loads[c->shard])
                c->shard = shard;
        loads[c->shard] += c->cost;
    }
    wg_free_pool(&pool);
}

bool wg_keep_shard(wg_selection *selection, uint64_t shard, uint64_t shard_count, wg_status *status)
{
    wg_assign_shards(selection, shard_count, NULL);
    const size_t all = selection->count;
    selection->count = 0;
    for (size_t i = 0; i < all; ++i)
        if (selection->cases[i].shard == shard)
            selection->cases[selection->count++] = selection->cases[i];
    return selection->count > 0 ||
           wg_set_error(status, WG_BAD_INPUT,
                        "shard %" PRIu64 " is empty: there are only %zu cases", shard, all);
}
