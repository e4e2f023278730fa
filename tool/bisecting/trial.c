#include "bisecting/trial.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "bisecting/built_suite.h"
#include "judge/two_runs.h"
#include "reporters/fields.h"
#include "running/pairing.h"

enum { SIDES = 2 };

/* Below a half, so that the first of two like slowdowns is not left to chance. */
static const double SHARE_THAT_COUNTS = 0.4;

bool wg_has_slowdown(double change, double expected)
{
    return change >= SHARE_THAT_COUNTS * expected;
}

const wg_row_outcome *wg_outcome_of(const wg_commit_trial *trial, const char *name)
{
    for (size_t i = 0; i < trial->count; ++i)
        if (strcmp(trial->rows[i].name, name) == 0)
            return &trial->rows[i];
    return NULL;
}

static const char *answers_path(const wg_trial_bench *b)
{
    /* A workspace that starts afresh removes the files whose names begin so. */
    return wg_print(b->pool, "%s/shard.trials.json", b->workspace.folder);
}

bool wg_open_trial_bench(wg_trial_bench *b, const char *identity)
{
    if (!wg_open_workspace(b->pool, &b->workspace, b->runner.work, identity, b->runner.resumes,
                           b->status))
        return false;
    b->answers = wg_own_json(b->pool, json_load_file(answers_path(b), 0, NULL));
    if (!json_is_object(b->answers))
        b->answers = wg_own_json(b->pool, json_object());
    for (size_t side = 0; side < SIDES; ++side) {
        b->trees[side].folder = wg_print(b->pool, "%s/tree%zu", b->workspace.folder, side);
        if (!b->runner.resumes)
            wg_remove_work_tree(&b->trees[side]);
    }
    /* A trial is short, so one that was interrupted is made again. */
    b->runner.work = wg_print(b->pool, "%s/trial", b->workspace.folder);
    b->runner.resumes = false;
    wg_remove_folder(b->runner.work);
    return true;
}

void wg_close_trial_bench(wg_trial_bench *b, bool is_finished)
{
    for (size_t side = 0; is_finished && side < SIDES; ++side)
        wg_remove_work_tree(&b->trees[side]);
    wg_close_workspace(&b->workspace, !is_finished);
}

/* Keeps the cases that have one of these rows. */
static void keep_cases(wg_selection *selection, wg_texts names)
{
    size_t kept = 0;
    for (size_t i = 0; i < selection->count; ++i) {
        const wg_selected_case c = selection->cases[i];
        bool is_named = false;
        for (size_t j = 0; j < c.row_count; ++j)
            is_named |= wg_has_text(names, c.rows[j].name);
        if (is_named)
            selection->cases[kept++] = c;
    }
    selection->count = kept;
}

/* Today's suite may ask an axis of another benchmark that this commit's does not have. */
static const wg_suite *entries_that_list(wg_pool *pool, const wg_suite *suite,
                                         const wg_suite_query *query)
{
    wg_suite *kept = wg_take(pool, 1, sizeof *kept);
    *kept = *suite;
    kept->entries = NULL;
    kept->entry_count = 0;
    wg_suite one = *suite;
    one.entry_count = 1;
    for (; one.entries < suite->entries + suite->entry_count; ++one.entries)
        if (wg_select(pool, &(wg_selection){0}, &one, query, &(wg_status){0}))
            WG_PUSH(pool, kept->entries, kept->entry_count, *one.entries);
    return kept;
}

/* Returns why the commit cannot be measured, or NULL. */
static const char *prepare(wg_pool *pool, wg_trial_bench *b, const wg_trial_question *q,
                           size_t side, wg_selection *selection)
{
    const wg_work_tree *tree = &b->trees[side];
    const char *commit = side ? q->commit : q->base;
    if (!wg_holds_commit(tree, commit))
        wg_remove_programs(tree, b->suite, b->query.build);
    const char *trouble = wg_build_commit(pool, tree, commit, b->status);
    if (trouble)
        return trouble;
    wg_status own = {.code = WG_OK};
    wg_suite_query query = b->query;
    query.build = NULL;
    const wg_suite *suite = wg_built_suite(pool, tree, b->suite, b->query.build, &own);
    if (!suite || (!wg_select(pool, selection, suite, &query, &own) &&
                   !wg_select(pool, selection, entries_that_list(pool, suite, &query), &query,
                              &(wg_status){0})))
        return wg_as_utf8(pool, own.message);
    if (q->rows.count > 0)
        keep_cases(selection, q->rows);
    if (own.code != WG_OK && selection->count == 0)
        return wg_as_utf8(pool, own.message);
    if (own.code != WG_OK)
        fprintf(stderr, "Left out of %.12s: %s\n", commit, own.message);
    return selection->count > 0 ? NULL : wg_print(pool, "it has no row %s", q->rows.at[0]);
}

/* A step needs only to tell the expected slowdown from none. The other trials give a size. */
static bool is_in_doubt(const wg_finding *f, const wg_trial_question *q)
{
    if (!wg_is_matched(f))
        return false;
    if (q->expected == 0)
        return f->verdict == WG_SLOWER ? f->low < f->change / 2
                                       : f->change > 0 && f->high > f->threshold;
    return strcmp(f->name, q->rows.at[0]) == 0 &&
           (wg_has_slowdown(f->change, q->expected) ? f->low <= 0 : f->high >= q->expected);
}

