#include "history/baseline.h"

#include <inttypes.h>
#include <string.h>

/* Fewer could be luck, and the return to normal would then fail every night. */
enum { RUNS_OF_A_LASTING_GAIN = 4 };

typedef struct viewpoint {
    const wg_timeline *timeline;
    size_t position;
    size_t pinned;
} viewpoint;

/* A row's recent good times, the oldest first. */
typedef struct window {
    double seconds[WG_BASELINE_RUNS];
    size_t runs[WG_BASELINE_RUNS];
    size_t count;
} window;

static const wg_acceptance *last_acceptance(const wg_row_history *row, size_t position)
{
    for (size_t i = row->acceptance_count; i-- > 0;)
        if (row->acceptances[i].run <= position)
            return &row->acceptances[i];
    return NULL;
}

/* Regressions are left out: they would otherwise become the norm in a week or two. Those that
 * went away again can be kept, as a row that does so often is noisy, perhaps on one GPU of a pool.
 */
static window window_of(const wg_row_history *row, size_t position, size_t accepted,
                        bool keeps_past_regressions)
{
    window w = {.count = 0};
    size_t at = WG_BASELINE_RUNS;
    for (size_t i = row->count; i-- > 0 && at > 0;) {
        const wg_result_entry *result = &row->results[i];
        const bool counts =
            !result->is_regression || (keeps_past_regressions && at < WG_BASELINE_RUNS);
        if (result->state == WG_MEASURED &&
            (result->run == accepted || (result->run < position && counts))) {
            w.seconds[--at] = result->seconds;
            w.runs[at] = result->run;
        }
    }
    w.count = WG_BASELINE_RUNS - at;
    memmove(w.seconds, w.seconds + at, w.count * sizeof *w.seconds);
    memmove(w.runs, w.runs + at, w.count * sizeof *w.runs);
    return w;
}

/* A gain that has lasted is the new level, so that losing it again is a regression. */
static size_t start_of_level(const window *w, wg_row_kind kind)
{
    wg_pool pool = {0};
    const wg_shifts shifts =
        wg_find_shifts(&pool, w->seconds, w->count, kind, WG_DEFAULT_THRESHOLD);
    const wg_shift *last = shifts.count ? &shifts.at[shifts.count - 1] : NULL;
    const bool has_lasted =
        last && !last->is_drift && last->after + RUNS_OF_A_LASTING_GAIN <= w->count;
    const size_t start = has_lasted && last->change < 0 ? last->after : 0;
    wg_free_pool(&pool);
    return start;
}

static wg_estimate level_of_run(const wg_row_history *row, size_t run)
{
    for (size_t i = 0; i < row->count; ++i)
        if (row->results[i].run == run && row->results[i].state == WG_MEASURED)
            return wg_estimate_runs(&row->results[i].seconds, 0, 1);
    return (wg_estimate){0};
}

static wg_estimate level_of(const viewpoint *view, const wg_row_history *row, size_t accepted)
{
    const bool is_accepted = accepted != WG_NO_RUN;
    if (view->pinned != WG_NO_RUN) {
        const wg_estimate pinned =
            level_of_run(row, is_accepted && accepted > view->pinned ? accepted : view->pinned);
        if (pinned.count > 0)
            return pinned;
    }
    const window w = window_of(row, view->position, accepted, false);
    size_t first = start_of_level(&w, wg_kind_of(view->timeline->timer, row->key));
    while (is_accepted && first < w.count && w.runs[first] < accepted)
        ++first;
    return wg_estimate_runs(w.seconds, first, w.count);
}

/* Whatever gives the level, the recent runs give the spread. */
static wg_estimate baseline_of(const viewpoint *view, const wg_row_history *row)
{
    const wg_acceptance *acceptance = last_acceptance(row, view->position);
    const size_t accepted = acceptance ? acceptance->run : WG_NO_RUN;
    const window w = window_of(row, view->position, accepted, true);
    const wg_estimate recent = wg_estimate_runs(w.seconds, 0, w.count);
    wg_estimate baseline = level_of(view, row, accepted);
    baseline.squares = recent.squares;
    baseline.degrees = recent.degrees;
    return baseline;
}

/* Only runs of the same suite and selection say which rows this one should have. */
static bool is_expected(const viewpoint *view, const wg_row_history *row, const char *scope)
{
    const wg_acceptance *acceptance = last_acceptance(row, view->position);
    for (size_t i = row->count; i-- > 0;) {
        const wg_result_entry *result = &row->results[i];
        if (acceptance && result->run < acceptance->run)
            break;
        if (result->run < view->position && result->state == WG_MEASURED &&
            strcmp(view->timeline->runs[result->run].scope, scope) == 0)
            return true;
    }
    return false;
}

static const char *describe_baseline(wg_pool *pool, const viewpoint *view)
{
    if (view->pinned != WG_NO_RUN) {
        const wg_run_entry *run = &view->timeline->runs[view->pinned];
        return wg_print(pool, "run %" PRId64 " (%s)", run->id, run->revision);
    }
    return view->position == 0 ? "no earlier run" : "recent history";
}

void wg_compare_with_history(wg_comparison *comparison, const wg_timeline *timeline,
                             const wg_results *results, size_t position)
{
    const viewpoint view = {timeline, position, timeline->pinned};
    comparison->timer = results->timer;
    comparison->base_label = describe_baseline(&comparison->pool, &view);
    for (size_t i = 0; i < results->count; ++i) {
        const wg_result *result = &results->rows[i];
        const wg_row_history *row = wg_find_row_history(timeline, result->key);
        wg_finding *finding =
            wg_add_finding(comparison, result->key, result->name,
                           row ? baseline_of(&view, row) : (wg_estimate){0}, result);
        const wg_acceptance *acceptance = row ? last_acceptance(row, position) : NULL;
        if (finding && !finding->advice && acceptance && acceptance->run == position)
            finding->advice = wg_print(&comparison->pool, "accepted%s%s",
                                       acceptance->note[0] ? ": " : "", acceptance->note);
    }
    const json_t *moved = json_object_get(json_object_get(results->document, WG_RUN_KEY), "moved");
    for (size_t i = 0; i < timeline->row_count; ++i) {
        const wg_row_history *row = &timeline->rows[i];
        if (!wg_find_result(results, row->key) && !json_object_get(moved, row->key) &&
            is_expected(&view, row, results->scope))
            wg_add_finding(comparison, row->key, row->name, baseline_of(&view, row), NULL);
    }
    wg_judge(comparison);
}

void wg_note_drifts(wg_comparison *comparison, const wg_timeline *timeline)
{
    wg_pool *pool = &comparison->pool;
    for (wg_finding *f = comparison->findings; f < comparison->findings + comparison->count; ++f) {
        const wg_row_history *row = wg_find_row_history(timeline, f->key);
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

bool wg_override_baseline(wg_timeline *timeline, int64_t id, wg_status *status)
{
    if (id == 0)
        return true;
    timeline->pinned = wg_position_of_run(timeline, id);
    return timeline->pinned != WG_NO_RUN ||
           wg_set_error(status, WG_BAD_INPUT,
                        "--baseline: %" PRId64 " is not a run of %.100s in the timing mode %.100s",
                        id, timeline->device, timeline->timing_mode);
}
