/* A search times base, tries variants until its share of the budget is spent, and holds the finals.
 * Proposed variants wait in a queue. A source's compile there, while the first is measured. A
 * policy's run together, case by case, so that a case's data is made once for all. */
#include "tuning/search.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "tuning/finals.h"
#include "tuning/proposals.h"

enum { POLICY_BATCH = 8, VARIANTS_PER_BASE = 16, MAX_FINALS = 3 };
enum { MIN_TIMEOUT = 5, BASE_TIMEOUT = 300, SECONDS_BETWEEN_REPORTS = 30 };

/* The finals take about as long as starting base and running it on all cases this often. */
static const double PASSES_FOR_FINALS = 25;

typedef struct search {
    const wg_search_options *options;
    wg_target target;
    wg_trials trials;
    wg_stored_search stored;
    wg_proposer proposer;
    double began, reported;
    uint64_t tried;
} search;

/* Tries base, to learn its values and the device. Cases that it cannot run are left out. */
static bool try_base(search *s, const wg_target *all)
{
    wg_pool *pool = s->trials.pool;
    s->target.cases = wg_take(pool, all->case_count, sizeof *all->cases);
    s->stored.weights = wg_take(pool, all->case_count, sizeof(double));
    s->target.case_count = 0;
    for (size_t c = 0; c < all->case_count; ++c) {
        s->target.cases[s->target.case_count] = all->cases[c];
        const wg_trial trial = wg_try(&s->trials, s->target.case_count, NULL);
        const wg_code code = trial.state == WG_WRONG ? WG_WRONG_RESULT : WG_ENVIRONMENT;
        if (trial.state == WG_UNABLE) {
            fprintf(stderr, "Left out %s\n", trial.message);
            continue;
        }
        if (trial.state != WG_TIMED)
            return trial.state != WG_UNDECIDED &&
                   wg_set_error(s->trials.status, code, "base fails on %s", trial.message);
        s->stored.base = all->space.kernel->header ? trial.values : WG_SOURCE_BASE;
        s->stored.weights[s->target.case_count++] = all->cases[c].weight;
        wg_add_text(pool, &s->stored.cases, "%s", all->cases[c].name);
    }
    return s->target.case_count > 0;
}

/* Results expire with this. A commit tells builds apart only if it is all that they are made of. */
static const char *revision_of(wg_pool *pool, const wg_target *target, const char *commit)
{
    const wg_kernel *kernel = target->space.kernel;
    if (!kernel->header || (kernel->is_ours && wg_is_one_build(commit)))
        return kernel->header ? commit : kernel->recipe.key;
    return wg_print(pool, "%s+%" PRIx64, commit, wg_digest_file(pool, 0, target->command.at[0]));
}

static void open_search(search *s)
{
    wg_stored_search *stored = &s->stored;
    stored->run = s->trials.context;
    stored->run.revision = revision_of(stored->pool, &s->target, stored->run.revision);
    stored->run.date = "";
    wg_open_search(stored);
    wg_variant *base = wg_variant_of(stored, stored->base, "base");
    for (size_t c = 0; c < stored->cases.count; ++c)
        base->speedups[c] = 1;
    wg_settle_variant(stored, base, WG_TIMED, "");
}

static void run_batch(search *s, wg_variant *const *batch, size_t count)
{
    for (size_t c = 0; c < s->target.case_count; ++c) {
        for (size_t i = 0; i < count; ++i) {
            wg_variant *v = batch[i];
            const bool is_next = isnan(v->speedups[c]) && (c == 0 || !isnan(v->speedups[c - 1]));
            if (!is_next || !wg_should_go_on(&s->proposer, v))
                continue;
            const wg_trial trial = wg_try(&s->trials, c, v->values);
            const bool has_more = trial.state == WG_TIMED && c + 1 < s->target.case_count;
            v->speedups[c] = trial.state == WG_TIMED ? trial.speedup : NAN;
            wg_settle_variant(&s->stored, v, has_more ? WG_DROPPED : trial.state, trial.message);
        }
    }
}

