#include <math.h>
#include <string.h>

#include "base/status.h"
#include "fields.h"
#include "metrics.h"

static const char *const mark_names[] = {"throttled", "shared_gpu", "unheld", "emulated"};

static const char *const role_names[] = {
    [WG_ROLE_NATIVE] = "native", [WG_ROLE_BASELINE] = "baseline", [WG_ROLE_FLOOR] = "floor"};

json_t *wg_number_or_null(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *mark_array(uint32_t marks)
{
    json_t *names = json_array();
    for (uint32_t bit = 0; bit < WG_LENGTH(mark_names); ++bit)
        if (marks & (1U << bit))
            json_array_append_new(names, json_string(mark_names[bit]));
    return names;
}

json_t *wg_mark_list(uint32_t marks)
{
    char list[64] = "";
    for (uint32_t bit = 0; bit < WG_LENGTH(mark_names); ++bit)
        if (marks & (1U << bit))
            wg_append(list, sizeof list, "%s%s", list[0] ? "," : "", mark_names[bit]);
    return json_string(list);
}

static json_t *google_benchmark_fields(const wg_report *report, const wg_row *row)
{
    json_t *name =
        row->aggregate ? json_sprintf("%s_%s", row->name, row->aggregate) : json_string(row->name);
    json_t *fields =
        json_pack("{so sI si ss ss sI si}", "name", name, "family_index", (json_int_t)row->index,
                  "per_family_instance_index", 0, "run_name", row->name, "run_type",
                  row->aggregate ? "aggregate" : "iteration", "repetitions",
                  (json_int_t)report->context->repetitions, "threads", 1);
    const bool is_relative = wg_unit_of(row, WG_GPU_MEAN) == WG_FRACTION;
    if (row->aggregate)
        json_object_update_new(fields,
                               json_pack("{ss ss}", "aggregate_name", row->aggregate,
                                         "aggregate_unit", is_relative ? "percentage" : "time"));
    else
        json_object_set_new(fields, "repetition_index", json_integer(row->repetition));
    return fields;
}

static json_t *identity_fields(const wg_row *row)
{
    json_t *axes = json_object();
    for (uint32_t i = 0; i < row->axis_count; ++i) {
        const wg_axis_value *value = &row->axes[i];
        json_object_set_new(axes, value->axis,
                            value->is_count   ? json_integer((json_int_t)value->count)
                            : value->is_float ? json_real(value->number)
                                              : json_string(value->text));
    }
    return json_pack("{ss sO? ss ss* so ss*}", "algo", row->algo, "subalgo",
                     json_object_get(axes, "subalgo"), "impl", row->impl, "role",
                     role_names[row->role], "axes", axes, "label", row->label);
}

const char *wg_direction_name(wg_direction direction)
{
    return direction == WG_HIGHER_IS_BETTER  ? "higher"
           : direction == WG_LOWER_IS_BETTER ? "lower"
                                             : NULL;
}

bool wg_is_report_key(const char *name)
{
    /* Those of the benchmarks, then those that `warpgauge` adds, then CSV's of the context. */
    static const char others[] =
        " name family_index per_family_instance_index run_name run_type repetitions threads "
        "repetition_index aggregate_name aggregate_unit algo subalgo impl role axes label "
        "iterations time_unit baseline_impl best_baseline verified stop_reason scratch_bytes marks "
        "skipped skip_message error_occurred error_message samples kernels breakdown_message "
        "counters process wall_seconds threshold regression paired device_uuid host_name lost "
        "seed backend device_name timing_mode revision ";
    char word[WG_COUNTER_NAME_BYTES + 2];
    snprintf(word, sizeof word, " %s ", name);
    for (size_t i = 0; i < wg_metric_count; ++i)
        if (strcmp(wg_metrics[i].key, name) == 0)
            return true;
    return strstr(others, word) != NULL;
}

/* The values stand among the row's keys, as in Google Benchmark. `counters` says what they are. */
static void add_counters(json_t *fields, const wg_row *row)
{
    if (row->counter_count == 0)
        return;
    json_t *kinds = json_object();
    for (const wg_counter *at = row->counters; at < row->counters + row->counter_count; ++at) {
        json_object_set_new(fields, at->name, wg_number_or_null(at->value));
        json_object_set_new(
            kinds, at->name,
            json_pack("{sb ss?}", "rate", at->is_rate, "better", wg_direction_name(at->direction)));
    }
    json_object_set_new(fields, "counters", kinds);
}

static json_t *measured_fields(const wg_report *report, const wg_row *row)
{
    json_t *fields = json_pack("{sI ss}", "iterations", (json_int_t)row->sample_count, "time_unit",
                               report->time_unit);
    for (size_t i = 0; i < wg_metric_count; ++i) {
        const double scale = wg_unit_of(row, i) == WG_SECONDS ? report->units_per_second : 1;
        const double figure = wg_metric_of(row, i) * scale;
        if (isfinite(figure) || !wg_metrics[i].is_optional)
            json_object_set_new(fields, wg_metrics[i].key, wg_number_or_null(figure));
    }
    json_t *verified = row->is_floor || row->is_unchecked ? json_null() : json_true();
    json_object_update_new(
        fields, json_pack("{ss* ss* so ss* sI so}", "baseline_impl", row->baseline_impl,
                          "best_baseline", row->best_baseline, "verified", verified, "stop_reason",
                          row->stop_reason, "scratch_bytes", (json_int_t)row->scratch_bytes,
                          "marks", mark_array(row->marks)));
    add_counters(fields, row);
    return fields;
}

static json_t *unmeasured_fields(const wg_row *row)
{
    const bool is_skipped = row->state == WG_ROW_SKIPPED;
    return json_pack("{si sb ss sb so?}", "iterations", 0, "verified", false, "stop_reason",
                     is_skipped ? "skipped" : "failed", is_skipped ? "skipped" : "error_occurred",
                     true, is_skipped ? "skip_message" : "error_message",
                     json_string(row->message));
}

json_t *wg_row_fields(const wg_report *report, const wg_row *row)
{
    json_t *fields = google_benchmark_fields(report, row);
    json_object_update_new(fields, identity_fields(row));
    json_object_update_new(fields, row->state == WG_ROW_VERIFIED ? measured_fields(report, row)
                                                                 : unmeasured_fields(row));
    return fields;
}

json_t *wg_later_keys(const char *const *first_keys)
{
    json_t *keys = json_pack("[sss]", "role", "baseline_impl", "best_baseline");
    for (size_t i = 0; i < wg_metric_count; ++i) {
        const char *const *key = first_keys;
        while (*key && strcmp(*key, wg_metrics[i].key) != 0)
            ++key;
        if (!*key)
            json_array_append_new(keys, json_string(wg_metrics[i].key));
    }
    return keys;
}

void wg_write_value(FILE *file, const json_t *value)
{
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,:/+-%";
    const char *text = json_string_value(value);
    if (text && text[0] && !text[strspn(text, harmless)])
        fputs(text, file);
    else
        json_dumpf(value, file, WG_JSON_FLAGS | JSON_COMPACT);
}
