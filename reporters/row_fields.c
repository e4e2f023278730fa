#include <math.h>
#include <string.h>

#include "fields.h"

static const char *const mark_names[] = {"throttled", "shared_gpu", "unheld", "emulated"};

static const struct {
    const char *key;
    bool is_time;
} figure_keys[WG_FIGURE_COUNT] = {
    [WG_GPU_MEAN] = {"real_time", true},
    [WG_HOST_MEAN] = {"cpu_time", true},
    [WG_GPU_MEDIAN] = {"gpu_median", true},
    [WG_GPU_NOISE] = {"gpu_noise", false},
    [WG_MEDIAN_PRECISION] = {"gpu_median_precision", false},
    [WG_ITEMS_PER_SECOND] = {"items_per_second", false},
    [WG_BYTES_PER_SECOND] = {"bytes_per_second", false},
    [WG_SHARE_OF_PEAK] = {"share_of_peak", false},
    [WG_SPEEDUP] = {"speedup", false},
};

json_t *wg_number_or_null(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *mark_array(uint32_t marks)
{
    json_t *names = json_array();
    for (uint32_t bit = 0; bit < sizeof mark_names / sizeof *mark_names; ++bit)
        if (marks & (1U << bit))
            json_array_append_new(names, json_string(mark_names[bit]));
    return names;
}

json_t *wg_mark_list(uint32_t marks)
{
    json_t *names = mark_array(marks);
    char list[64] = "";
    for (size_t i = 0; i < json_array_size(names); ++i) {
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", i ? "," : "",
                 json_string_value(json_array_get(names, i)));
    }
    json_decref(names);
    return json_string(list);
}

static bool is_relative(const wg_row *row)
{
    return row->aggregate && strcmp(row->aggregate, "cv") == 0;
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
    if (row->aggregate)
        json_object_update_new(fields, json_pack("{ss ss}", "aggregate_name", row->aggregate,
                                                 "aggregate_unit",
                                                 is_relative(row) ? "percentage" : "time"));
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
                            value->is_count ? json_integer((json_int_t)value->count)
                                            : json_string(value->text));
    }
    return json_pack("{ss sO? ss so ss*}", "algo", row->algo, "subalgo",
                     json_object_get(axes, "subalgo"), "impl", row->impl, "axes", axes, "label",
                     row->label);
}

static json_t *measured_fields(const wg_report *report, const wg_row *row)
{
    json_t *fields = json_pack("{sI ss}", "iterations", (json_int_t)row->sample_count, "time_unit",
                               report->time_unit);
    for (size_t i = 0; i < WG_FIGURE_COUNT; ++i) {
        const bool has_unit = figure_keys[i].is_time && !is_relative(row);
        const double figure = row->figures[i] * (has_unit ? report->units_per_second : 1);
        if (i != WG_SPEEDUP || isfinite(figure))
            json_object_set_new(fields, figure_keys[i].key, wg_number_or_null(figure));
    }
    json_object_update_new(
        fields, json_pack("{so ss* sI so}", "verified", row->is_floor ? json_null() : json_true(),
                          "stop_reason", row->stop_reason, "scratch_bytes",
                          (json_int_t)row->scratch_bytes, "marks", mark_array(row->marks)));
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
