#include "results/metric.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "reporters/metrics.h"

/* What the row says of its counter, or else what is known of such a name. */
static wg_chosen_metric nature_of(const char *name, const json_t *row)
{
    const json_t *counter = json_object_get(json_object_get(row, "counters"), name);
    wg_chosen_metric metric = {.name = name, .is_found = true};
    const char *better = wg_text_at(counter, "better", "");
    if (counter) {
        metric.is_timed = wg_is_true_at(counter, "rate");
    } else if (fnmatch("*@(_per_second|/s)", name, FNM_EXTMATCH) == 0 ||
               wg_has_text(WG_TEXTS("share_of_peak", "speedup", "speedup_over_best"), name)) {
        metric.is_timed = true;
        better = "higher";
    } else if (strcmp(name, "scratch_bytes") == 0) {
        better = "lower";
    }
    for (const wg_metric *own = wg_metrics; own < wg_metrics + wg_metric_count; ++own) {
        if (strcmp(own->key, name) == 0 && (own->unit == WG_SECONDS || own->unit == WG_JOULES)) {
            metric.is_timed = true;
            metric.is_time = own->unit == WG_SECONDS;
            better = "lower";
        }
    }
    metric.direction = strcmp(better, "higher") == 0  ? WG_HIGHER_IS_BETTER
                       : strcmp(better, "lower") == 0 ? WG_LOWER_IS_BETTER
                                                      : WG_NO_DIRECTION;
    return metric;
}

bool wg_is_inverted(const wg_chosen_metric *metric)
{
    return metric->is_timed && metric->direction == WG_HIGHER_IS_BETTER;
}

bool wg_read_cost(wg_chosen_metric *metric, const json_t *row, double seconds_per_unit,
                  double *cost, wg_status *status)
{
    *cost = wg_number_at(row, metric->name, NAN);
    if (isnan(*cost))
        return true;
    if (!metric->is_found) {
        const wg_direction given = metric->direction;
        *metric = nature_of(metric->name, row);
        metric->direction = given ? given : metric->direction;
    }
    if (metric->is_time)
        *cost *= seconds_per_unit;
    if (metric->is_timed && !(*cost > 1e-100 && *cost < 1e100))
        *cost = NAN;
    if (wg_is_inverted(metric))
        *cost = 1 / *cost;
    return metric->direction != WG_NO_DIRECTION ||
           wg_set_error(status, WG_BAD_INPUT,
                        "the results do not say whether more %.80s is better: give "
                        "--better=higher or --better=lower",
                        metric->name);
}
