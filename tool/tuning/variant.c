#include "tuning/variant.h"

#include <math.h>
#include <string.h>

#include "bench_utils/base/statistics.h"
#include "judge/distributions.h"

static const double TOLERATED_LOSS = 0.03;

/* Taken from the merit, so that a value which only noise favours stays as it is. */
static const double COST_OF_A_CHANGE = 0.002;

json_t *wg_parse_values(wg_pool *pool, const char *values)
{
    json_t *object = wg_own_json(pool, json_object());
    for (char *rest = wg_print(pool, "%s", values); rest && strchr(rest, '=');) {
        const char *definition = strsep(&rest, "=");
        json_object_set_new(object, definition,
                            json_integer(strtoll(strsep(&rest, ","), NULL, 10)));
    }
    return object;
}

/* From 0.6 for the smallest size towards 0.999, as in CCCL's tuning. */
double wg_size_weight(size_t i, size_t count)
{
    const double begin = -log(0.4), end = -log(0.001);
    return 1 - exp(-(begin + (double)i * (end - begin) / (double)count));
}

static int count_changes(const char *values, const char *base)
{
    WG_SCOPED wg_pool scratch = {0};
    const wg_texts own = wg_split(&scratch, values, ",");
    const wg_texts of_base = wg_split(&scratch, base, ",");
    int changes = 0;
    for (size_t i = 0; i < own.count && strcmp(base, WG_SOURCE_BASE) != 0; ++i)
        changes += !wg_has_text(of_base, own.at[i]);
    return changes;
}

double wg_score(const double *speedups, const double *weights, size_t case_count)
{
    double sum = 0, total = 0;
    for (size_t c = 0; c < case_count && !isnan(speedups[c]); ++c) {
        sum += weights[c] * speedups[c];
        total += weights[c];
    }
    return sum / total;
}

void wg_score_variant(wg_variant *v, const double *weights, size_t case_count, const char *base)
{
    v->score = v->state <= WG_DROPPED ? wg_score(v->speedups, weights, case_count) : NAN;
    const double worst = v->speedups[wg_extreme_case(v->speedups, case_count, false)];
    const bool can_be_applied =
        v->state <= WG_TIMED && v->state != WG_LOSES && worst >= wg_least_speedup(v->score);
    v->merit = can_be_applied ? v->score - COST_OF_A_CHANGE * count_changes(v->values, base) : NAN;
}

size_t wg_extreme_case(const double *speedups, size_t count, bool is_highest)
{
    size_t found = 0;
    for (size_t i = 1; i < count; ++i)
        if (is_highest ? speedups[i] > speedups[found] : speedups[i] < speedups[found])
            found = i;
    return found;
}

double wg_least_speedup(double score)
{
    return fmin(1 - TOLERATED_LOSS, 1 / score);
}

double wg_margin_of(const wg_variant *v)
{
    const uint32_t count = (uint32_t)v->finals;
    return count < 2 ? NAN
                     : wg_student_quantile(0.005, count - 1) *
                           wg_standard_deviation(v->rounds, count) / sqrt(count);
}
