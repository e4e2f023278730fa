#include "rows.h"

#include <math.h>
#include <string.h>

#include "reporters/metrics.h"

/* NaN unless this rival's time can stand in a speed-up. */
static double rival_median(const wg_race *race, const wg_entrant *rival, uint32_t repetition)
{
    const wg_series *series = &rival->repetitions[repetition];
    const bool counts = race->bytes > 0 && rival->status.code == WG_OK && series->stop_reason &&
                        !rival->row->impl->is_stand_in;
    return counts ? wg_median(series->samples, series->count) : NAN;
}

static void compare_with_rivals(const wg_race *race, const wg_entrant *entrant, wg_measurement *m,
                                wg_row *row)
{
    const char *baseline = race->planned->baseline;
    for (uint32_t i = 0; i < race->planned->row_count; ++i) {
        const wg_entrant *rival = &race->entrants[i];
        const double median = rival == entrant ? NAN : rival_median(race, rival, row->repetition);
        if (isnan(median))
            continue;
        if (baseline && strcmp(rival->row->impl_name, baseline) == 0) {
            m->baseline_median = median;
            row->baseline_impl = baseline;
        }
        if (row->role == WG_ROLE_NATIVE && rival->row->role == WG_ROLE_BASELINE &&
            (!row->best_baseline || median < m->best_baseline_median)) {
            m->best_baseline_median = median;
            row->best_baseline = rival->row->impl_name;
        }
    }
}

static wg_counter *own_counters(wg_pool *pool, wg_row *row, const wg_counter *from, uint32_t count)
{
    wg_counter *counters = wg_take(pool, count, sizeof *counters);
    for (uint32_t i = 0; i < count; ++i)
        counters[i] = from[i];
    row->counters = counters;
    row->counter_count = count;
    return counters;
}

static wg_row measured_row(wg_pool *pool, const wg_race *race, const wg_entrant *entrant,
                           wg_row row)
{
    const wg_series *series = &entrant->repetitions[row.repetition];
    if (race->session->options->output.keeps_samples)
        row.samples = memcpy(wg_take(pool, series->count, sizeof *row.samples), series->samples,
                             series->count * sizeof *row.samples);
    row.sample_count = series->count;
    row.stop_reason = series->stop_reason;
    row.marks = series->marks;
    row.scratch_bytes = series->scratch_bytes;
    wg_measurement m = {.samples = series->samples,
                        .count = series->count,
                        .estimate = wg_estimate_median(series->samples, series->count),
                        .host_seconds = series->host_seconds,
                        .items = race->items,
                        .bytes = race->bytes,
                        .device = &race->session->device,
                        .baseline_median = NAN,
                        .best_baseline_median = NAN};
    compare_with_rivals(race, entrant, &m, &row);
    double *values = wg_take(pool, wg_metric_count, sizeof *values);
    for (size_t i = 0; i < wg_metric_count; ++i)
        values[i] = wg_metrics[i].of(&m);
    wg_set_metrics(&row, values);
    const wg_counters *counted = &entrant->counters[row.repetition];
    wg_counter *counters = own_counters(pool, &row, counted->at, counted->count);
    for (uint32_t i = 0; i < row.counter_count; ++i)
        if (counters[i].is_rate)
            counters[i].value /= row.figures[WG_GPU_MEAN];
    return row;
}

static const struct aggregate {
    const char *name;
    double (*of)(const double *values, uint64_t count);
} aggregates[] = {
    {"mean", wg_mean}, {"median", wg_median}, {"stddev", wg_standard_deviation}, {"cv", wg_noise}};

static double aggregate_of(const struct aggregate *aggregate, const double *values, size_t count)
{
    return isnan(wg_mean(values, count)) ? NAN : aggregate->of(values, count);
}

static wg_row aggregate_row(wg_pool *pool, const struct aggregate *aggregate, wg_rows repetitions)
{
    wg_row row = repetitions.at[0];
    row.aggregate = aggregate->name;
    row.samples = NULL;
    row.sample_count = repetitions.count;
    row.stop_reason = NULL;
    for (size_t i = 0; i < repetitions.count; ++i) {
        row.marks |= repetitions.at[i].marks;
        if (repetitions.at[i].best_baseline != row.best_baseline)
            row.best_baseline = NULL;
    }
    double *values = wg_take(pool, wg_metric_count, sizeof *values);
    double *each = wg_take(pool, repetitions.count, sizeof *each);
    for (size_t metric = 0; metric < wg_metric_count; ++metric) {
        for (size_t i = 0; i < repetitions.count; ++i)
            each[i] = wg_metric_of(&repetitions.at[i], metric);
        values[metric] = aggregate_of(aggregate, each, repetitions.count);
    }
    wg_counter *counters = own_counters(pool, &row, row.counters, row.counter_count);
    for (wg_counter *counter = counters; counter < counters + row.counter_count; ++counter) {
        for (size_t i = 0; i < repetitions.count; ++i)
            each[i] = wg_counter_of(&repetitions.at[i], counter->name);
        counter->value = aggregate_of(aggregate, each, repetitions.count);
    }
    wg_set_metrics(&row, values);
    return row;
}

static void add_measured_rows(wg_pool *pool, const wg_race *race, const wg_entrant *entrant,
                              wg_row row, wg_rows *rows)
{
    const wg_options *options = race->session->options;
    wg_rows repetitions = {0};
    for (; row.repetition < options->timing.repetitions &&
           entrant->repetitions[row.repetition].stop_reason;
         ++row.repetition)
        WG_PUSH(pool, repetitions.at, repetitions.count, measured_row(pool, race, entrant, row));
    const bool has_aggregates = repetitions.count > 1;
    if (!(has_aggregates && options->output.aggregates_only))
        for (size_t i = 0; i < repetitions.count; ++i)
            WG_PUSH(pool, rows->at, rows->count, repetitions.at[i]);
    for (size_t i = 0; has_aggregates && i < WG_LENGTH(aggregates); ++i)
        WG_PUSH(pool, rows->at, rows->count, aggregate_row(pool, &aggregates[i], repetitions));
}

wg_rows wg_rows_of(wg_pool *pool, const wg_race *race)
{
    const wg_planned_case *planned = race->planned;
    wg_rows rows = {0};
    for (uint32_t i = 0; i < planned->row_count; ++i) {
        const wg_entrant *entrant = &race->entrants[i];
        const wg_impl *impl = entrant->row->impl;
        wg_row row = {.name = entrant->row->name,
                      .algo = planned->algo,
                      .impl = entrant->row->impl_name,
                      .label = impl ? impl->label : NULL,
                      .is_stand_in = impl && impl->is_stand_in,
                      .is_floor = entrant->row->role == WG_ROLE_FLOOR,
                      .axes = planned->axes,
                      .axis_count = planned->axis_count,
                      .index = planned->first_index + i,
                      .role = entrant->row->role,
                      .is_unchecked = race->is_unchecked};
        /* One wrong result voids the earlier repetitions too. */
        if (entrant->status.code != WG_WRONG_RESULT)
            add_measured_rows(pool, race, entrant, row, &rows);
        if (entrant->status.code != WG_OK) {
            row.state = entrant->status.code == WG_SKIPPED ? WG_ROW_SKIPPED : WG_ROW_FAILED;
            row.message = wg_print(pool, "%s", entrant->status.message);
            WG_PUSH(pool, rows.at, rows.count, row);
        }
    }
    return rows;
}
