/* What a run measures: the cross product of the axes, filtered and sharded. It needs no device. */
#ifndef WG_PLAN_H
#define WG_PLAN_H

#include "case_rows.h"

typedef struct wg_plan {
    wg_planned_case *cases;
    size_t case_count;
    uint64_t row_count;
    wg_column *columns;
    uint32_t column_count;
    bool has_other_baselines; /* than the one that `speedup` refers to */
    wg_axes axes;             /* the options' own, and `data` if there are files */
    wg_user_arrays files;
    char warning[512];    /* about options that have no effect, or not the one meant; or empty */
    wg_counter *counters; /* those that some case sets */
    uint32_t counter_count;
    uint32_t algo_width; /* as in wg_context */
} wg_plan;

/* Each part gets a plan of its own, with its axes and files. This one joins their cases. */
bool wg_make_plan(wg_pool *pool, const wg_part *whole, wg_parts parts, wg_plan *plan,
                  wg_status *status);

#endif
