#include "tuning/search.h"

#include <inttypes.h>
#include <math.h>

#include <warpgauge/backend.h>

#include "tuning/finals.h"
#include "tuning/proposals.h"

/* A guided search learns only between batches. */
enum { GUIDED_BATCH = 8, MAX_BATCH = 32, LEADERS = 6 };

/* A small budget tunes a few targets rather than none. */
static const double MIN_SECONDS_PER_TARGET = 10;
static const double MIN_TIMEOUT = 5;
static const double SECONDS_BETWEEN_NEWS = 30;

typedef struct search {
    wg_pool pool;
    const wg_settings *settings;
    wg_target target;
    wg_target guards;
    wg_compiler compiler;
    wg_referee referee;
    wg_ledger ledger;
    double seconds_per_variant; /* that runs every case */
    uint64_t tried;
} search;

/* Races base against itself, to learn its values, the device and the cost. Cases that it cannot run
 * are left out. False if none is left, or no time. */
static bool try_base(search *s)
{
    wg_status *status = s->referee.status;
    const char *module = wg_compile_base(&s->pool, &s->compiler);
    const wg_target all = s->target;
    double *weights = wg_take(&s->pool, all.case_count, sizeof *weights);
    s->target.cases = wg_take(&s->pool, all.case_count, sizeof *all.cases);
    s->target.case_count = 0;
    s->ledger.weights = weights;
    const double began = wg_monotonic_seconds();
    for (const wg_tuning_case *c = all.cases; module && c < all.cases + all.case_count; ++c) {
        const wg_trial trial = wg_try(&s->pool, &s->referee, c->name, module);
        if (trial.fate == WG_UNDECIDED)
            return false;
        if (trial.fate == WG_UNABLE) {
            fprintf(stderr, "Left out %s: %s\n", c->name, trial.message);
            continue;
        }
        if (trial.fate != WG_TIMED)
            return wg_set_error(status, trial.fate == WG_WRONG ? WG_WRONG_RESULT : WG_ENVIRONMENT,
                                "base fails on %s: %s", c->name, trial.message);
        s->ledger.base = trial.base_policy;
        weights[s->target.case_count] = c->weight;
        s->target.cases[s->target.case_count++] = *c;
    }
    s->seconds_per_variant = wg_monotonic_seconds() - began - s->referee.seconds_to_start;
    s->referee.timeout = wg_is_given(s->settings, WG_SET_TUNING_TIMEOUT)
                             ? s->settings->timeout
                             : fmax(MIN_TIMEOUT, 10 * s->seconds_per_variant);
    return s->target.case_count > 0;
}

/* False when there is no variant left. */
static bool run_batch(search *s, wg_proposer *proposer, wg_pace *pace, size_t most)
{
    wg_pool pool = {0};
    wg_leader leaders[LEADERS];
    const size_t leader_count = pace ? wg_find_leaders(&pool, &s->ledger, leaders, LEADERS) : 0;
    if (leader_count > 0)
        pace->leading_score = leaders[0].score;
    wg_variant variants[MAX_BATCH];
    const size_t count = wg_propose(proposer, leaders, leader_count, variants, most);
    wg_run_trials(&pool, &s->referee, &s->compiler, &s->target, pace, variants, count);
    for (size_t i = 0; i < count; ++i)
        s->tried += variants[i].fate != WG_UNDECIDED;
    const bool ok = wg_store_variants(&s->ledger, variants, count);
    wg_free_pool(&pool);
    return ok && count > 0;
}

static void tell_news(search *s, double began, const char *ending)
{
    const double seconds = wg_monotonic_seconds() - began;
    fprintf(stderr, "%s: %" PRIu64 " variants in %.1f s, %.0f a minute%s\n",
            wg_target_name(&s->pool, &s->target), s->tried, seconds,
            60 * (double)s->tried / seconds, ending);
}

