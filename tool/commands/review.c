/* `history` and `report`: the history as text, and as a page. */
#include "base/files.h"
#include "commands/stored_run.h"
#include "history/store.h"
#include "views/history.h"
#include "views/report.h"

typedef struct history_options {
    const char *database;
    wg_history_view view;
} history_options;

static void show_history(const wg_invocation *call)
{
    const history_options *o = call->options;
    if (o->view.metric && !o->view.regex && o->view.format != WG_HISTORY_CSV) {
        wg_set_error(call->status, WG_BAD_INPUT, "--metric needs rows: choose them with -R");
        return;
    }
    wg_database *db = wg_open_database(call->pool, o->database, WG_TO_READ, call->status);
    if (db && wg_choose_run(db, 0, o->view.branch))
        wg_write_history(stdout, db, o->view);
}

#define IN_HISTORY(field) .offset = offsetof(history_options, field)

static const wg_option history_table[] = {
    {"regex", 'R', "REGEX", "Only rows whose name matches; -REGEX drops them", wg_regex_option,
     IN_HISTORY(view.regex)},
    {"threshold", 0, "P%", "The least change that counts (default 2%)", wg_percentage_option,
     IN_HISTORY(view.threshold)},
    {"metric", 0, "NAME", "List this counter or key of the JSON beside each time",
     wg_nonempty_option, IN_HISTORY(view.metric)},
    {"format", 0, "human|json|csv", "Style of the output", wg_word_option, IN_HISTORY(view.format)},
    {0}};

const wg_command wg_history_command = {
    .name = "history",
    .syntax = {WG_GROUPS({wg_db_option, IN_HISTORY(database)},
                         {wg_branch_option, IN_HISTORY(view.branch)}, {history_table, 0}),
               "--db FILE", "List the runs, and the steps and drifts in them; with -R, each time"},
    WG_DEFAULTS(history_options, .view.threshold = WG_DEFAULT_THRESHOLD),
    .run = show_history};

typedef struct report_options {
    const char *database;
    const char *out;
    wg_report_query query;
    const char *baseline;
} report_options;

static void write_report(const wg_invocation *call)
{
    const report_options *o = call->options;
    if (!o->out) {
        wg_set_error(call->status, WG_BAD_INPUT, "name the page with -o FILE.html");
        return;
    }
    wg_database *db = wg_open_database(call->pool, o->database, WG_TO_READ, call->status);
    wg_report_query query = o->query;
    query.uses_pairs = !o->baseline;
    if (db && wg_check_output(o->out, o->database, call->status) &&
        wg_choose_baseline(call->pool, db, o->baseline, &query.baseline))
        wg_write_report(db, o->out, query);
}

#define IN_REPORT(field) .offset = offsetof(report_options, field)

static const wg_option report_table[] = {{"threshold", 0, "P%",
                                          "The least change that counts (default 2%)",
                                          wg_percentage_option, IN_REPORT(query.threshold)},
                                         {0}};

const wg_command wg_report_command = {
    .name = "report",
    .syntax = {WG_GROUPS({wg_db_option, IN_REPORT(database)}, {wg_out_option, IN_REPORT(out)},
                         {report_table, 0}, {wg_branch_option, IN_REPORT(query.branch)},
                         {wg_baseline_option, IN_REPORT(baseline)}),
               "--db FILE -o FILE.html", "Write the history as one page that works offline"},
    WG_DEFAULTS(report_options, 0),
    .run = write_report};
