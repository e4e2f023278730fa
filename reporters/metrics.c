#include "metrics.h"

#include <math.h>
#include <string.h>

static double gpu_mean(const wg_measurement *m)
{
    return wg_mean(m->samples, m->count);
}

static double host_mean(const wg_measurement *m)
{
    return m->host_seconds / (double)m->count;
}

static double gpu_median(const wg_measurement *m)
{
    return m->estimate.median;
}

static double gpu_noise(const wg_measurement *m)
{
    return wg_noise(m->samples, m->count);
}

static double median_precision(const wg_measurement *m)
{
    return m->estimate.precision;
}

static double item_rate(const wg_measurement *m)
{
    return (double)m->items / gpu_mean(m);
}

static double byte_rate(const wg_measurement *m)
{
    return (double)m->bytes / gpu_mean(m);
}

static double share_of_peak(const wg_measurement *m)
{
    const uint64_t peak = m->device->peak_bytes_per_second;
    return peak > 0 ? byte_rate(m) / (double)peak : NAN;
}

static double speedup(const wg_measurement *m)
{
    return m->baseline_median / gpu_median(m);
}

static double speedup_over_best(const wg_measurement *m)
{
    return m->best_baseline_median / gpu_median(m);
}

static double kernel_span(const wg_measurement *m)
{
    return m->breakdown ? m->breakdown->span_seconds : NAN;
}

static double kernel_overlap(const wg_measurement *m)
{
    return m->breakdown ? m->breakdown->overlap_seconds : NAN;
}

static double item_energy(const wg_measurement *m)
{
    return m->breakdown ? m->breakdown->joules_per_item : NAN;
}

const wg_metric wg_metrics[] = {
    {"real_time", gpu_mean, WG_SECONDS, .title = "GPU time"},
    {"cpu_time", host_mean, WG_SECONDS, .title = NULL},
    {"gpu_median", gpu_median, WG_SECONDS, .title = "median"},
    {"gpu_noise", gpu_noise, WG_FRACTION, .title = "noise"},
    {"gpu_median_precision", median_precision, WG_FRACTION, .title = NULL},
    {"items_per_second", item_rate, WG_RATE, .title = "items/s"},
    {"bytes_per_second", byte_rate, WG_BYTE_RATE, .title = "GB/s"},
    {"share_of_peak", share_of_peak, WG_FRACTION, .title = "of peak"},
    {"speedup", speedup, WG_FACTOR, .title = "speed-up", .is_optional = true},
    {"speedup_over_best", speedup_over_best, WG_FACTOR, .title = "over best", .is_optional = true,
     .needs_other_baselines = true},
    {"kernel_span", kernel_span, WG_SECONDS, .is_optional = true, .is_of_breakdown = true},
    {"kernel_overlap", kernel_overlap, WG_SECONDS, .is_optional = true, .is_of_breakdown = true},
    {"joules_per_item", item_energy, WG_JOULES, .is_optional = true, .is_of_breakdown = true},
};

const size_t wg_metric_count = sizeof wg_metrics / sizeof *wg_metrics;

void wg_set_metrics(wg_row *row, const double *values)
{
    memcpy(row->figures, values, sizeof row->figures);
    row->further_figures = values + WG_FIGURE_COUNT;
}

double wg_metric_of(const wg_row *row, size_t index)
{
    if (index < WG_FIGURE_COUNT)
        return row->figures[index];
    return row->further_figures ? row->further_figures[index - WG_FIGURE_COUNT] : NAN;
}

double wg_counter_of(const wg_row *row, const char *name)
{
    for (uint32_t i = 0; i < row->counter_count; ++i)
        if (strcmp(row->counters[i].name, name) == 0)
            return row->counters[i].value;
    return NAN;
}

void wg_set_breakdown(wg_pool *pool, wg_row *row, const wg_breakdown *breakdown)
{
    const wg_measurement m = {.breakdown = breakdown};
    double *values = wg_take(pool, wg_metric_count, sizeof *values);
    for (size_t i = 0; i < wg_metric_count; ++i)
        values[i] = wg_metrics[i].is_of_breakdown ? wg_metrics[i].of(&m) : wg_metric_of(row, i);
    wg_set_metrics(row, values);
    row->breakdown = breakdown;
}

wg_unit wg_unit_of(const wg_row *row, size_t index)
{
    return row->aggregate && strcmp(row->aggregate, "cv") == 0 ? WG_FRACTION
                                                               : wg_metrics[index].unit;
}
