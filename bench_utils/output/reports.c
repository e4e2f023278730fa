#include "reports.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <warpgauge/version.h>

static const wg_reporter *const reporters[] = {[WG_HUMAN] = &wg_human_reporter,
                                               [WG_JSON] = &wg_json_reporter,
                                               [WG_TXT] = &wg_txt_reporter,
                                               [WG_CSV] = &wg_csv_reporter};

static bool stdout_wants_color(wg_color color)
{
    const char *terminal = getenv("TERM");
    if (color != WG_COLOR_AUTO)
        return color == WG_COLOR_ALWAYS;
    return isatty(STDOUT_FILENO) && !getenv("NO_COLOR") && terminal &&
           strcmp(terminal, "dumb") != 0;
}

static void flush(wg_reports *reports, const wg_destination *destination)
{
    if (fflush(destination->report.file) != 0 || ferror(destination->report.file))
        wg_cannot_write(&reports->status, destination->name);
}

static void describe_goal(char *text, size_t bytes, const wg_timing *timing)
{
    if (timing->goal == WG_GOAL_MIN_TIME)
        snprintf(text, bytes, "min_time=%gs", timing->min_seconds);
    else if (timing->goal == WG_GOAL_SAMPLE_COUNT)
        snprintf(text, bytes, "min_time=%" PRIu64 "x", timing->sample_count);
    else
        snprintf(text, bytes, "precision=%g%%", 100 * timing->precision);
}

/* The defaults have no word, so that their histories go on. */
static void describe_mode(char *text, size_t bytes, const wg_timing *timing)
{
    static const char *const launches[] = {[WG_SINGLE_LAUNCH] = "",
                                           [WG_BATCH_LAUNCH] = ",batch_launch",
                                           [WG_GRAPH_LAUNCH] = ",graph_launch"};
    snprintf(text, bytes, "%s%s%s%s", launches[timing->launch],
             timing->inputs == WG_FRESH_INPUTS ? ",fresh_inputs" : "",
             timing->resets_l2 ? ",reset_l2" : "",
             timing->awaits_steady_temperature ? ",steady_temperature" : "");
}

void wg_init_reports(wg_reports *reports, const char *executable, const wg_plan *plan,
                     const wg_session *session)
{
    const wg_options *options = session->options;
    *reports = (wg_reports){.destinations = {[WG_TO_FILE].lock = PTHREAD_MUTEX_INITIALIZER,
                                             [WG_TO_STDOUT].lock = PTHREAD_MUTEX_INITIALIZER}};
    describe_goal(reports->stop_rule, sizeof reports->stop_rule, &options->timing);
    describe_mode(reports->timing_words, sizeof reports->timing_words, &options->timing);
    reports->context = (wg_context){.executable = executable,
                                    .revision = wg_revision,
                                    .backend = session->backend->name,
                                    .is_emulated = session->backend->is_emulated,
                                    .device = &session->device,
                                    .device_ordinal = (uint32_t)options->device,
                                    .seed = options->seed,
                                    .cold_l2 = options->timing.l2 == WG_COLD_L2,
                                    .holds_stream = session->holds_stream,
                                    .stop_rule = reports->stop_rule,
                                    .repetitions = (uint32_t)options->timing.repetitions,
                                    .notes = options->notes.at,
                                    .note_count = options->notes.count,
                                    .columns = plan->columns,
                                    .column_count = plan->column_count,
                                    .baseline_impl = options->baseline,
                                    .has_other_baselines = plan->has_other_baselines,
                                    .counters = plan->counters,
                                    .counter_count = plan->counter_count,
                                    .algo_width = plan->algo_width,
                                    .timing_words = reports->timing_words};
}

static void begin(wg_reports *reports, wg_destination *destination, const char *name,
                  wg_format format, const wg_report *report)
{
    pthread_mutex_lock(&destination->lock);
    destination->name = name;
    destination->reporter = reporters[format];
    destination->report = *report;
    destination->reporter->begin(report);
    flush(reports, destination);
    pthread_mutex_unlock(&destination->lock);
}

bool wg_begin_reports(wg_reports *reports, const wg_output_options *options)
{
    static const char *const unit_names[] = {"ns", "us", "ms", "s"};
    static const double units_per_second[] = {1e9, 1e6, 1e3, 1};
    wg_report report = {.context = &reports->context,
                        .time_unit = unit_names[options->time_unit],
                        .units_per_second = units_per_second[options->time_unit],
                        .has_samples = options->keeps_samples};
    if (options->path && options->path[0]) {
        if (!wg_open_output_file(&reports->out, options->path, &reports->status))
            return false;
        report.file = reports->out.file;
        begin(reports, &reports->destinations[WG_TO_FILE], options->path, options->file_format,
              &report);
    }
    reports->destinations[WG_TO_STDOUT].hides_repetitions = options->displays_aggregates_only;
    report.file = stdout;
    report.has_color = stdout_wants_color(options->color);
    begin(reports, &reports->destinations[WG_TO_STDOUT], "standard output", options->format,
          &report);
    return reports->status.code == WG_OK;
}

/* A row's aggregates follow its repetitions. */
static bool is_aggregated(wg_rows rows, size_t index)
{
    const wg_row *row = &rows.at[index];
    if (row->aggregate || row->state != WG_ROW_VERIFIED)
        return false;
    for (const wg_row *next = row; next < rows.at + rows.count && next->index == row->index; ++next)
        if (next->aggregate)
            return true;
    return false;
}

/* The caller has the lock. */
static void write_case(wg_reports *reports, wg_destination *destination, wg_rows rows)
{
    for (size_t i = 0; i < rows.count; ++i) {
        if (destination->hides_repetitions && is_aggregated(rows, i))
            continue;
        destination->reporter->row(&destination->report, &rows.at[i]);
        ++destination->report.rows_written;
        flush(reports, destination);
    }
    ++destination->cases_written;
}

void wg_report_rows(wg_reports *reports, wg_rows rows)
{
    for (size_t i = 0; i < rows.count; ++i)
        reports->failed_rows += rows.at[i].state == WG_ROW_FAILED;
    for (uint32_t i = 0; i < WG_DESTINATION_COUNT; ++i) {
        wg_destination *destination = &reports->destinations[i];
        pthread_mutex_lock(&destination->lock);
        if (destination->reporter)
            write_case(reports, destination, rows);
        pthread_mutex_unlock(&destination->lock);
    }
}

static void close_file(wg_reports *reports)
{
    /* A run that ended before its first row has nothing to put in the place of older results. */
    const bool has_rows = reports->destinations[WG_TO_FILE].report.rows_written > 0;
    const bool is_new = access(reports->out.path, F_OK) != 0;
    wg_close_output_file(&reports->out, has_rows || is_new, &reports->status);
}

void wg_finish_reports(wg_reports *reports, const char *outcome)
{
    for (uint32_t i = 0; i < WG_DESTINATION_COUNT; ++i) {
        wg_destination *destination = &reports->destinations[i];
        pthread_mutex_lock(&destination->lock);
        if (destination->reporter) {
            while (destination->cases_written < reports->timed_count)
                write_case(reports, destination, reports->timed_cases[destination->cases_written]);
            destination->reporter->finish(&destination->report, outcome);
            flush(reports, destination);
            if (i == WG_TO_FILE)
                close_file(reports);
        }
        destination->reporter = NULL;
        pthread_mutex_unlock(&destination->lock);
    }
}
