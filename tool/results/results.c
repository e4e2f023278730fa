#include "results/results.h"

#include <math.h>
#include <string.h>

#include <warpgauge/bench.h>

#include "base/files.h"
#include "bench_utils/base/values.h"
#include "results/document.h"

/* Where `export` puts the date of a run whose own file had none. */
#define EXPORTED_DATE_KEY "warpgauge_date"

enum { KNOWN_SCHEMA = 1 };

/* For rows that were written before there were roles, or that no benchmark wrote. */
static const char *role_by_name(const char *impl)
{
    if (wg_has_text(WG_TEXTS("copy", "read"), impl))
        return "floor";
    return strcmp(impl, "vendor") == 0 ? "baseline" : "native";
}

static double own_error(const json_t *row)
{
    const double stated = wg_number_at(row, WG_STATED_ERROR_KEY, 0);
    /* The precision is one end of a 95% interval, so about two standard errors. */
    const double of_median = wg_number_at(row, "gpu_median_precision", NAN) / 2;
    const double of_mean =
        wg_number_at(row, "gpu_noise", 0) / sqrt(fmax(1, wg_number_at(row, "iterations", 1)));
    return fmin(1, fmax(stated, fabs(isnan(of_median) ? of_mean : of_median)));
}

static const char *doubt_of(wg_pool *pool, const json_t *row)
{
    const wg_texts marks = wg_texts_from_json(pool, json_object_get(row, "marks"));
    /* Segmented sort never holds the stream, so that mark explains nothing there. */
    const bool is_never_held = strcmp(wg_text_at(row, "subalgo", ""), "segmented") == 0;
    for (size_t i = 0; i < marks.count; ++i)
        if (!wg_has_text(WG_TEXTS("", "emulated", is_never_held ? "unheld" : ""), marks.at[i]))
            return marks.at[i];
    return NULL;
}

static const double seconds_per_unit[] = {1e-9, 1e-6, 1e-3, 1};

static bool parse_unit(const json_t *row, uint32_t *unit, wg_status *status)
{
    return wg_parse_word(wg_text_at(row, "time_unit", ""), WG_WORDS("ns", "us", "ms", "s"), unit,
                         status) ||
           wg_locate_error(status, "time_unit");
}

static bool parse_time(wg_pool *pool, wg_result *result, const json_t *row, wg_status *status)
{
    uint32_t unit = 0;
    if (!parse_unit(row, &unit, status))
        return false;
    const double mean = wg_number_at(row, "real_time", NAN);
    const double seconds = wg_number_at(row, "gpu_median", mean) * seconds_per_unit[unit];
    if (!(seconds >= 0 && seconds < 1e9))
        return wg_set_error(status, WG_BAD_INPUT, "its gpu_median or real_time is not a time");
    /* A loop that the compiler removed can take no time, and no ratio can be made of that. */
    if (seconds < 1e-18) {
        result->message = "its time is 0, or no number";
        return true;
    }
    result->state = WG_MEASURED;
    result->doubt = doubt_of(pool, row);
    result->launches = wg_parse_launches(pool, row, seconds_per_unit[unit]);
    result->items = wg_number_at(row, "items_per_second", 0) * mean * seconds_per_unit[unit];
    const wg_observation observed = {seconds, own_error(row), wg_number_at(row, "process", 0)};
    WG_PUSH(pool, result->observations, result->count, observed);
    if (json_is_number(json_object_get(row, "gpu_median")) && mean > 1e-9 && mean < 1e18) {
        result->means = wg_take(pool, 1, sizeof *result->means);
        *result->means = observed;
        result->means->seconds = mean * seconds_per_unit[unit];
    }
    return true;
}

/* From a time for each process. */
static wg_result parse_side(wg_pool *pool, const json_t *times)
{
    wg_result side = {.state = WG_MEASURED};
    for (size_t i = 0; i < json_array_size(times); ++i) {
        const double seconds = json_number_value(json_array_get(times, i));
        if (seconds >= 1e-18 && seconds < 1e9)
            WG_PUSH(pool, side.observations, side.count, (wg_observation){seconds, 0, (double)i});
    }
    return side;
}

static const wg_pair *parse_pair(wg_pool *pool, const json_t *fields)
{
    if (!fields)
        return NULL;
    wg_pair *pair = wg_take(pool, 1, sizeof *pair);
    *pair = (wg_pair){wg_copy_text_at(pool, fields, "revision", WG_UNKNOWN_REVISION),
                      parse_side(pool, json_object_get(fields, "base_seconds")),
                      parse_side(pool, json_object_get(fields, "new_seconds"))};
    return pair->base.count > 0 && pair->now.count > 0 ? pair : NULL;
}

