/* The history, to be read: as text or as a page. */
#include "commands/command.h"
#include "commands/outputs.h"
#include "judge/comparison.h"
#include "report/report.h"
#include "views/chronicle.h"

static void show_history(wg_pool *pool, const wg_settings *settings, wg_status *status)
{
    (void)pool;
    wg_name_filter filter;
    wg_database db = {0};
    if (wg_compile_filter(&filter, settings->regex, status) &&
        wg_open_database(&db, settings->database, WG_TO_READ, status))
        wg_write_chronicle(stdout, &db, &filter,
                           settings->threshold > 0 ? settings->threshold : WG_DEFAULT_THRESHOLD,
                           settings->format);
    wg_close_database(&db);
    wg_free_filter(&filter);
}

const wg_command wg_history_command = {
    .name = "history",
    .operands = "--db FILE",
    .summary = "List the runs, and the steps and drifts in them; with -R, each time",
    .options = WG_OPTIONS(WG_SET_DB, WG_SET_REGEX, WG_SET_THRESHOLD, WG_SET_HISTORY_FORMAT),
    .run = show_history};

static void write_report(wg_pool *pool, const wg_settings *settings, wg_status *status)
{
    (void)pool;
    wg_database db = {0};
    if (!settings->out)
        wg_set_error(status, WG_BAD_INPUT, "name the page with -o FILE.html");
    else if (wg_open_database(&db, settings->database, WG_TO_READ, status) &&
             wg_check_outputs(settings, status))
        wg_write_report(&db, settings->out, settings->threshold, (int64_t)settings->baseline);
    wg_close_database(&db);
}

const wg_command wg_report_command = {
    .name = "report",
    .operands = "--db FILE -o FILE.html",
    .summary = "Write the history as one page that works offline",
    .options = WG_OPTIONS(WG_SET_DB, WG_SET_OUT, WG_SET_THRESHOLD, WG_SET_BASELINE),
    .run = write_report};
