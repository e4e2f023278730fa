#include "reports.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

bool wg_begin_reports(wg_reports *reports, const wg_options *options, const wg_context *context)
{
    *reports = (wg_reports){.lock = PTHREAD_MUTEX_INITIALIZER};
    wg_report report = {.context = context,
                        .time_unit = options->time_unit,
                        .units_per_second = options->units_per_second,
                        .has_samples = options->keep_samples};
    if (options->out_path && options->out_path[0]) {
        if (!wg_open_output_file(&reports->out, options->out_path, &reports->status))
            return false;
        report.file = reports->out.file;
        reports->destinations[reports->destination_count++] =
            (wg_destination){options->out_path, reporters[options->out_format], report};
    }
    report.file = stdout;
    report.has_color = stdout_wants_color(options->color);
    reports->destinations[reports->destination_count++] =
        (wg_destination){"standard output", reporters[options->format], report};

    for (uint32_t i = 0; i < reports->destination_count; ++i) {
        reports->destinations[i].reporter->begin(&reports->destinations[i].report);
        flush(reports, &reports->destinations[i]);
    }
    return reports->status.code == WG_OK;
}

void wg_report_row(void *sink, const wg_row *row)
{
    wg_reports *reports = sink;
    pthread_mutex_lock(&reports->lock);
    reports->failed_rows += row->state == WG_ROW_FAILED;
    for (uint32_t i = 0; i < reports->destination_count; ++i) {
        wg_destination *destination = &reports->destinations[i];
        destination->reporter->row(&destination->report, row);
        ++destination->report.rows_written;
        flush(reports, destination);
    }
    pthread_mutex_unlock(&reports->lock);
}

void wg_finish_reports(wg_reports *reports, const char *outcome)
{
    pthread_mutex_lock(&reports->lock);
    for (uint32_t i = 0; i < reports->destination_count; ++i) {
        reports->destinations[i].reporter->finish(&reports->destinations[i].report, outcome);
        flush(reports, &reports->destinations[i]);
    }
    if (reports->out.file) {
        /* A run that ended before its first row has nothing to put in the place of older results.
         */
        const bool has_rows = reports->destinations[0].report.rows_written > 0;
        const bool is_new = access(reports->out.path, F_OK) != 0;
        wg_close_output_file(&reports->out, has_rows || is_new, &reports->status);
    }
    reports->destination_count = 0;
    pthread_mutex_unlock(&reports->lock);
}
