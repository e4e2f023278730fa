/* RFC 4180 fields. Google Benchmark's ten columns come first, then ours, the axes, the context. */
#include <string.h>

#include "fields.h"

static const char *const row_keys[] = {"name",
                                       "iterations",
                                       "real_time",
                                       "cpu_time",
                                       "time_unit",
                                       "bytes_per_second",
                                       "items_per_second",
                                       "label",
                                       "error_occurred",
                                       "error_message",
                                       "gpu_median",
                                       "gpu_noise",
                                       "share_of_peak",
                                       "speedup",
                                       "verified",
                                       "stop_reason",
                                       "scratch_bytes",
                                       "marks",
                                       "skip_message",
                                       "aggregate_name",
                                       "algo"};
static const char *const context_keys[] = {"seed", "backend", "device_name", "timing_mode",
                                           "revision"};

enum {
    ROW_KEY_COUNT = sizeof row_keys / sizeof *row_keys,
    CONTEXT_KEY_COUNT = sizeof context_keys / sizeof *context_keys
};

static void write_text(FILE *file, const char *prefix, const char *text)
{
    fprintf(file, "\"%s", prefix);
    /* A spreadsheet would run these as formulas. Its own escape is escaped too, to be undoable. */
    if (!prefix[0] && text[0] && strchr("=+-@\t\r'", text[0]))
        fputc('\'', file);
    for (; *text; ++text) {
        if (*text == '"')
            fputc('"', file);
        fputc(*text, file);
    }
    fputc('"', file);
}

void wg_write_csv_cell(FILE *file, const json_t *value, bool is_first)
{
    if (!is_first)
        fputc(',', file);
    if (json_is_string(value))
        write_text(file, "", json_string_value(value));
    else if (value && !json_is_null(value))
        json_dumpf(value, file, WG_JSON_FLAGS);
}

static void begin(const wg_report *report)
{
    const wg_context *context = report->context;
    for (size_t i = 0; i < ROW_KEY_COUNT; ++i)
        fprintf(report->file, "%s%s", i ? "," : "", row_keys[i]);
    for (uint32_t i = 0; i < context->column_count; ++i)
        fprintf(report->file, ",%s", context->columns[i].axis);
    for (size_t i = 0; i < CONTEXT_KEY_COUNT; ++i)
        fprintf(report->file, ",%s", context_keys[i]);
    for (uint32_t i = 0; i < context->note_count; ++i) {
        fputc(',', report->file);
        write_text(report->file, "context.", context->notes[i].key);
    }
    fputc('\n', report->file);
}

static void write_row(const wg_report *report, const wg_row *row)
{
    const wg_context *context = report->context;
    json_t *shared = wg_context_fields(context);
    json_t *fields = wg_row_fields(report, row);
    json_t *axes = json_object_get(fields, "axes");
    json_object_set_new(fields, "marks", wg_mark_list(row->marks));
    json_object_set_new(axes, "impl", json_string(row->impl));

    for (size_t i = 0; i < ROW_KEY_COUNT; ++i)
        wg_write_csv_cell(report->file, json_object_get(fields, row_keys[i]), i == 0);
    for (uint32_t i = 0; i < context->column_count; ++i)
        wg_write_csv_cell(report->file, json_object_get(axes, context->columns[i].axis), false);
    for (size_t i = 0; i < CONTEXT_KEY_COUNT; ++i)
        wg_write_csv_cell(report->file, json_object_get(shared, context_keys[i]), false);
    for (uint32_t i = 0; i < context->note_count; ++i)
        wg_write_csv_cell(report->file, json_object_get(shared, context->notes[i].key), false);
    fputc('\n', report->file);
    json_decref(fields);
    json_decref(shared);
}

static void finish(const wg_report *report, const char *outcome)
{
    (void)report;
    (void)outcome;
}

const wg_reporter wg_csv_reporter = {begin, write_row, finish};
