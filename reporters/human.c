/* An aligned table. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "fields.h"

#define BOLD "\033[1m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"

typedef enum figure_style { TIME, PERCENT, RATE, GIGA, FACTOR } figure_style;

static const struct {
    const char *title;
    int width;
    wg_figure figure;
    figure_style style;
} columns[] = {
    {"GPU time", 13, WG_GPU_MEAN, TIME},    {"median", 13, WG_GPU_MEDIAN, TIME},
    {"noise", 7, WG_GPU_NOISE, PERCENT},    {"items/s", 8, WG_ITEMS_PER_SECOND, RATE},
    {"GB/s", 8, WG_BYTES_PER_SECOND, GIGA}, {"of peak", 7, WG_SHARE_OF_PEAK, PERCENT},
    {"speed-up", 8, WG_SPEEDUP, FACTOR},
};

enum { COLUMN_COUNT = sizeof columns / sizeof *columns };

static void set_color(const wg_report *report, const char *color)
{
    if (report->has_color)
        fputs(color ? color : "\033[0m", report->file);
}

static void write_colored(const wg_report *report, const char *color, const char *text)
{
    set_color(report, color);
    fputs(text, report->file);
    set_color(report, NULL);
}

static int width_of(const wg_column *column)
{
    const size_t title = strlen(column->axis);
    return (int)(title > column->width ? title : column->width);
}

static void write_context(const wg_report *report)
{
    const wg_context *context = report->context;
    const wg_device *device = context->device;
    fprintf(report->file, "%s (%s, %s), %s\n", device->name, context->backend, device->architecture,
            device->vendor_library);
    fprintf(report->file, "%s L2, %s, seed %" PRIu64 ", revision %s\n",
            context->cold_l2 ? "cold" : "warm", context->stop_rule, context->seed,
            context->revision);
    for (uint32_t i = 0; i < context->note_count; ++i) {
        json_t *note = json_pack("[ss]", context->notes[i].key, context->notes[i].value);
        wg_write_value(report->file, json_array_get(note, 0));
        fputs(": ", report->file);
        wg_write_value(report->file, json_array_get(note, 1));
        fputc('\n', report->file);
        json_decref(note);
    }
    if (context->is_emulated)
        write_colored(report, YELLOW, WG_EMULATION_NOTICE "\n");
}

static void begin(const wg_report *report)
{
    const wg_context *context = report->context;
    write_context(report);
    fputc('\n', report->file);
    set_color(report, BOLD);
    for (uint32_t i = 0; i < context->column_count; ++i)
        fprintf(report->file, "%-*s  ", width_of(&context->columns[i]), context->columns[i].axis);
    for (size_t i = 0; i < COLUMN_COUNT; ++i)
        fprintf(report->file, "%*s  ", columns[i].width, columns[i].title);
    fputs("check", report->file);
    set_color(report, NULL);
    fputc('\n', report->file);
}

static const char *axis_text(const wg_row *row, const char *axis)
{
    for (uint32_t i = 0; i < row->axis_count; ++i)
        if (strcmp(row->axes[i].axis, axis) == 0)
            return row->axes[i].text;
    return strcmp(axis, "impl") == 0 ? row->impl : "-";
}

static void format_rate(char *text, size_t bytes, double rate)
{
    const char *prefix = " kMGTP";
    for (; rate >= 999.95 && prefix[1]; ++prefix)
        rate /= 1000;
    snprintf(text, bytes, "%.1f%c", rate, *prefix);
}

static void format_figure(char *text, size_t bytes, const wg_report *report, figure_style style,
                          double figure)
{
    /* Down to 10 ns, whatever the unit. */
    const int decimals = (int)fmax(0, 8 - round(log10(report->units_per_second)));
    if (!isfinite(figure))
        snprintf(text, bytes, "-");
    else if (style == TIME)
        snprintf(text, bytes, "%.*f %s", decimals, figure * report->units_per_second,
                 report->time_unit);
    else if (style == PERCENT)
        snprintf(text, bytes, "%.2f%%", 100 * figure);
    else if (style == RATE)
        format_rate(text, bytes, figure);
    else if (style == GIGA)
        snprintf(text, bytes, "%.2f", figure / 1e9);
    else
        snprintf(text, bytes, "%.2fx", figure);
}

static void write_figures(const wg_report *report, const wg_row *row)
{
    const bool is_relative = row->aggregate && strcmp(row->aggregate, "cv") == 0;
    for (size_t i = 0; i < COLUMN_COUNT; ++i) {
        char text[64];
        format_figure(text, sizeof text, report, is_relative ? PERCENT : columns[i].style,
                      row->figures[columns[i].figure]);
        fprintf(report->file, "%*s  ", columns[i].width, text);
    }
    write_colored(report, row->is_floor ? NULL : GREEN, row->is_floor ? "floor" : "ok");
    if (row->aggregate)
        fprintf(report->file, " (%s of %" PRIu64 ")", row->aggregate, row->sample_count);
    if (row->is_stand_in)
        fprintf(report->file, " (%s)", row->label ? row->label : "stand-in");
    if (row->stop_reason && strcmp(row->stop_reason, "max_time") == 0)
        write_colored(report, YELLOW, " max_time");
    if (row->marks) {
        json_t *marks = wg_mark_list(row->marks);
        fputc(' ', report->file);
        write_colored(report, YELLOW, json_string_value(marks));
        json_decref(marks);
    }
}

static void write_row(const wg_report *report, const wg_row *row)
{
    const wg_context *context = report->context;
    for (uint32_t i = 0; i < context->column_count; ++i)
        fprintf(report->file, "%-*s  ", width_of(&context->columns[i]),
                axis_text(row, context->columns[i].axis));
    if (row->state == WG_ROW_VERIFIED) {
        write_figures(report, row);
    } else {
        const bool is_skipped = row->state == WG_ROW_SKIPPED;
        write_colored(report, is_skipped ? YELLOW : RED, is_skipped ? "skipped: " : "FAILED: ");
        fputs(row->message, report->file);
    }
    fputc('\n', report->file);
}

static void finish(const wg_report *report, const char *outcome)
{
    if (strcmp(outcome, "complete") != 0)
        fprintf(report->file, "The run was %s: rows are missing.\n", outcome);
}

const wg_reporter wg_human_reporter = {begin, write_row, finish};
