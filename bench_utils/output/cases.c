#include "cases.h"

#include <string.h>

#include "base/progress.h"
#include "base/texts.h"
#include "data/setup.h"
#include "measure/breakdown.h"
#include "plan/variants.h"

typedef struct benchmark_run {
    wg_pool *pool;
    const wg_plan *plan;
    const wg_session *session;
    wg_reports *reports;
    wg_status *status;
    wg_inspection inspection;
    size_t cases_broken_down;
    wg_texts warnings; /* that have been given */
} benchmark_run;

static bool can_go_on(const benchmark_run *run)
{
    return run->status->code == WG_OK && run->reports->status.code == WG_OK &&
           !*run->session->stop_signal;
}

static void warn_once(benchmark_run *run, const char *option, const char *warning)
{
    if (!warning || wg_has_text(run->warnings, warning))
        return;
    wg_add_text(run->pool, &run->warnings, "%s", warning);
    fprintf(stderr, "%s: warning: %s: %s\n", basename(run->reports->context.executable), option,
            warning);
}

static void show_progress(wg_progress *progress, const wg_planned_case *next)
{
    wg_show_progress(progress, next->first_index,
                     (double)next->first_index / (double)progress->row_count);
}

/* Reports all timed cases that wait for it, even where the run has ended and they get none. */
static void break_down_cases(benchmark_run *run, wg_progress *progress)
{
    for (; run->cases_broken_down < run->reports->timed_count; ++run->cases_broken_down) {
        const wg_planned_case *planned = &run->plan->cases[run->cases_broken_down];
        const wg_rows rows = run->reports->timed_cases[run->cases_broken_down];
        if (can_go_on(run)) {
            show_progress(progress, planned);
            wg_break_down(&run->inspection, planned, rows, run->status);
            wg_hide_progress(progress);
        }
        for (size_t i = 0; i < rows.count && run->status->code == WG_OK; ++i)
            if (rows.at[i].breakdown)
                warn_once(run, "--breakdown", rows.at[i].breakdown->message);
        wg_report_rows(run->reports, rows);
    }
}

static void finish_race(wg_pool *pool, benchmark_run *run, const wg_race *race)
{
    wg_reports *reports = run->reports;
    for (uint32_t i = 0; i < race->planned->row_count; ++i)
        warn_once(run, "--profile", race->entrants[i].sampler.profile_warning);
    warn_once(run, "--steady_temperature", race->temperature_warning);
    if (run->session->options->breaks_down) {
        reports->timed_cases[reports->timed_count] = wg_rows_of(run->pool, race);
        ++reports->timed_count;
    } else {
        wg_report_rows(reports, wg_rows_of(pool, race));
    }
}

static void time_cases(benchmark_run *run)
{
    const wg_plan *plan = run->plan;
    const wg_options *options = run->session->options;
    wg_progress progress = wg_start_progress(plan->row_count);
    wg_case c = {0};
    for (size_t i = 0; options->races_variants || i < plan->case_count; ++i) {
        WG_SCOPED wg_pool pool = {0};
        const wg_planned_case *next =
            options->races_variants ? wg_read_variant(&pool, plan, run->status) : &plan->cases[i];
        if (!next)
            break;
        if (!options->races_variants)
            show_progress(&progress, next);
        const wg_race race = wg_run_race(&pool, run->session, next, &c, run->status);
        wg_hide_progress(&progress);
        finish_race(&pool, run, &race);
        /* A dry run has no times to protect, so its rows need not wait for the last case. */
        if (options->breaks_down && options->is_dry_run) {
            wg_close_case(&c);
            break_down_cases(run, &progress);
        }
        if (!can_go_on(run))
            break;
    }
    wg_close_case(&c);
}

void wg_measure_cases(wg_pool *pool, const wg_plan *plan, const wg_session *session,
                      wg_reports *reports, wg_status *status)
{
    benchmark_run run = {.pool = pool,
                         .plan = plan,
                         .session = session,
                         .reports = reports,
                         .status = status,
                         .inspection = {.pool = pool, .session = session}};
    if (session->options->breaks_down)
        reports->timed_cases = wg_take(pool, plan->case_count, sizeof *reports->timed_cases);
    time_cases(&run);
    wg_progress progress = wg_start_progress(plan->row_count);
    break_down_cases(&run, &progress);
}
