/* One line of key=value fields per row, and nothing else, for grep and diff. */
#include <inttypes.h>

#include "fields.h"

/* clang-format off */
static const char *const first_keys[] = {
    "impl", "aggregate_name", "real_time", "gpu_median", "time_unit", "gpu_noise", "iterations",
    "items_per_second", "bytes_per_second", "speedup", "stop_reason", "scratch_bytes", "verified",
    "label", "skip_message", "error_message", NULL};
/* clang-format on */

static void write_field(FILE *file, const char *key, const json_t *value)
{
    if (!value)
        return;
    fprintf(file, " %s=", key);
    wg_write_value(file, value);
}

static void begin(const wg_report *report)
{
    (void)report;
}

static void write_row(const wg_report *report, const wg_row *row)
{
    FILE *file = report->file;
    json_t *fields = wg_row_fields(report, row);
    const json_t *axes = json_object_get(fields, "axes");
    fputs("algo=", file);
    wg_write_value(file, json_object_get(fields, "algo"));
    for (uint32_t i = 0; i < row->axis_count; ++i)
        write_field(file, row->axes[i].axis, json_object_get(axes, row->axes[i].axis));
    for (const char *const *key = first_keys; *key; ++key)
        write_field(file, *key, json_object_get(fields, *key));
    json_t *later_keys = wg_later_keys(first_keys);
    for (size_t i = 0; i < json_array_size(later_keys); ++i) {
        const char *key = json_string_value(json_array_get(later_keys, i));
        write_field(file, key, json_object_get(fields, key));
    }
    for (uint32_t i = 0; i < row->counter_count; ++i)
        write_field(file, row->counters[i].name, json_object_get(fields, row->counters[i].name));
    json_t *marks = wg_mark_list(row->marks);
    write_field(file, "marks", row->marks ? marks : NULL);
    fprintf(file, " seed=%" PRIu64 "\n", report->context->seed);
    json_decref(marks);
    json_decref(later_keys);
    json_decref(fields);
}

static void finish(const wg_report *report, const char *outcome)
{
    (void)report;
    (void)outcome;
}

const wg_reporter wg_txt_reporter = {begin, write_row, finish};
