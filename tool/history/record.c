#include "history/record.h"

#include <math.h>

#include "judge/estimate.h"

static const char *copy_of(wg_pool *pool, const char *text)
{
    return text ? wg_print(pool, "%s", text) : NULL;
}

static wg_row_record record_row(wg_pool *pool, const wg_result *result)
{
    const wg_estimate estimate = wg_estimate_result(result, false);
    return (wg_row_record){.key = copy_of(pool, result->key),
                           .name = copy_of(pool, result->name),
                           .state = result->state,
                           .is_regression = result->is_regression,
                           .seconds = estimate.count ? estimate.seconds : NAN,
                           .wall_seconds = result->wall_seconds > 0 ? result->wall_seconds : NAN};
}

wg_run_record wg_record_run(wg_pool *pool, const wg_results *results, const char *date)
{
    const char *origin = wg_text_at(json_object_get(results->document, WG_RUN_KEY), "id", NULL);
    wg_row_record *rows = wg_take(pool, results->count, sizeof *rows);
    for (size_t i = 0; i < results->count; ++i)
        rows[i] = record_row(pool, &results->rows[i]);
    return (wg_run_record){.device = copy_of(pool, results->device),
                           .timing_mode = copy_of(pool, results->timing_mode),
                           .revision = copy_of(pool, results->revision),
                           .date = copy_of(pool, date),
                           .scope = copy_of(pool, results->scope),
                           .outcome = copy_of(pool, results->outcome),
                           .origin = copy_of(pool, origin),
                           .json = wg_json_text(pool, results->document, 0),
                           .rows = rows,
                           .count = results->count};
}
