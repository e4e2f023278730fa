/* A run that a command names by its id, with its history around it. */
#ifndef WG_STORED_RUN_H
#define WG_STORED_RUN_H

#include "base/settings.h"
#include "history/baseline.h"

typedef struct wg_stored_run {
    wg_database db;
    int64_t id;
    wg_results results;
    wg_timeline timeline;
    wg_comparison comparison;
} wg_stored_run;

/* The first operand is the id; without one it is the latest run. Close it even after a failure. */
bool wg_open_stored_run(wg_stored_run *run, const wg_settings *settings, wg_access access,
                        wg_status *status);

/* Loads the timeline, and judges the results: as a stored run if `id` is set, else as the next. */
bool wg_judge_stored_run(wg_stored_run *run, const wg_settings *settings, wg_status *status);

void wg_close_stored_run(wg_stored_run *run);

/* "run 7 (revision)", without the number if `id` is 0. */
const char *wg_label_of_run(wg_pool *pool, int64_t id, const wg_results *results);

#endif