bool wg_parse_row(wg_pool *pool, wg_result *result, json_t *row, wg_status *status)
{
    const wg_row_identity identity = wg_identify_row(pool, row);
    const json_t *verified = json_object_get(row, "verified");
    *result = (wg_result){.key = identity.key,
                          .name = identity.name,
                          .role = wg_copy_text_at(pool, row, "role", role_by_name(identity.impl)),
                          .label = wg_copy_text_at(pool, row, "label", NULL),
                          .wall_seconds = wg_number_at(row, "wall_seconds", 0),
                          .threshold = wg_number_at(row, "threshold", 0),
                          .is_verified = json_is_true(verified),
                          .is_regression = wg_is_true_at(row, "regression"),
                          .machine = wg_parse_machine(pool, row),
                          .pair = parse_pair(pool, json_object_get(row, "paired"))};
    result->is_unchecked = json_is_null(verified) && strcmp(result->role, "floor") != 0;
    if (wg_is_true_at(row, "skipped")) {
        result->state = wg_is_true_at(row, "lost") ? WG_LOST : WG_NOT_RUN;
        result->message = wg_copy_text_at(pool, row, "skip_message", "skipped");
    } else if (wg_is_true_at(row, "error_occurred") || json_is_false(verified)) {
        result->state = WG_BROKEN;
        result->message = wg_copy_text_at(pool, row, "error_message", "not verified");
    } else if (!parse_time(pool, result, row, status)) {
        return wg_locate_error(status, "row '%.200s'", result->name);
    }
    return true;
}

json_t *wg_unmeasured_row(wg_pool *pool, const wg_row_identity *identity, wg_state state,
                          const char *message)
{
    const bool is_lost = state == WG_LOST;
    json_t *row = wg_own_json(pool, json_copy(identity->fields));
    json_object_update_new(
        row, is_lost
                 ? json_pack("{sb sb ss}", "skipped", true, "lost", true, "skip_message", message)
                 : json_pack("{sb ss}", "error_occurred", true, "error_message", message));
    /* Readers of Google Benchmark's JSON expect these on every row. */
    json_object_update_new(
        row, json_pack("{sO ss sO? si si si ss sn sn sb ss}", "run_name",
                       json_object_get(row, "name"), "run_type", "iteration", "subalgo",
                       json_object_get(json_object_get(row, "axes"), "subalgo"), "iterations", 0,
                       "real_time", 0, "cpu_time", 0, "time_unit", "us", "gpu_median", "gpu_noise",
                       "verified", false, "stop_reason", is_lost ? "skipped" : "failed"));
    return row;
}

const wg_result *wg_find_result(const wg_results *results, const char *key)
{
    return wg_map_has(results->positions, key) ? &results->rows[wg_map_get(results->positions, key)]
                                               : NULL;
}

/* A suspect that Slurm measured again elsewhere is judged by the machine that had it last. */
static void keep_one_machine(wg_result *row, const wg_result *next)
{
    if (next->count > 0 && !wg_is_same_machine(row->machine, next->machine)) {
        row->machine = next->machine;
        row->count = 0;
    }
}

void wg_add_result(wg_pool *pool, wg_results *results, const wg_result *next)
{
    if (!wg_map_has(results->positions, next->key)) {
        wg_map_put(pool, &results->positions, next->key, results->count);
        WG_PUSH(pool, results->rows, results->count, *next);
        return;
    }
    wg_result *row = &results->rows[wg_map_get(results->positions, next->key)];
    if (next->state >= row->state) {
        row->state = next->state;
        row->message = next->message;
    }
    if (!row->doubt)
        row->doubt = next->doubt;
    if (!row->launches)
        row->launches = next->launches;
    keep_one_machine(row, next);
    for (size_t i = 0; i < next->count; ++i) {
        if (next->means && (row->means || row->count == 0)) {
            row->means = wg_grow(pool, row->means, row->count, sizeof *row->means);
            row->means[row->count] = next->means[i];
        } else {
            row->means = NULL;
        }
        WG_PUSH(pool, row->observations, row->count, next->observations[i]);
    }
}

static bool replace_time(wg_pool *pool, wg_result *result, const json_t *row,
                         wg_chosen_metric *metric, wg_status *status)
{
    uint32_t unit = 0;
    double cost = NAN;
    if (!parse_unit(row, &unit, status) ||
        !wg_read_cost(metric, row, seconds_per_unit[unit], &cost, status))
        return false;
    result->seconds = result->observations[0].seconds;
    result->observations[0].seconds = cost;
    result->means = NULL;
    result->pair = NULL;
    /* A suite's threshold allows for the noise of times. */
    if (!metric->is_timed)
        result->threshold = 0;
    if (isnan(cost)) {
        result->state = WG_NOT_RUN;
        result->count = 0;
        result->message = wg_print(pool, "it has no %s", metric->name);
    }
    return true;
}

