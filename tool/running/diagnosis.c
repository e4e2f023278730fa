#include "running/diagnosis.h"

#include <math.h>
#include <string.h>

#include <warpgauge/backend.h>

#include "base/files.h"
#include "bench_utils/base/statistics.h"
#include "reporters/fields.h"
#include "running/benchmark.h"

static const char *path_of(wg_pool *pool, const char *program)
{
    return wg_print(pool, "%s/%s", wg_folder_of(pool, wg_own_path(pool)), program);
}

static void set_error(wg_pool *pool, json_t *trial, const char *error)
{
    json_object_set_new(trial, "error", json_string(wg_as_utf8(pool, error)));
}

/* Gives "command", "context" and "rows". */
static json_t *try_command(wg_pool *pool, const wg_diagnosis_settings *settings, wg_texts command)
{
    json_t *trial =
        wg_own_json(pool, json_pack("{so s[]}", "command", wg_texts_to_json(command), "rows"));
    command = wg_concat(pool, command, (wg_texts){0});
    command.at[0] = path_of(pool, command.at[0]);
    wg_status status = {.code = WG_OK};
    wg_child child;
    if (!wg_start_benchmark(&child, command, settings->device, &status)) {
        set_error(pool, trial, status.message);
        return trial;
    }
    json_t *context = wg_await_context(pool, &child, wg_monotonic_seconds() + settings->timeout);
    json_object_set(trial, "context", context ? context : json_null());
    bool has_wrong_row = false;
    for (json_t *row; context && (row = wg_await_row(
                                      pool, &child, wg_monotonic_seconds() + settings->timeout));) {
        json_array_append(json_object_get(trial, "rows"), row);
        has_wrong_row |= wg_is_true_at(row, "error_occurred");
    }
    const wg_ending ending = wg_end_child(pool, &child);
    if (!context || ending.status != (has_wrong_row ? 1 : 0)) {
        const char *cause =
            wg_why_no_result(pool, ending, context || ending.is_late, settings->timeout, &status);
        set_error(pool, trial, cause ? cause : status.message);
    }
    return trial;
}

/* The timer's step is at most this. NaN if all samples are alike. */
static double least_gap(wg_pool *pool, const json_t *samples)
{
    /* Times of one tick can differ by their rounding to floats. */
    const double rounding_us = 1e-4;
    const size_t count = json_array_size(samples);
    double *times = wg_take(pool, count, sizeof *times);
    for (size_t i = 0; i < count; ++i)
        times[i] = json_number_value(json_array_get(samples, i));
    wg_sort_samples(times, count);
    double least = NAN;
    for (size_t i = 1; i < count; ++i)
        if (times[i] - times[i - 1] > rounding_us)
            least = fmin(least, times[i] - times[i - 1]);
    return least;
}

json_t *wg_try_timer(wg_pool *pool, const wg_diagnosis_settings *settings)
{
    json_t *trial =
        try_command(pool, settings,
                    WG_TEXTS("bench_scan", "--axis=impl=read", "--axis=input_type=int32",
                             "--axis=elements=1", "--benchmark_min_time=500x", "--samples"));
    const json_t *row = json_array_get(json_object_get(trial, "rows"), 0);
    const json_t *samples = json_object_get(row, "samples");
    if (json_array_size(samples) > 0) {
        json_object_set_new(trial, "resolution_us", wg_number_or_null(least_gap(pool, samples)));
        json_object_set(trial, "floor_us", json_object_get(row, "gpu_median"));
        json_object_set(trial, "marks", json_object_get(row, "marks"));
    } else if (!json_object_get(trial, "error")) {
        set_error(pool, trial,
                  wg_text_at(row, "error_message",
                             wg_text_at(row, "skip_message", "no kernel was timed")));
    }
    json_object_del(trial, "rows");
    return trial;
}

/* The help has a line "  AXIS  DEFAULT  (of ONE, TWO)". */
wg_texts wg_choices_of(wg_pool *pool, const char *program, const char *axis, wg_status *status)
{
    wg_texts lines = {0};
    const wg_ending ending =
        wg_run_child(pool, WG_TEXTS(path_of(pool, program), "--help"), &lines, status);
    const char *label = wg_print(pool, "  %s ", axis);
    wg_texts choices = {0};
    for (size_t i = 0; i < lines.count; ++i) {
        if (strncmp(lines.at[i], label, strlen(label)) != 0)
            continue;
        const char *list = strstr(lines.at[i], "(of ");
        const wg_texts words =
            wg_split(pool, list ? list + strlen("(of ") : lines.at[i] + strlen(label), ", )");
        for (size_t j = 0; j < words.count; ++j)
            if (words.at[j][0])
                wg_add_text(pool, &choices, "%s", words.at[j]);
    }
    if (choices.count == 0)
        wg_set_error(status, WG_ENVIRONMENT, "its help names no %s%s%s", axis,
                     ending.complaint[0] ? ": " : "", ending.complaint);
    return choices;
}

static void count_rows(json_t *trial)
{
    json_t *wrong = json_array();
    json_t *skipped = json_array();
    json_int_t verified = 0;
    size_t i;
    json_t *row;
    json_array_foreach (json_object_get(trial, "rows"), i, row) {
        if (wg_is_true_at(row, "verified"))
            ++verified;
        else if (wg_is_true_at(row, "skipped"))
            json_array_append_new(skipped,
                                  json_pack("{sO sO?}", "name", json_object_get(row, "run_name"),
                                            "reason", json_object_get(row, "skip_message")));
        else
            json_array_append(wrong, row);
    }
    const size_t rows = json_array_size(json_object_get(trial, "rows"));
    json_object_update_new(
        trial, json_pack("{sI so so}", "verified", verified, "wrong", wrong, "skipped", skipped));
    /* The row that ended the process is the one after this. */
    if (json_object_get(trial, "error") && rows > 0)
        json_object_set(
            trial, "last_row",
            json_object_get(json_array_get(json_object_get(trial, "rows"), rows - 1), "run_name"));
    json_object_del(trial, "rows");
}

json_t *wg_try_cases(wg_pool *pool, const wg_diagnosis_settings *settings, const char *program,
                     wg_texts axes)
{
    const wg_texts rest = WG_TEXTS(wg_print(pool, "--axis=elements=%s", settings->elements),
                                   "--seed=1", "--benchmark_dry_run");
    json_t *trial = try_command(pool, settings,
                                wg_concat(pool, wg_concat(pool, WG_TEXTS(program), axes), rest));
    count_rows(trial);
    json_object_del(trial, "context");
    return trial;
}