static void report_progress(search *s, const char *ending)
{
    const double seconds = (s->reported = wg_monotonic_seconds()) - s->began;
    fprintf(stderr, "%s: %" PRIu64 " variants in %.1f s, %.0f a minute%s\n", s->target.name,
            s->tried, seconds, 60 * (double)s->tried / seconds, ending);
}

static void explore(search *s, double until)
{
    const wg_kernel *kernel = s->target.space.kernel;
    s->proposer = (wg_proposer){&s->stored, &s->target, .is_guided = !s->options->is_brute_force,
                                .seed = s->trials.seed, .earlier = s->stored.count};
    const size_t room = kernel->header ? POLICY_BATCH : s->options->jobs + 1;
    wg_variant *queue[room];
    size_t count = 0;
    wg_child compilers;
    if (!wg_start_compilers(&compilers, &kernel->recipe, s->options->jobs, s->trials.status))
        return;
    for (double now; (now = wg_monotonic_seconds()) < until && s->trials.status->code == WG_OK;) {
        while (count < room && (queue[count] = wg_propose(&s->proposer)))
            wg_tell_child(&compilers, wg_print(s->trials.pool, "%s\n", queue[count++]->values));
        if (count == 0)
            break;
        if (s->tried % VARIANTS_PER_BASE == 0)
            wg_time_base(&s->trials);
        const size_t taken = kernel->header ? count : 1;
        run_batch(s, queue, taken);
        s->tried += taken;
        count -= taken;
        memmove(queue, queue + taken, count * sizeof(wg_variant *));
        if (now > s->reported + SECONDS_BETWEEN_REPORTS)
            report_progress(s, ", so far");
    }
    wg_stop_compilers(s->trials.pool, &compilers);
    wg_end_trials(&s->trials);
}

bool wg_search_target(wg_database *db, const wg_target *target, const wg_search_options *options,
                      const char *device, double share, double deadline)
{
    WG_SCOPED wg_pool pool = {0};
    const double began = wg_monotonic_seconds();
    search s = {options, *target, .began = began, .reported = began};
    const uint64_t seed = options->query.settings.seed.value;
    s.trials = (wg_trials){&pool, &s.target, db->status, device, seed, .deadline = deadline};
    s.trials.timeout = BASE_TIMEOUT;
    s.stored = (wg_stored_search){&pool, db, .kernel = target->space.kernel->name,
                                  .type = target->type, .noted_at = began};
    wg_target held_out;
    if (!try_base(&s, target) ||
        !wg_select_held_out(&pool, &held_out, target, &options->query, db->status)) {
        wg_end_trials(&s.trials);
        return false;
    }
    open_search(&s);
    const double pass = wg_monotonic_seconds() - began;
    s.trials.timeout = options->timeout > 0 ? options->timeout : fmax(MIN_TIMEOUT, 10 * pass);
    /* If the finalists fail, variants that were dropped for their sake are back in the running. */
    for (int turn = 0, is_open = true; is_open && turn < MAX_FINALS; ++turn) {
        explore(&s, began + share - fmin(share / 2, PASSES_FOR_FINALS * pass));
        wg_share_failures(db);
        wg_load_variants(&s.stored);
        is_open = wg_run_finals(&(wg_finals){&s.stored, &s.trials, &held_out, options->threshold});
    }
    wg_share_failures(db);
    report_progress(&s, "");
    return true;
}

#define VALUES_AT(number) wg_name_variant(&pool, space, wg_variant_at(space, number)).values
uint64_t wg_precompile(const wg_space *space, uint64_t jobs, wg_status *status)
{
    WG_SCOPED wg_pool pool = {0};
    const wg_recipe *recipe = &space->kernel->recipe;
    wg_child compilers;
    if (!wg_start_compilers(&compilers, recipe, jobs, status))
        return 0;
    uint64_t valid = 0;
    for (uint64_t i = 0, ahead = 0; i < space->size && status->code == WG_OK; ++i) {
        for (; ahead < space->size && ahead <= i + 2 * jobs; ++ahead)
            wg_tell_child(&compilers, wg_print(&pool, "%s\n", VALUES_AT(ahead)));
        valid += wg_compile(&pool, recipe, VALUES_AT(i), INFINITY, status).program != NULL;
    }
    wg_stop_compilers(&pool, &compilers);
    return valid;
}
