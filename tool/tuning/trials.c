#include "tuning/trials.h"

#include <math.h>

#include "tuning/score.h"

/* By how much one quick trial may be off, or a case's record be broken. */
static const double LEEWAY = 0.03;

/* Even with a new record in every case still to come, it would not lead, or could not be applied.
 */
static bool is_clear_loser(const wg_pace *pace, const double *speedups, size_t done, size_t count)
{
    double hoped = 0;
    double total = 0;
    for (size_t i = 0; i < count; ++i) {
        hoped +=
            pace->weights[i] * (i < done ? speedups[i] : pace->records[i].speedup * (1 + LEEWAY));
        total += pace->weights[i];
    }
    hoped /= total;
    return hoped < pace->leading_score || speedups[done - 1] < wg_least_speedup(hoped) - LEEWAY;
}

void wg_blame(wg_pool *pool, wg_variant *variant, const wg_trial *trial, const char *row)
{
    variant->fate = trial->fate;
    variant->message = trial->message ? wg_print(pool, "%s: %s", row, trial->message) : NULL;
}

/* False once nothing more can be decided. */
static bool run_case(wg_pool *pool, wg_referee *referee, const wg_target *target, wg_pace *pace,
                     wg_variant *v, size_t c)
{
    const wg_trial trial = wg_try(pool, referee, target->cases[c].name, v->module);
    if (trial.fate != WG_TIMED) {
        wg_blame(pool, v, &trial, target->cases[c].name);
        return trial.fate != WG_UNDECIDED;
    }
    v->speedups[c] = trial.speedup;
    if (pace && trial.speedup > pace->records[c].speedup)
        pace->records[c] = (wg_record){trial.speedup, v->number};
    if (c + 1 == target->case_count)
        v->fate = WG_TIMED;
    else if (pace && is_clear_loser(pace, v->speedups, c + 1, target->case_count))
        v->fate = WG_DROPPED;
    return true;
}

void wg_run_trials(wg_pool *pool, wg_referee *referee, const wg_compiler *compiler,
                   const wg_target *target, wg_pace *pace, wg_variant *variants, size_t count)
{
    for (size_t i = 0; i < count; ++i) {
        variants[i].speedups = wg_take(pool, target->case_count, sizeof(double));
        for (size_t c = 0; c < target->case_count; ++c)
            variants[i].speedups[c] = NAN;
    }
    bool goes_on = true;
    for (size_t c = 0; goes_on && c < target->case_count; ++c)
        for (size_t i = 0; goes_on && i < count; ++i)
            goes_on = wg_compile(pool, compiler, variants, count, i) &&
                      (variants[i].fate != WG_UNDECIDED ||
                       run_case(pool, referee, target, pace, &variants[i], c));
    wg_stop_compiling(pool, compiler, variants, count);
}
