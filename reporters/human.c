/* An aligned table. */
#include <inttypes.h>
#include <string.h>

#include "fields.h"
#include "figures.h"
#include "kernel_table.h"

#define BOLD "\033[1m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"

/* 0 if the metric has no column in this report. */
static int metric_width(const wg_report *report, const wg_metric *metric)
{
    static const int widths[] = {[WG_SECONDS] = 13,  [WG_FRACTION] = 7, [WG_RATE] = 8,
                                 [WG_BYTE_RATE] = 8, [WG_FACTOR] = 8,   [WG_JOULES] = 8};
    if (!metric->title || (metric->needs_other_baselines && !report->context->has_other_baselines))
        return 0;
    const int title = (int)strlen(metric->title);
    return title > widths[metric->unit] ? title : widths[metric->unit];
}

static int counter_width(const wg_counter *counter)
{
    enum { WIDEST_VALUE = 10 };
    const int title = (int)strlen(counter->name);
    return title > WIDEST_VALUE ? title : WIDEST_VALUE;
}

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

static void write_algo(const wg_report *report, const char *text)
{
    const wg_column column = {"algo", report->context->algo_width};
    if (column.width > 0)
        fprintf(report->file, "%-*s  ", width_of(&column), text);
}

static void write_context(const wg_report *report)
{
    const wg_context *context = report->context;
    const wg_device *device = context->device;
    fprintf(report->file, "%s (%s, %s), %s\n", device->name, context->backend, device->architecture,
            device->vendor_library);
    fprintf(report->file, "%s L2", context->cold_l2 ? "cold" : "warm");
    for (const char *at = context->timing_words; at && *at; ++at)
        fprintf(report->file, *at == ',' ? "%c " : "%c", *at);
    fprintf(report->file, ", %s, seed %" PRIu64 ", revision %s\n", context->stop_rule,
            context->seed, context->revision);
    if (context->baseline_impl)
        fprintf(report->file, "speed-up over %s\n", context->baseline_impl);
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
    write_algo(report, "algo");
    for (uint32_t i = 0; i < context->column_count; ++i)
        fprintf(report->file, "%-*s  ", width_of(&context->columns[i]), context->columns[i].axis);
    for (const wg_metric *metric = wg_metrics; metric < wg_metrics + wg_metric_count; ++metric)
        if (metric_width(report, metric))
            fprintf(report->file, "%*s  ", metric_width(report, metric), metric->title);
    for (uint32_t i = 0; i < context->counter_count; ++i)
        fprintf(report->file, "%*s  ", counter_width(&context->counters[i]),
                context->counters[i].name);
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

static void write_counters(const wg_report *report, const wg_row *row)
{
    const bool is_relative = wg_unit_of(row, WG_GPU_MEAN) == WG_FRACTION;
    for (uint32_t i = 0; i < report->context->counter_count; ++i) {
        const wg_counter *column = &report->context->counters[i];
        const double value = wg_counter_of(row, column->name);
        const wg_figure_text cell =
            is_relative ? wg_format_figure(report, WG_FRACTION, value) : wg_format_counter(value);
        fprintf(report->file, "%*s  ", counter_width(column), cell.text);
    }
}

static void write_figures(const wg_report *report, const wg_row *row)
{
    for (size_t i = 0; i < wg_metric_count; ++i) {
        const int width = metric_width(report, &wg_metrics[i]);
        if (width)
            fprintf(report->file, "%*s  ", width,
                    wg_format_figure(report, wg_unit_of(row, i), wg_metric_of(row, i)).text);
    }
    write_counters(report, row);
    if (row->is_floor)
        write_colored(report, NULL, "floor");
    else
        write_colored(report, row->is_unchecked ? YELLOW : GREEN,
                      row->is_unchecked ? "unchecked" : "ok");
    if (row->best_baseline && report->context->has_other_baselines)
        fprintf(report->file, " (best: %s)", row->best_baseline);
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
    write_algo(report, row->algo);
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
    if (row->breakdown)
        wg_write_kernel_table(report, row->breakdown);
}

static void finish(const wg_report *report, const char *outcome)
{
    if (strcmp(outcome, "complete") != 0)
        fprintf(report->file, "The run was %s: rows are missing.\n", outcome);
}

const wg_reporter wg_human_reporter = {begin, write_row, finish};
