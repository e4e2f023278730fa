/* RFC 4180 fields: Google Benchmark's ten columns, some of ours, the axes, the context, the rest of
 * ours, and the user's counters and notes. */
#include <string.h>

#include "fields.h"

/* clang-format off */
static const char *const first_keys[] = {
    "name", "iterations", "real_time", "cpu_time", "time_unit", "bytes_per_second",
    "items_per_second", "label", "error_occurred", "error_message",
    "gpu_median", "gpu_noise", "share_of_peak", "speedup", "verified", "stop_reason",
    "scratch_bytes", "marks", "skip_message", "aggregate_name", "algo", NULL};
/* clang-format on */
static const char *const context_keys[] = {"seed",        "backend",  "device_name",
                                           "timing_mode", "revision", NULL};

static void write_text(FILE *file, const char *prefix, const char *text)
{
    fprintf(file, "\"%s", prefix);
    /* A spreadsheet would run these as formulas. A leading ' gets one too, so that removing one
     * always gives the text back. */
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

/* A cell of `object`, or without one the heading of its column. */
static void write_column(FILE *file, const json_t *object, const char *key, bool is_first)
{
    if (object)
        wg_write_csv_cell(file, json_object_get(object, key), is_first);
    else
        fprintf(file, "%s%s", is_first ? "" : ",", key);
}

/* Without the two objects, this writes the headings. */
static void write_line(const wg_report *report, const json_t *fields, const json_t *shared)
{
    FILE *file = report->file;
    const wg_context *context = report->context;
    for (const char *const *key = first_keys; *key; ++key)
        write_column(file, fields, *key, key == first_keys);
    for (uint32_t i = 0; i < context->column_count; ++i)
        write_column(file, json_object_get(fields, "axes"), context->columns[i].axis, false);
    for (const char *const *key = context_keys; *key; ++key)
        write_column(file, shared, *key, false);
    json_t *later_keys = wg_later_keys(first_keys);
    for (size_t i = 0; i < json_array_size(later_keys); ++i)
        write_column(file, fields, json_string_value(json_array_get(later_keys, i)), false);
    json_decref(later_keys);
    for (uint32_t i = 0; i < context->counter_count; ++i)
        write_column(file, fields, context->counters[i].name, false);
    for (uint32_t i = 0; i < context->note_count; ++i) {
        const wg_note *note = &context->notes[i];
        fputc(',', file);
        write_text(file, fields ? "" : "context.", fields ? note->value : note->key);
    }
    fputc('\n', file);
}

static void begin(const wg_report *report)
{
    write_line(report, NULL, NULL);
}

static void write_row(const wg_report *report, const wg_row *row)
{
    json_t *shared = wg_context_fields(report->context);
    json_t *fields = wg_row_fields(report, row);
    json_object_set_new(fields, "marks", wg_mark_list(row->marks));
    json_object_set_new(json_object_get(fields, "axes"), "impl", json_string(row->impl));
    write_line(report, fields, shared);
    json_decref(fields);
    json_decref(shared);
}

static void finish(const wg_report *report, const char *outcome)
{
    (void)report;
    (void)outcome;
}

const wg_reporter wg_csv_reporter = {begin, write_row, finish};
