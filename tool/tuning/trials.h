/* A trial checks one variant on one case, and then times it. It runs in a benchmark that waits for
 * requests with --variants. All variants of a policy share one process, which times base after
 * each, and is restarted after a failure. Each variant of a source is a program of its own, so its
 * base is timed now and then, by wg_time_base. */
#ifndef WG_TRIALS_H
#define WG_TRIALS_H

#include "results/results.h"
#include "tuning/targets.h"

typedef struct wg_trials {
    wg_pool *pool;
    const wg_target *target;
    wg_status *status;
    const char *device;
    uint64_t seed;
    double timeout;  /* of one trial */
    double deadline; /* on the monotonic clock; a trial that it cuts short decides nothing */
    /* Trials set the rest. */
    wg_child benchmark;
    const char *running; /* the values with which it was built, or ""; NULL if none runs */
    const char *module;  /* for a benchmark with an earlier harness, or NULL */
    wg_run_context context;
    double *base_seconds; /* of a source, by case */
    uint32_t base_timings;
} wg_trials;

typedef struct wg_trial {
    wg_variant_state state; /* WG_TIMED, WG_UNDECIDED or a failure */
    const char *message;    /* the cause of a failure, or "" */
    const char *values;     /* of a policy, as the benchmark had them */
    double seconds;
    double speedup; /* NaN if base has not been timed */
} wg_trial;

/* On the case `c` of the target. NULL values stand for base. */
wg_trial wg_try(wg_trials *trials, size_t c, const char *values);
void wg_time_base(wg_trials *trials);
void wg_end_trials(wg_trials *trials);

#endif