static bool parse_rows(wg_pool *pool, wg_results *results, json_t *listed, wg_chosen_metric *metric,
                       wg_status *status)
{
    WG_SCOPED wg_pool scratch = {0};
    size_t i;
    json_t *row;
    json_array_foreach (listed, i, row)
        if (!wg_text_at(row, "name", NULL))
            return wg_set_error(status, WG_BAD_INPUT, "row %zu of 'benchmarks' has no name", i + 1);
    const json_t *rows = wg_plain_rows(&scratch, listed);
    json_array_foreach (rows, i, row) {
        wg_result repetition;
        if (!wg_parse_row(pool, &repetition, row, status) ||
            (metric && repetition.count > 0 &&
             !replace_time(pool, &repetition, row, metric, status)))
            return false;
        if (!repetition.machine.uuid && !repetition.machine.host)
            repetition.machine = results->context.machine;
        wg_add_result(pool, results, &repetition);
    }
    return results->count > 0 || wg_set_error(status, WG_BAD_INPUT, "it has no rows");
}

bool wg_parse_results(wg_pool *pool, wg_results *results, json_t *document, wg_status *status)
{
    WG_SCOPED wg_pool scratch = {0};
    /* A history knows a run by its text, so an export must read as the run that it came from. */
    const char *exported_date = wg_copy_text_at(pool, document, EXPORTED_DATE_KEY, NULL);
    json_object_del(document, EXPORTED_DATE_KEY);
    const json_t *run = json_object_get(document, WG_RUN_KEY);
    *results = (wg_results){
        .json = wg_json_text(pool, document, JSON_COMPACT),
        .origin = wg_copy_text_at(pool, run, "id", NULL),
        .outcome = wg_copy_text_at(pool, document, "outcome", "complete"),
        .branch = wg_branch_named(wg_copy_text_at(pool, document, WG_BRANCH_KEY, NULL)),
        .base_branch = wg_copy_text_at(pool, run, "base_branch", NULL),
        .build = wg_copy_text_at(pool, run, "build", NULL)};
    if (!(document = wg_translate_document(&scratch, document, status)))
        return false;
    const json_t *context = json_object_get(document, "context");
    json_t *rows = json_object_get(document, "benchmarks");
    if (!json_is_object(context) || !json_is_array(rows))
        return wg_set_error(
            status, WG_BAD_INPUT,
            "not results of warpgauge, Google Benchmark, nvbench or primbench: it needs a "
            "'context' and a list of 'benchmarks'");
    const double schema =
        fmax(wg_number_at(context, "warpgauge_schema", 0), wg_number_at(run, "schema", 0));
    if (schema > KNOWN_SCHEMA)
        return wg_set_error(status, WG_BAD_INPUT,
                            "its schema %g is newer than this program's %d: update warpgauge",
                            schema, KNOWN_SCHEMA);
    results->context = wg_parse_context(pool, context);
    if (!results->context.date)
        results->context.date = exported_date;
    results->scope = wg_copy_text_at(
        pool, run, "scope", wg_program_name(wg_copy_text_at(pool, context, "executable", "")));
    const char *key;
    const json_t *value;
    json_object_foreach (json_object_get(run, "moved"), key, value)
        wg_map_put(pool, &results->moved, key, 1);
    return parse_rows(pool, results, rows, NULL, status);
}

bool wg_take_metric(wg_pool *pool, wg_results *results, wg_chosen_metric *metric, wg_status *status)
{
    if (!metric)
        return true;
    WG_SCOPED wg_pool scratch = {0};
    json_t *stored = wg_own_json(&scratch, json_loads(results->json, 0, NULL));
    const json_t *document = wg_translate_document(&scratch, stored, status);
    results->rows = NULL;
    results->count = 0;
    results->positions = (wg_map){0};
    return document &&
           parse_rows(pool, results, json_object_get(document, "benchmarks"), metric, status);
}

bool wg_read_results(wg_pool *pool, wg_results *results, const char *path, wg_run_facts facts,
                     wg_status *status)
{
    WG_SCOPED wg_pool scratch = {0};
    json_t *document = wg_read_document(&scratch, path, status);
    if (!document)
        return false;
    /* The facts go into the JSON itself, so that an export has them too. */
    json_t *given = wg_own_json(&scratch, json_pack("{ss* ss* ss* ss*}", "revision", facts.revision,
                                                    "date", facts.date, "device_name", facts.device,
                                                    "executable", facts.program));
    if (json_object_get(document, "context"))
        json_object_update(json_object_get(document, "context"), given);
    else if (json_object_size(given) > 0)
        json_object_set(document, "context", given);
    if (facts.branch && wg_is_main_line(facts.branch))
        json_object_del(document, WG_BRANCH_KEY);
    else if (facts.branch)
        json_object_set_new(document, WG_BRANCH_KEY, json_string(wg_branch_named(facts.branch)));
    return wg_parse_results(pool, results, document, status) || wg_locate_error(status, "%s", path);
}

bool wg_save_results(const wg_results *results, const char *path, wg_status *status)
{
    WG_SCOPED wg_pool scratch = {0};
    json_t *document = wg_own_json(&scratch, json_loads(results->json, 0, NULL));
    if (!results->context.date)
        json_object_set_new(document, EXPORTED_DATE_KEY, json_string(results->date));
    const char *text = wg_json_text(&scratch, document, JSON_INDENT(2));
    return wg_save_text(path, wg_print(&scratch, "%s\n", text), status);
}
