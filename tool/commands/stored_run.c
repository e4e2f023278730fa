#include "commands/stored_run.h"

#include <string.h>

#include "bench_utils/base/values.h"

const wg_option wg_db_option[] = {
    {"db", 0, "FILE", "The history, an SQLite file", .parse = wg_path_option}, {0}};

const wg_option wg_out_option[] = {
    {"out", 'o', "FILE", "The file to write", .parse = wg_path_option}, {0}};

static bool branch_option(const wg_option_value *value)
{
    *(const char **)value->field = wg_branch_named(value->text);
    return wg_check_value(value);
}

const wg_option wg_branch_option[] = {
    {"branch", 0, "NAME", "The branch; main is the main line", .parse = branch_option}, {0}};

const wg_option wg_base_branch_option[] = {
    {"base-branch", 0, "NAME", "Judge by this branch's history", .parse = branch_option}, {0}};

const wg_option wg_baseline_option[] = {{"baseline", 0, "RUN",
                                         "Compare with this stored run: its number or its revision",
                                         .parse = wg_nonempty_option},
                                        {0}};

const wg_option wg_program_option[] = {{"program", 0, "NAME",
                                        "Take another program's file as written by this one",
                                        .parse = wg_nonempty_option},
                                       {0}};

bool wg_open_stored_run(const wg_invocation *call, wg_stored_run *run, const char *database,
                        const char *branch, wg_access access)
{
    uint64_t id = 0;
    if (call->operands.count > 0 &&
        !wg_parse_count(call->operands.at[0], 1, WG_MAX_COUNT, &id, call->status))
        return wg_locate_error(call->status, "expected a run's number");
    *run = (wg_stored_run){.db = wg_open_database(call->pool, database, access, call->status)};
    return run->db && (run->id = wg_choose_run(run->db, (int64_t)id, branch)) != 0 &&
           wg_load_run(call->pool, run->db, run->id, &run->results);
}

bool wg_judge_stored_run(wg_pool *pool, wg_stored_run *run, wg_retrial retrial)
{
    wg_timeline *timeline = &run->timeline;
    const wg_results *results = &run->results;
    wg_line line = {.device = results->context.device,
                    .timing_mode = results->context.timing_mode,
                    .branch = results->branch,
                    .base_branch =
                        retrial.base_branch ? retrial.base_branch : results->base_branch};
    if (!wg_check_base_branch(run->db, retrial.base_branch) ||
        !wg_choose_baseline(pool, run->db, retrial.baseline, &line.baseline) ||
        !wg_load_baseline(pool, timeline, run->db, line))
        return false;
    if (!wg_take_metric(pool, &run->results, retrial.criteria.metric, run->db->status))
        return false;
    if (retrial.criteria.metric) {
        timeline->documents = wg_take(pool, timeline->run_count, sizeof *timeline->documents);
        timeline->db = run->db;
    }
    /* A paired run speaks only of the baseline that it was made against. */
    const char *first_base = results->base_branch ? results->base_branch : results->branch;
    retrial.criteria.uses_pairs =
        !retrial.baseline && (!retrial.base_branch || strcmp(retrial.base_branch, first_base) == 0);
    run->comparison =
        (wg_comparison){.pool = pool,
                        .criteria = retrial.criteria,
                        .new_label = wg_label_of_run(pool, run->id, results->context.revision)};
    const size_t position = wg_position_of_run(timeline, run->id);
    wg_compare_with_history(&run->comparison, timeline, results,
                            position == WG_NO_RUN ? timeline->run_count : position, retrial.regex);
    return run->db->status->code == WG_OK;
}
