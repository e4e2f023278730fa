/* `run`, the whole nightly job: measure, judge, store, report. */
#include <string.h>

#include "base/files.h"
#include "commands/stored_run.h"
#include "running/gate.h"
#include "running/kept_builds.h"
#include "running/worker.h"
#include "suite/project.h"
#include "views/report.h"
#include "views/text.h"
#include "views/verdict.h"

typedef struct run_options {
    wg_suite_query query;
    wg_runner_options runner;
    bool lists;
    const char *database;
    bool stores_nothing;
    const char *baseline;
    const char *branch;
    const char *base_branch;
    const char *builds;
    const char *revision;
    const char *out;
    const char *report;
    wg_verdict_format format;
} run_options;

/* The history comes first, because everything else can be made again from it. */
static bool keep_results(const run_options *o, wg_gate *gate, wg_status *status)
{
    wg_results *results = &gate->results;
    int64_t id = 0;
    if (gate->db && !o->stores_nothing && wg_date_results(gate->pool, results, time(NULL), status))
        id = wg_store_run(gate->db, results, o->runner.resumes).id;
    gate->comparison.new_label = wg_label_of_run(gate->pool, id, results->context.revision);
    const wg_report_query query = {gate->threshold, gate->line.baseline, gate->line.branch, true};
    return status->code == WG_OK && (!o->out || wg_save_results(results, o->out, status)) &&
           (!o->report || wg_write_report(gate->db, o->report, query));
}

/* They come after all that is timed. The times are worth more, so trouble here is a warning. */
static void add_breakdowns(wg_gate *gate)
{
    wg_status trouble = {.code = WG_OK};
    fputs("Breaking the rows down.\n", stderr);
    wg_run_breakdowns(gate->runner, gate->selection, &gate->results, &trouble);
    wg_texts warnings = wg_gather_breakdowns(gate->pool, &gate->results, gate->runner);
    if (trouble.code != WG_OK)
        wg_add_text(gate->pool, &warnings, "%s", trouble.message);
    for (size_t i = 0; i < warnings.count; ++i)
        wg_write_line(stderr, "warpgauge: warning: --breakdown: %s", warnings.at[i]);
}

static void measure_and_judge(const run_options *o, wg_gate *gate, wg_status *status)
{
    const bool is_judged = wg_run_gate(gate, status);
    const bool is_empty = is_judged && gate->comparison.count == 0;
    if (is_judged && !is_empty && gate->selection->settings.breaks_down.value)
        add_breakdowns(gate);
    if (is_empty)
        wg_set_error(status, WG_ENVIRONMENT, "every row was skipped; the first because: %s",
                     gate->results.rows[0].message);
    else if (is_judged && keep_results(o, gate, status))
        *status = gate->lost;
    wg_close_runner(gate->runner, is_empty || status->code == WG_OK);
    if (!is_judged || is_empty)
        return;
    wg_write_verdict(stdout, &gate->comparison, o->format);
    /* With both a regression and a lost shard, the message names the shard and the status is 1. */
    const size_t *counts = gate->comparison.counts;
    if (!wg_enforce_gate(&gate->comparison, status) && counts[WG_SLOWER] + counts[WG_FAILED] > 0)
        status->code = WG_WRONG_RESULT;
}

static bool select_rows(const wg_invocation *call, wg_selection *selection)
{
    const run_options *o = call->options;
    const wg_sharding *sharding = &o->runner.sharding;
    if (!wg_check_sharding(sharding, call->status))
        return false;
    if (!o->database && (o->report || o->baseline))
        return wg_set_error(call->status, WG_BAD_INPUT, "--report and --baseline need --db");
    if (!o->database && (o->base_branch || o->builds))
        return wg_set_error(call->status, WG_BAD_INPUT,
                            "--base-branch and --keep-builds need --db");
    if (o->stores_nothing && o->report)
        return wg_set_error(call->status, WG_BAD_INPUT,
                            "--report shows stored runs, so it cannot go with --no-store");
    const wg_suite *suite = wg_read_suite(call->pool, call->operands.at[0], call->status);
    return suite && wg_select(call->pool, selection, suite, &o->query, call->status) &&
           (!sharding->shard.is_given || wg_keep_shard(call->pool, selection, sharding->shard.value,
                                                       sharding->count, call->status));
}

static const char *choose_branch(wg_pool *pool, const run_options *o, const wg_selection *selection)
{
    /* CI comes before git, because it checks out commits and not branches. */
    const char *branch = o->branch ? o->branch : wg_branch_of_ci(pool);
    if (branch)
        return branch;
    branch = wg_branch_of_checkout(pool, selection, o->query.build);
    /* A change without a branch of its own must still stay out of the base branch's baseline. */
    if (o->base_branch && (!branch || strcmp(branch, o->base_branch) == 0))
        return WG_UNNAMED_BRANCH;
    return branch ? branch : WG_MAIN_LINE;
}

/* One CI job may serve both the base branch and the changes to it. */
static wg_line choose_line(wg_pool *pool, const run_options *o, const wg_selection *selection)
{
    const char *branch = choose_branch(pool, o, selection);
    const bool is_own_base = o->base_branch && strcmp(o->base_branch, branch) == 0;
    return (wg_line){.branch = branch, .base_branch = is_own_base ? NULL : o->base_branch};
}

