/* A figure other than the median time, by which rows are compared. See docs/nightly.md. */
#ifndef WG_METRIC_H
#define WG_METRIC_H

#include <warpgauge/counters.h>

#include "base/json.h"

/* Start one with its `name`, and with the user's `direction` if there is one. */
typedef struct wg_chosen_metric {
    const char *name;
    wg_direction direction;
    bool is_found; /* in some row; the first such row decides the rest */
    bool is_timed; /* it follows from a time, and has a time's noise */
    bool is_time;  /* in seconds */
} wg_chosen_metric;

/* The row's figure as a cost, which the rule for times can judge: a timed one of which more is
 * better is inverted. NaN if the row has none. */
bool wg_read_cost(wg_chosen_metric *metric, const json_t *row, double seconds_per_unit,
                  double *cost, wg_status *status);

bool wg_is_inverted(const wg_chosen_metric *metric);

#endif
