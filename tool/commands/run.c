/* The whole nightly job: measure, judge, store, report. */
#include "commands/command.h"
#include "commands/outputs.h"
#include "commands/stored_run.h"
#include "history/store.h"
#include "report/report.h"
#include "running/gate.h"
#include "running/gather.h"
#include "running/worker.h"
#include "views/verdict.h"

static bool check_combination(const wg_settings *s, wg_status *status)
{
    return wg_check_sharding(s, status) &&
           (s->database || !(s->report || s->baseline) ||
            wg_set_error(status, WG_BAD_INPUT, "--report and --baseline need --db"));
}

/* The history first: everything else can be made again from it. */
static bool keep_results(wg_pool *pool, wg_gate *gate, wg_status *status)
{
    const wg_settings *settings = gate->settings;
    char date[WG_DATE_BYTES];
    int64_t id = 0;
    if (gate->db && wg_date_of(&gate->results, time(NULL), date, status))
        id = wg_store_run(gate->db, &gate->results, date, settings->resumes).id;
    gate->comparison.new_label = wg_label_of_run(pool, id, &gate->results);
    return status->code == WG_OK &&
           (!settings->out || wg_save_json(gate->results.document, settings->out, status)) &&
           (!settings->report || wg_write_report(gate->db, settings->report, settings->threshold,
                                                 (int64_t)settings->baseline));
}

static void measure_and_judge(wg_pool *pool, wg_gate *gate, wg_status *status)
{
    const bool is_judged = wg_run_gate(pool, gate, status);
    if (is_judged && gate->comparison.count == 0 && gate->results.count > 0) {
        const char *reason = gate->results.rows[0].message;
        wg_set_error(status, WG_ENVIRONMENT, "every row was skipped; the first because: %s",
                     reason ? reason : "");
        wg_end_campaign(&gate->campaign, true);
        return;
    }
    const bool is_finished = is_judged && keep_results(pool, gate, status) &&
                             wg_check_shards(gate->campaign.rounds, status);
    wg_end_campaign(&gate->campaign, is_finished);
    if (!is_judged)
        return;
    wg_write_verdict(stdout, &gate->comparison, gate->settings->format);
    /* A regression is the greater news, but the lost shard is still named. */
    const size_t *counts = gate->comparison.counts;
    if (!wg_enforce_gate(&gate->comparison, status) && counts[WG_SLOWER] + counts[WG_FAILED] > 0)
        status->code = WG_WRONG_RESULT;
}

static void run_suite(wg_pool *pool, const wg_settings *settings, wg_status *status)
{
    wg_suite suite;
    wg_selection selection;
    if (!check_combination(settings, status) ||
        !wg_read_suite(pool, &suite, settings->operands.at[0], status) ||
        !wg_select(pool, &selection, &suite, settings, settings->bin, status))
        return;
    if (settings->lists) {
        wg_list_selection(stdout, &selection);
        return;
    }
    wg_database db = {0};
    wg_gate gate = {.settings = settings,
                    .suite = &suite,
                    .selection = &selection,
                    .db = settings->database ? &db : NULL};
    const wg_access access = settings->baseline ? WG_TO_CHANGE : WG_TO_CREATE;
    if ((!gate.db || wg_open_database(&db, settings->database, access, status)) &&
        (!settings->baseline || wg_choose_run(&db, (int64_t)settings->baseline)) &&
        wg_check_outputs(settings, status))
        measure_and_judge(pool, &gate, status);
    wg_free_gate(&gate);
    wg_close_database(&db);
}

const wg_command wg_run_command = {
    .name = "run",
    .operands = "SUITE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Run a suite, judge it by the history, and store it",
    .options =
        WG_OPTIONS(WG_SELECTING_OPTIONS, WG_SET_LIST, WG_SET_DB, WG_SET_REPORT, WG_SET_OUT,
                   WG_SET_VERDICT_FORMAT, WG_SET_THRESHOLD, WG_SET_FAIL_ON_MISSING, WG_SET_BASELINE,
                   WG_SET_CONFIRM, WG_SET_REVISION, WG_SET_BIN, WG_MEASURING_OPTIONS,
                   WG_SET_NUM_SHARDS, WG_SET_RUN_SHARD, WG_SET_SLURM, WG_SET_SLURM_OPTION),
    .run = run_suite};

static void work(wg_pool *pool, const wg_settings *settings, wg_status *status)
{
    (void)pool;
    wg_work_shard(settings->operands.at[0], (uint32_t)settings->shard, NULL, status);
}

const wg_command wg_work_command = {.name = "work",
                                    .operands = "ROUND",
                                    .min_operands = 1,
                                    .max_operands = 1,
                                    .summary =
                                        "What `run --slurm` starts on a node; not for use by hand",
                                    .options = WG_OPTIONS(WG_SET_RUN_SHARD),
                                    .run = work};
