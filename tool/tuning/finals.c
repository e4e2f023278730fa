#include "tuning/finals.h"

#include <math.h>

#include "bench_utils/base/statistics.h"

/* A gain is tested after MIN_ROUNDS, and if it is still in doubt, after WG_MAX_ROUNDS. */
enum { FINALISTS = 3, LEADERS = 32, MIN_ROUNDS = 3, RETRIES = 2 };

/* The leaders in this state that promise a gain, and rank above any confirmed one. */
static size_t pick_finalists(const wg_finals *f, wg_variant **finalists, wg_variant_state state)
{
    wg_variant *leaders[LEADERS];
    const size_t leader_count = wg_find_leaders(f->search, leaders, LEADERS);
    size_t count = 0;
    for (size_t i = 0; i < leader_count && leaders[i]->state != WG_CONFIRMED; ++i) {
        wg_variant *v = leaders[i];
        if (count < FINALISTS && v->state == state && !isnan(v->merit) &&
            v->score >= 1 + f->threshold && wg_is_in_part(f->trials->target, v->values))
            finalists[count++] = v;
    }
    return count;
}

static wg_trials fresh_trials(const wg_finals *f, const wg_target *target, int64_t round)
{
    wg_trials trials = *f->trials;
    trials.target = target;
    trials.seed = wg_scramble(wg_scramble(trials.seed) + (uint64_t)round);
    trials.base_timings = 0;
    return trials;
}

static const char *loss_in(const wg_trials *trials, size_t c, double speedup)
{
    return wg_print(trials->pool, "%s: %.3f", trials->target->cases[c].name, speedup);
}

static void judge_round(const wg_finals *f, wg_variant *v)
{
    const double score = wg_mean(v->rounds, (uint64_t)v->finals);
    const bool is_tested = v->finals == MIN_ROUNDS || v->finals == WG_MAX_ROUNDS;
    const bool is_certain = is_tested && score - wg_margin_of(v) > 1;
    const size_t worst = wg_extreme_case(v->speedups, f->search->cases.count, false);
    /* An early round ends only those that are far from a gain. */
    if (score < 1 + f->threshold * (is_tested ? 1 : 0.5) ||
        (v->finals == WG_MAX_ROUNDS && !is_certain))
        wg_settle_variant(f->search, v, WG_NOISE, "");
    else if (is_tested && v->speedups[worst] < wg_least_speedup(score))
        wg_settle_variant(f->search, v, WG_LOSES, loss_in(f->trials, worst, v->speedups[worst]));
    else
        wg_settle_variant(f->search, v, is_certain ? WG_RUNNER_UP : WG_TIMED, "");
}

/* A finalist's speed-ups become their means over the rounds. */
static void run_round(const wg_finals *f, wg_trials *trials, wg_variant *v)
{
    const size_t count = trials->target->case_count;
    double speedups[count];
    if (trials->base_timings == 0)
        wg_time_base(trials);
    for (size_t c = 0; c < count; ++c) {
        const wg_trial trial = wg_try(trials, c, v->values);
        if (trial.state != WG_TIMED) {
            wg_settle_variant(f->search, v, trial.state, trial.message);
            return;
        }
        speedups[c] = trial.speedup;
    }
    v->rounds[v->finals++] = wg_score(speedups, f->search->weights, count);
    for (size_t c = 0; c < count; ++c)
        v->speedups[c] += (speedups[c] - v->speedups[c]) / (double)v->finals;
    judge_round(f, v);
}

/* Confirms the variant, unless it fails where base does not, or is too slow in every trial of a
 * case. A source's base is not timed here, so its variants only have to be right. */
static void try_held_out(const wg_finals *f, wg_variant *v)
{
    const double least = wg_least_speedup(v->score);
    wg_trials trials = fresh_trials(f, f->held_out, WG_MAX_ROUNDS);
    wg_trial outcome = {WG_CONFIRMED, .message = ""};
    for (size_t c = 0; c < f->held_out->case_count && outcome.state == WG_CONFIRMED; ++c) {
        wg_trial trial = wg_try(&trials, c, v->values);
        for (int i = 0; i < RETRIES && trial.state == WG_TIMED && trial.speedup < least; ++i)
            trial = wg_try(&trials, c, v->values);
        if (trial.state == WG_TIMED && trial.speedup < least)
            outcome = (wg_trial){WG_LOSES, .message = loss_in(&trials, c, trial.speedup)};
        const wg_trial base = trial.state == WG_TIMED ? trial : wg_try(&trials, c, NULL);
        if (trial.state != WG_TIMED && (base.state == WG_TIMED || base.state == WG_UNDECIDED))
            outcome = base.state == WG_TIMED ? trial : base;
    }
    wg_end_trials(&trials);
    wg_settle_variant(f->search, v, outcome.state, outcome.message);
}

bool wg_run_finals(const wg_finals *f)
{
    wg_variant *finalists[FINALISTS];
    const size_t count = pick_finalists(f, finalists, WG_TIMED);
    for (int64_t round = 0; round < WG_MAX_ROUNDS; ++round) {
        wg_trials trials = fresh_trials(f, f->trials->target, round);
        for (size_t i = 0; i < count; ++i)
            if (finalists[i]->state == WG_TIMED && finalists[i]->finals == round)
                run_round(f, &trials, finalists[i]);
        wg_end_trials(&trials);
    }
    /* Those that are left now rank by their rounds. */
    while (pick_finalists(f, finalists, WG_RUNNER_UP) > 0) {
        try_held_out(f, finalists[0]);
        if (finalists[0]->state <= WG_RUNNER_UP)
            return false;
    }
    return count > 0;
}
