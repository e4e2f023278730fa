/* Runs a batch of variants through a target's cases. */
#ifndef WG_TRIALS_H
#define WG_TRIALS_H

#include "tuning/compiler.h"
#include "tuning/referee.h"
#include "tuning/targets.h"

/* What a variant has to stay in reach of. */
typedef struct wg_pace {
    double leading_score;
    const double *weights;
    wg_record *records; /* by case */
} wg_pace;

/* Case by case, so that data is made once for all. Each variant ends timed, failed, dropped (unless
 * `pace` is NULL) or, if the time runs out, undecided. */
void wg_run_trials(wg_pool *pool, wg_referee *referee, const wg_compiler *compiler,
                   const wg_target *target, wg_pace *pace, wg_variant *variants, size_t count);

/* Takes a trial's failure as the variant's. */
void wg_blame(wg_pool *pool, wg_variant *variant, const wg_trial *trial, const char *row);

#endif
