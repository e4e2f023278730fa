#include "history/judgement.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "history/changes.h"

/* The latest run that says that this one should have the row, or WG_NO_RUN. Only runs of the same
 * suite and selection do. */
static size_t expecting_run(const wg_timeline *timeline, size_t position, const wg_row_history *row,
                            const char *scope)
{
    const wg_acceptance *acceptance = wg_last_acceptance(timeline, position, row);
    for (size_t i = row->count; i-- > 0;) {
        const wg_result_entry *result = &row->results[i];
        const wg_run_entry *run = &timeline->runs[result->run];
        if (acceptance && result->run < acceptance->run)
            break;
        if (result->run < position && result->state == WG_MEASURED && run->is_in_line &&
            strcmp(row->program[0] ? row->program : run->scope, scope) == 0)
            return result->run;
    }
    return WG_NO_RUN;
}

static size_t first_run_in_line(const wg_timeline *timeline, const wg_row_history *row)
{
    for (size_t i = 0; i < row->count; ++i)
        if (timeline->runs[row->results[i].run].is_in_line)
            return row->results[i].run;
    return WG_NO_RUN;
}

static bool failed_last_time(const wg_timeline *timeline, size_t position,
                             const wg_row_history *row)
{
    for (size_t i = row->count; i-- > 0;)
        if (row->results[i].run < position && timeline->runs[row->results[i].run].is_in_line)
            return row->results[i].state == WG_BROKEN;
    return false;
}

const char *wg_label_of_run(wg_pool *pool, int64_t id, const char *revision)
{
    return id ? wg_print(pool, "run %" PRId64 " (%s)", id, revision)
              : wg_print(pool, "this run (%s)", revision);
}

static const char *label_of_base(wg_pool *pool, const wg_timeline *t, size_t position)
{
    if (t->pinned != WG_NO_RUN)
        return wg_label_of_run(pool, t->runs[t->pinned].id, t->runs[t->pinned].revision);
    size_t first = 0;
    while (first < position && !t->runs[first].is_in_line)
        ++first;
    const char *label = first == position ? "no earlier run" : "recent history";
    return t->line.base_branch ? wg_print(pool, "%s of %s", label, t->line.base_branch) : label;
}

/* Only the documents hold a metric. Those of the row's baseline are read as they are needed. */
static double cost_in_run(const wg_comparison *comparison, const wg_timeline *t, size_t position,
                          const char *key)
{
    wg_results *run = &t->documents[position];
    if (!run->json && wg_load_run(comparison->pool, t->db, t->runs[position].id, run))
        wg_take_metric(comparison->pool, run, comparison->criteria.metric, t->db->status);
    const wg_estimate estimate = wg_estimate_result(wg_find_result(run, key), false);
    return estimate.count > 0 ? estimate.seconds : NAN;
}

/* The runs that a time would be held against are also those for a metric. */
static wg_baseline baseline_for(const wg_comparison *comparison, const wg_timeline *timeline,
                                size_t position, const wg_row_history *row, wg_machine machine)
{
    const wg_baseline of_times = wg_baseline_of(timeline, position, row, machine);
    if (!comparison->criteria.metric)
        return of_times;
    wg_baseline b = {.allowance = of_times.allowance};
    for (size_t i = 0; i < of_times.count; ++i) {
        b.runs[b.count] = of_times.runs[i];
        b.seconds[b.count] = cost_in_run(comparison, timeline, of_times.runs[i], row->key);
        if (!isnan(b.seconds[b.count]))
            ++b.count;
    }
    b.estimate = wg_estimate_runs(b.seconds, 0, b.count);
    /* One bad run among them must not excuse the next. */
    b.estimate.fastest = b.estimate.slowest = b.estimate.seconds;
    return b;
}

static void add_row(wg_comparison *comparison, const wg_timeline *timeline, size_t position,
                    const wg_row_history *row, const wg_result *result)
{
    const wg_baseline baseline = baseline_for(comparison, timeline, position, row, result->machine);
    wg_finding *finding =
        wg_add_finding(comparison, result->key, result->name, baseline.estimate, result);
    if (!finding)
        return;
    finding->evidence = baseline.allowance > 0 ? WG_BY_OTHER_MACHINES : WG_BY_HISTORY;
    finding->allowance = baseline.allowance;
    finding->modes = baseline.modes;
    finding->has_failed_before = failed_last_time(timeline, position, row);
    const wg_acceptance *acceptance = wg_last_acceptance(timeline, position, row);
    if (!acceptance || acceptance->run != position)
        return;
    finding->is_accepted = true;
    if (!finding->advice)
        finding->advice = wg_print(comparison->pool, "accepted%s%s",
                                   acceptance->note[0] ? ": " : "", acceptance->note);
}

