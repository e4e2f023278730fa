/* What the history keeps of a run: far less memory than its parsed JSON. */
#ifndef WG_RECORD_H
#define WG_RECORD_H

#include "results/results.h"

typedef struct wg_row_record {
    const char *key;
    const char *name;
    wg_state state;
    bool is_regression;
    double seconds;      /* NaN unless measured */
    double wall_seconds; /* NaN if unknown */
} wg_row_record;

typedef struct wg_run_record {
    const char *device;
    const char *timing_mode;
    const char *revision;
    const char *date;
    const char *scope;
    const char *outcome;
    const char *origin; /* the id that `warpgauge run` gave it, or NULL */
    const char *json;
    wg_row_record *rows;
    size_t count;
} wg_run_record;

/* A copy in the pool, which outlasts the results. */
wg_run_record wg_record_run(wg_pool *pool, const wg_results *results, const char *date);

#endif