static bool measure(wg_pool *pool, const wg_trial_bench *b, const wg_trial_question *q,
                    wg_selection selections[SIDES], wg_comparison *comparison, wg_status *status)
{
    wg_runner runner;
    if (!wg_open_runner(pool, &runner, &b->runner, selections, SIDES, status))
        return false;
    const uint64_t given = b->query.settings.processes;
    wg_results *sides = wg_take(pool, SIDES, sizeof *sides);
    for (uint32_t round = 1; round <= WG_PAIRED_ROUNDS; ++round) {
        for (size_t side = 0; side < SIDES; ++side)
            selections[side].settings.processes = round * (given ? given : WG_PASSES_OF_A_ROUND);
        if (!wg_take_turns(pool, &runner, selections, sides, status))
            break;
        *comparison = (wg_comparison){
            .pool = pool,
            .criteria = {.threshold = b->query.settings.threshold, .is_interleaved = true}};
        wg_compare_results(comparison, &sides[0], &sides[1], NULL);
        wg_texts open = {0};
        for (size_t i = 0; i < comparison->count; ++i)
            if (is_in_doubt(&comparison->findings[i], q))
                WG_PUSH(pool, open.at, open.count, comparison->findings[i].name);
        if (open.count == 0)
            break;
        for (size_t side = 0; side < SIDES; ++side)
            keep_cases(&selections[side], open);
    }
    wg_close_runner(&runner, true);
    return status->code == WG_OK;
}

/* If one process of it runs now, the machine is well. */
static bool can_run(wg_pool *pool, const wg_trial_bench *b, wg_selection selection,
                    wg_status *status)
{
    selection.settings.processes = 1;
    wg_selection both[SIDES] = {selection, selection};
    wg_results results[SIDES];
    return wg_measure_builds(pool, both, &b->runner, results, status);
}

static json_t *trouble_fields(const char *commit, const char *trouble)
{
    return json_pack("{ss ss}", "troubled", commit, "trouble", trouble);
}

static json_t *row_fields(const wg_comparison *c)
{
    json_t *rows = json_array();
    for (const wg_finding *f = c->findings; f < c->findings + c->count; ++f) {
        /* A row that fails on both sides is no difference between them. */
        const bool has_no_base = f->verdict == WG_FAILED && f->base.count == 0;
        /* The gate may have failed on such a change, with a wider interval. */
        const wg_verdict verdict = wg_is_nearly_slower(f) ? WG_SLOWER : f->verdict;
        json_array_append_new(
            rows, json_pack("{ss si so so so sf}", "name", f->name, "verdict",
                            has_no_base ? WG_MISSING : verdict, "change",
                            wg_number_or_null(f->change), "low", wg_number_or_null(f->low), "high",
                            wg_number_or_null(f->high), "threshold", f->threshold));
    }
    return json_pack("{so}", "rows", rows);
}

/* A new reference, or NULL with the bench's status set. */
static json_t *find_answer(wg_trial_bench *b, const wg_trial_question *q)
{
    WG_SCOPED wg_pool scratch = {0};
    if (wg_holds_commit(&b->trees[1], q->base) || wg_holds_commit(&b->trees[0], q->commit)) {
        const wg_work_tree first = b->trees[0];
        b->trees[0] = b->trees[1];
        b->trees[1] = first;
    }
    wg_selection selections[SIDES];
    for (size_t side = 0; side < SIDES; ++side) {
        const char *trouble = prepare(&scratch, b, q, side, &selections[side]);
        if (trouble)
            return b->status->code == WG_OK ? trouble_fields(side ? q->commit : q->base, trouble)
                                            : NULL;
    }
    wg_status own = {.code = WG_OK};
    wg_comparison comparison = {0};
    if (measure(&scratch, b, q, selections, &comparison, &own))
        return row_fields(&comparison);
    if (!can_run(&scratch, b, selections[0], b->status))
        return NULL;
    if (can_run(&scratch, b, selections[1], &(wg_status){0})) {
        *b->status = own;
        return NULL;
    }
    return trouble_fields(
        q->commit, wg_print(&scratch, "it does not run: %s", wg_as_utf8(&scratch, own.message)));
}

static wg_commit_trial parse_answer(wg_pool *pool, const wg_trial_question *q, const json_t *answer)
{
    wg_commit_trial trial = {.base = q->base,
                             .commit = q->commit,
                             .trouble = wg_text_at(answer, "trouble", NULL),
                             .troubled = wg_text_at(answer, "troubled", NULL)};
    size_t i;
    json_t *row;
    json_array_foreach (json_object_get(answer, "rows"), i, row)
        WG_PUSH(pool, trial.rows, trial.count,
                (wg_row_outcome){wg_text_at(row, "name", ""),
                                 (wg_verdict)wg_number_at(row, "verdict", WG_MISSING),
                                 wg_number_at(row, "change", NAN), wg_number_at(row, "low", NAN),
                                 wg_number_at(row, "high", NAN),
                                 wg_number_at(row, "threshold", 0)});
    return trial;
}

bool wg_try_commits(wg_trial_bench *b, wg_trial_question question, wg_commit_trial *trial)
{
    const char *key = wg_print(b->pool, "%s %s %s", question.base, question.commit,
                               wg_join(b->pool, question.rows, " "));
    if (!json_object_get(b->answers, key)) {
        json_t *answer = find_answer(b, &question);
        if (!answer)
            return false;
        json_object_set_new(b->answers, key, answer);
        if (!wg_save_text(answers_path(b), wg_json_text(b->pool, b->answers, 0), b->status))
            return false;
    }
    *trial = parse_answer(b->pool, &question, json_object_get(b->answers, key));
    return true;
}