/* A former name has no history in a run that also has the row's present one. */
static const wg_row_history *history_of(const wg_timeline *timeline, const wg_results *results,
                                        const wg_result *result)
{
    const wg_row_history *row =
        wg_find_row_history(timeline, result->key, result->name, results->scope);
    const bool is_former =
        row && strcmp(row->key, result->key) != 0 && strcmp(row->name, result->name) != 0;
    return is_former && wg_has_row(results, row->key, row->name) ? NULL : row;
}

void wg_compare_with_history(wg_comparison *comparison, const wg_timeline *timeline,
                             const wg_results *results, size_t position, const wg_regex *regex)
{
    comparison->timer = results->context.timer;
    comparison->has_unknown_model = strcmp(results->context.device, WG_UNKNOWN_DEVICE) == 0;
    comparison->base_label = label_of_base(comparison->pool, timeline, position);
    bool *is_present = wg_take(comparison->pool, timeline->row_count, sizeof *is_present);
    size_t oldest = WG_NO_RUN; /* the first run that had any of these rows */
    for (const wg_result *result = results->rows; result < results->rows + results->count;
         ++result) {
        const wg_row_history *row = history_of(timeline, results, result);
        if (row) {
            is_present[row - timeline->rows] = true;
            const size_t first = first_run_in_line(timeline, row);
            oldest = first < oldest ? first : oldest;
        }
        if (!wg_regex_keeps(regex, result->name))
            continue;
        if (row)
            add_row(comparison, timeline, position, row, result);
        else
            wg_add_finding(comparison, result->key, result->name, (wg_estimate){0}, result);
    }
    bool shares_a_run = false;
    for (const wg_row_history *row = timeline->rows; row < timeline->rows + timeline->row_count;
         ++row) {
        if (is_present[row - timeline->rows] || wg_map_has(results->moved, row->key) ||
            !wg_regex_keeps(regex, row->name))
            continue;
        const size_t expecting = expecting_run(timeline, position, row, results->scope);
        if (expecting == WG_NO_RUN)
            continue;
        wg_add_finding(
            comparison, row->key, row->name,
            baseline_for(comparison, timeline, position, row, results->context.machine).estimate,
            NULL);
        /* It stays so on later nights, when the new rows match each other. */
        shares_a_run |= oldest <= expecting;
        comparison->is_disjoint = !shares_a_run;
    }
    wg_judge(comparison);
}

void wg_note_drifts(wg_comparison *comparison, const wg_timeline *timeline, const char *scope)
{
    wg_pool *pool = comparison->pool;
    for (wg_finding *f = comparison->findings; f < comparison->findings + comparison->count; ++f) {
        const wg_row_history *row = wg_find_row_history(timeline, f->key, f->name, scope);
        const wg_shifts shifts =
            row ? wg_shifts_of(pool, timeline, row, f->threshold) : (wg_shifts){0};
        const wg_shift *last = shifts.count ? &shifts.at[shifts.count - 1] : NULL;
        if (!last || !last->is_drift || last->change < 0 || wg_is_accepted(row, last) ||
            f->verdict == WG_FASTER || f->verdict <= WG_MISSING)
            continue;
        ++comparison->drifted;
        f->advice =
            wg_print(pool, "drifted by %+.1f%% between %s and %s", 100 * last->change,
                     timeline->runs[last->before].revision, timeline->runs[last->after].revision);
    }
}

bool wg_check_base_branch(wg_database *db, const char *branch)
{
    return !branch || wg_execute(db, "SELECT id FROM runs WHERE branch = ? LIMIT 1", "s", branch) ||
           wg_set_error(db->status, WG_BAD_INPUT,
                        "--base-branch: %s has no run of %.200s; those stored without a branch are "
                        "'" WG_MAIN_LINE "'",
                        db->path, branch);
}

bool wg_load_baseline(wg_pool *pool, wg_timeline *timeline, wg_database *db, wg_line line)
{
    const wg_chosen_baseline *chosen = &line.baseline;
    if (!wg_load_timeline(pool, timeline, db, line))
        return false;
    return (!chosen->id && !chosen->revision) || timeline->pinned != WG_NO_RUN ||
           wg_set_error(db->status, WG_BAD_INPUT,
                        "--baseline: %.100s is not a run of %.100s in the timing mode %.100s",
                        chosen->revision ? chosen->revision
                                         : wg_print(pool, "%" PRId64, chosen->id),
                        line.device, line.timing_mode);
}
