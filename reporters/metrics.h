/* The figures of a measured row. Every reporter walks this table, and so do the aggregates, so a
 * new figure is one entry at its end. */
#ifndef WG_METRICS_H
#define WG_METRICS_H

#include <warpgauge/report.h>

#include "base/pool.h"
#include "base/statistics.h"

/* One repetition of one row. Times are in seconds, and NaN where there is none. */
typedef struct wg_measurement {
    const double *samples;
    uint64_t count;
    wg_median_estimate estimate;
    double host_seconds; /* of all samples */
    uint64_t items;      /* of one launch */
    uint64_t bytes;
    const wg_device *device;
    double baseline_median;
    double best_baseline_median;
    const wg_breakdown *breakdown; /* or NULL */
} wg_measurement;

typedef enum wg_unit {
    WG_SECONDS,
    WG_FRACTION,
    WG_RATE,
    WG_BYTE_RATE,
    WG_FACTOR,
    WG_JOULES
} wg_unit;

typedef struct wg_metric {
    const char *key; /* in JSON, txt and CSV */
    double (*of)(const wg_measurement *m);
    wg_unit unit;
    const char *title; /* of its column in the table for people; NULL for none */
    bool is_optional;  /* where it is unknown, JSON leaves the key out instead of writing null */
    bool needs_other_baselines; /* for its column to be shown */
    bool is_of_breakdown;       /* it reads nothing else of the measurement, and is set later */
} wg_metric;

/* It begins with the members of wg_figure, in their order. */
extern const wg_metric wg_metrics[];
extern const size_t wg_metric_count;

/* `values` has one for each metric, and must last as long as the row. */
void wg_set_metrics(wg_row *row, const double *values);
double wg_metric_of(const wg_row *row, size_t index);

/* NaN if the row has no such counter. */
double wg_counter_of(const wg_row *row, const char *name);

/* Gives a finished row its breakdown, and the metrics that come of it. */
void wg_set_breakdown(wg_pool *pool, wg_row *row, const wg_breakdown *breakdown);

/* In a row of coefficients of variation, every figure is a fraction. */
wg_unit wg_unit_of(const wg_row *row, size_t index);

#endif