static bool open_history(run_options *o, wg_gate *gate, wg_status *status)
{
    wg_line *line = &gate->line;
    const wg_access access = o->stores_nothing                  ? WG_TO_READ
                             : o->baseline || line->base_branch ? WG_TO_CHANGE
                                                                : WG_TO_CREATE;
    gate->db = wg_open_database(gate->pool, o->database, access, status);
    if (!gate->db || !wg_check_base_branch(gate->db, line->base_branch) ||
        !wg_choose_baseline(gate->pool, gate->db, o->baseline, &line->baseline))
        return false;
    wg_warn_of_future_run(gate->db);
    /* A run that stores nothing may have no right to write beside the history. */
    if (!o->runner.work && !o->stores_nothing)
        o->runner.work = wg_print(gate->pool, "%s.work", o->database);
    gate->enters_baseline = !o->stores_nothing && !line->base_branch;
    if (o->builds)
        gate->builds = gate->enters_baseline ? wg_open_kept_builds(gate->pool, o->builds, status)
                                             : wg_real_path(gate->pool, o->builds);
    if (o->builds && !gate->builds && status->code == WG_OK)
        wg_write_line(stderr,
                      "warpgauge: warning: %s holds no builds, so only the history can judge",
                      o->builds);
    return status->code == WG_OK;
}

static void run_suite(const wg_invocation *call)
{
    run_options *o = call->options;
    wg_status *status = call->status;
    wg_selection selection = {0};
    if (!select_rows(call, &selection))
        return;
    if (o->lists) {
        for (size_t i = 0; i < selection.count; ++i)
            for (size_t j = 0; j < selection.cases[i].row_count; ++j)
                puts(selection.cases[i].rows[j].name);
        return;
    }
    wg_runner runner;
    wg_gate gate = {.pool = call->pool,
                    .runner = &runner,
                    .selection = &selection,
                    .line = choose_line(call->pool, o, &selection),
                    .threshold = o->query.settings.threshold,
                    .revision = o->revision
                                    ? o->revision
                                    : wg_find_revision(call->pool, &selection, o->query.build)};
    if ((!o->database || open_history(o, &gate, status)) &&
        wg_check_output(o->out, o->database, status) &&
        wg_check_output(o->report, o->database, status) &&
        wg_open_runner(call->pool, &runner, &o->runner, &selection, 1, status))
        measure_and_judge(o, &gate, status);
}

#define AT(field) .offset = offsetof(run_options, field)

static const wg_option run_table[] = {
    {"list", 'l', NULL, "Print the names and stop", wg_flag_option, AT(lists)},
    {"list-benches", 0, NULL, "The same, as search.py spells it", wg_flag_option, AT(lists)},
    {"report", 0, "FILE", "Write the HTML report", wg_path_option, AT(report)},
    {"format", 0, WG_VERDICT_FORMATS, "Style of the verdict", wg_word_option, AT(format)},
    {"revision", 0, "TEXT", "Record this revision", wg_utf8_option, AT(revision)},
    {"no-store", 0, NULL, "Judge by the history, and leave it as it is", wg_flag_option,
     AT(stores_nothing)},
    {"keep-builds", 0, "DIR", "Keep recent programs there, and settle suspects against them",
     wg_path_option, AT(builds)},
    {"bin", 0, "DIR", "The build to measure (default: this program's)", wg_path_option,
     AT(query.build)},
    {0}};

static const wg_option_group run_groups[] = {{wg_query_options, AT(query)},
                                             {wg_db_option, AT(database)},
                                             {wg_baseline_option, AT(baseline)},
                                             {wg_branch_option, AT(branch)},
                                             {wg_base_branch_option, AT(base_branch)},
                                             {wg_out_option, AT(out)},
                                             {run_table, 0},
                                             {wg_job_options, AT(query.settings)},
                                             {wg_plugin_option, AT(query.settings)},
                                             {wg_gate_options, AT(query.settings)},
                                             {wg_follow_up_options, AT(query.settings)},
                                             {wg_condition_options, AT(query.settings)},
                                             {wg_timing_options, AT(query.settings)},
                                             {wg_work_options, AT(runner)},
                                             {wg_devices_option, AT(runner.sharding)},
                                             {wg_sharding_options, AT(runner.sharding)},
                                             {0}};

const wg_command wg_run_command = {
    .name = "run",
    .syntax = {run_groups, "SUITE", "Run a suite, judge it by the history, and store it"},
    .min_operands = 1,
    .max_operands = 1,
    WG_DEFAULTS(run_options, .runner.sharding.count = 1),
    .run = run_suite};

static void work(const wg_invocation *call)
{
    const uint64_t *shard = call->options;
    wg_work_shard(call->operands.at[0], (uint32_t)*shard, NULL, call->status);
}

static const wg_option work_table[] = {
    {"run-shard", 0, "I", "Run shard I, counted from 0", wg_count_option, 0, 0, WG_MAX_SHARDS},
    {0}};

const wg_command wg_work_command = {
    .name = "work",
    .syntax = {WG_GROUPS({work_table, 0}), "FOLDER",
               "What `run --slurm` starts on a node; not for use by hand"},
    .min_operands = 1,
    .max_operands = 1,
    WG_DEFAULTS(uint64_t, 0),
    .run = work};