static void explore(search *s, double began, double until)
{
    const bool is_guided = s->settings->search == WG_GUIDED_SEARCH;
    wg_pace pace = {.weights = s->ledger.weights, .records = wg_find_records(&s->pool, &s->ledger)};
    wg_proposer proposer = {.ledger = &s->ledger,
                            .records = pace.records,
                            .seed = s->settings->seed,
                            .retries_dropped = !is_guided};
    for (double next_news = began + SECONDS_BETWEEN_NEWS;;) {
        const double now = wg_monotonic_seconds();
        const double room = fmin(ceil((until - now) / s->seconds_per_variant),
                                 is_guided ? GUIDED_BATCH : MAX_BATCH);
        if (room < 1 || !run_batch(s, &proposer, is_guided ? &pace : NULL, (size_t)room))
            return;
        if (now > next_news) {
            tell_news(s, began, ", so far");
            next_news = now + SECONDS_BETWEEN_NEWS;
        }
    }
}

/* The finals may run beyond `share`, up to the referee's deadline. */
static void explore_and_confirm(search *s, const char *device, double began, double share)
{
    const wg_finals finals = {.ledger = &s->ledger,
                              .compiler = &s->compiler,
                              .referee = &s->referee,
                              .guards = &s->guards,
                              .device = device,
                              .seed = s->settings->seed,
                              .threshold = s->settings->threshold};
    const double needed = wg_seconds_for_finals(&finals, s->seconds_per_variant);
    explore(s, began,
            began + share - (wg_has_finalists(&finals) ? needed : fmin(needed, share / 2)));
    wg_dismiss_referee(&s->referee);
    wg_share_failures(s->ledger.db);
    wg_hold_finals(&finals);
    wg_share_failures(s->ledger.db);
    const bool is_cut_short =
        wg_monotonic_seconds() > s->referee.deadline && wg_has_finalists(&finals);
    if (s->referee.status->code == WG_OK)
        tell_news(s, began,
                  is_cut_short
                      ? wg_print(&s->pool,
                                 "; the budget ended before the finals, which take about %.0f s",
                                 ceil(needed))
                      : "");
}

/* False if it was not even begun. */
static bool search_target(wg_database *db, const wg_target *target, const wg_settings *settings,
                          const char *device, double share, double deadline)
{
    const double began = wg_monotonic_seconds();
    search s = {.settings = settings, .target = *target};
    s.ledger = (wg_ledger){.db = db, .target = &s.target, .noted_at = began};
    s.referee = wg_referee_for(&s.pool, target->command, device, db->status);
    s.referee.deadline = deadline;
    const bool is_begun =
        began < deadline && wg_select_guards(&s.pool, &s.guards, target, settings, db->status) &&
        wg_open_compiler(&s.pool, &s.compiler, &s.target.space, settings->work, db->status) &&
        try_base(&s) && wg_open_ledger(&s.ledger, s.referee.context);
    if (is_begun)
        explore_and_confirm(&s, device, began, share);
    wg_dismiss_referee(&s.referee);
    wg_free_pool(&s.pool);
    return is_begun;
}

bool wg_search_targets(wg_database *db, const wg_targets *targets, const wg_settings *settings,
                       const char *device)
{
    wg_pool pool = {0};
    const double deadline = wg_monotonic_seconds() + settings->budget;
    double *spent = wg_take(&pool, targets->count, sizeof *spent);
    for (size_t i = 0; i < targets->count; ++i)
        spent[i] = wg_seconds_spent(db, &targets->at[i]);
    size_t missed = 0;
    for (size_t left = targets->count; left > 0 && db->status->code == WG_OK; --left) {
        /* The least searched first, so that short runs add up to a long one. */
        size_t next = 0;
        for (size_t i = 1; i < targets->count; ++i)
            next = spent[i] < spent[next] ? i : next;
        spent[next] = INFINITY;
        const double rest = deadline - wg_monotonic_seconds();
        const double share =
            rest / fmax(1, fmin((double)left, floor(rest / MIN_SECONDS_PER_TARGET)));
        missed += !search_target(db, &targets->at[next], settings, device, share, deadline);
    }
    const bool is_late = wg_monotonic_seconds() > deadline;
    if (missed > 0 && is_late && db->status->code == WG_OK)
        fprintf(stderr,
                "The budget did not reach %zu of %zu kernels and types. The same command goes on "
                "with those.\n",
                missed, targets->count);
    else if (missed > 0 && missed == targets->count)
        wg_set_error(db->status, WG_ENVIRONMENT, "every case was skipped");
    wg_free_pool(&pool);
    return db->status->code == WG_OK;
}
