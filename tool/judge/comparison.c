#include "judge/comparison.h"

#include <math.h>
#include <string.h>

#include "bench_utils/base/statistics.h"
#include "judge/distributions.h"
#include "judge/tick.h"

const char *const wg_verdict_names[WG_VERDICT_COUNT] = {
    "failed", "slower", "missing", "inconclusive", "faster", "new", "same"};

const char *const wg_evidence_names[WG_EVIDENCE_COUNT] = {"files", "history", "other_machines",
                                                          "paired"};

/* The chance that noise alone makes some row of an unchanged build significantly slower. */
static const double FALSE_ALARM_RATE = 0.01;

/* Paired runs are judged again as they grow, which gives noise several tries. */
static const double PAIRED_FALSE_ALARM_RATE = 0.003;

/* A suspect needs a smaller change and less evidence than a regression does, because the first
 * time of a row that really is slower may have been a lucky one. */
static const double SUSPECT_SHARE_OF_THRESHOLD = 0.75;
static const double SUSPECT_DEVIATIONS = 2;

/* By how many standard errors the middle row must be slower for all rows to count together. */
static const double BROAD_DEVIATIONS = 2.5;

/* Of logarithms. Scatter never hides a change of 13%, and GPUs of one model are within 5%. */
static const double WIDEST_MARGIN = 0.12;
static const double LARGEST_MACHINE_OFFSET = 0.05;

enum { MIN_ROWS_TO_WIDEN = 12, MIN_ROWS_TOGETHER = 3 };

wg_finding *wg_add_finding(wg_comparison *comparison, const char *key, const char *name,
                           wg_estimate base, const wg_result *result)
{
    if (base.count == 0 && (!result || result->state == WG_NOT_RUN)) {
        comparison->skipped += result != NULL;
        return NULL;
    }
    /* A run with a lost shard must not read as a pass. */
    if (result && result->state == WG_LOST)
        comparison->criteria.fails_on_missing = true;
    const wg_finding finding = {
        .key = key,
        .name = name,
        .result = result,
        .base = base,
        .now = wg_estimate_result(result, comparison->criteria.is_interleaved),
        .u_test_p = NAN,
        .advice = result ? result->message : NULL,
        .evidence = comparison->criteria.is_interleaved ? WG_BY_PAIRED_RUN : WG_BY_FILES,
        .change = NAN,
        .low = NAN,
        .high = NAN,
        .spread = NAN};
    WG_PUSH(comparison->pool, comparison->findings, comparison->count, finding);
    return &comparison->findings[comparison->count - 1];
}

bool wg_is_matched(const wg_finding *finding)
{
    return finding->base.count > 0 && finding->now.count > 0;
}

static double log_change(const wg_finding *finding)
{
    return log(finding->now.seconds / finding->base.seconds);
}

static wg_spread spread_of(const wg_comparison *comparison, const wg_finding *finding)
{
    /* The usual spread depends on how long the row takes, which a metric does not say. */
    wg_estimate base = finding->base;
    if (comparison->criteria.metric)
        base.seconds = finding->result->seconds;
    return wg_pool_spread(wg_kind_of(comparison->timer, finding->key), &base, &finding->now);
}

/* The spread already holds a usual sampling error, so a side's own counts only if it is larger. */
static double error_of_change(const wg_finding *finding, double spread)
{
    return hypot(fmax(spread * sqrt(finding->base.weight), finding->base.error),
                 fmax(spread * sqrt(finding->now.weight), finding->now.error));
}

/* The allowance keeps a change of exactly the threshold from depending on rounding. */
static bool is_large(const wg_comparison *comparison, const wg_finding *finding)
{
    return fabs(finding->change) >= finding->threshold - 1e-12 &&
           fabs(finding->now.seconds - finding->base.seconds) > 1.01 * comparison->tick;
}

/* The matched rows that are judged as one family: by the history, or by paired runs. */
typedef struct family {
    wg_finding **at;
    size_t count;
} family;

static double find_tick(wg_pool *pool, family rows)
{
    double *seconds = wg_take(pool, 2 * rows.count, sizeof *seconds);
    for (size_t i = 0; i < rows.count; ++i) {
        seconds[2 * i] = rows.at[i]->base.seconds;
        seconds[2 * i + 1] = rows.at[i]->now.seconds;
    }
    return wg_find_tick(seconds, 2 * rows.count);
}

/* A machine that is seen for the first time may be slower or faster throughout. */
static double find_machine_offset(wg_pool *pool, const wg_comparison *comparison, family rows)
{
    double *changes = wg_take(pool, rows.count, sizeof *changes);
    size_t count = 0;
    for (size_t i = 0; i < rows.count; ++i)
        if (rows.at[i]->allowance > 0)
            changes[count++] = log_change(rows.at[i]);
    const double limit = comparison->has_unknown_model ? INFINITY : LARGEST_MACHINE_OFFSET;
    return count < MIN_ROWS_TOGETHER ? 0 : fmax(-limit, fmin(wg_median(changes, count), limit));
}

static double offset_of(const wg_comparison *comparison, const wg_finding *finding)
{
    return finding->allowance > 0 ? comparison->machine_offset : 0;
}

/* The spreads are too narrow if a quarter of the rows are too far up, and another quarter too far
 * down. A trade-off does that too, but only noise also leaves rows part of the way. */
static double find_widening(wg_pool *pool, const wg_comparison *comparison, family rows)
{
    static const double NORMAL_QUARTILE = 0.6745;
    if (rows.count < MIN_ROWS_TO_WIDEN)
        return 1;
    double *scores = wg_take(pool, rows.count, sizeof *scores);
    for (size_t i = 0; i < rows.count; ++i) {
        const wg_finding *f = rows.at[i];
        scores[i] = (log_change(f) - offset_of(comparison, f)) /
                    error_of_change(f, spread_of(comparison, f).deviation);
    }
    wg_sort_samples(scores, rows.count);
    const double reach = fmin(-scores[rows.count / 4], scores[rows.count - 1 - rows.count / 4]);
    /* Normal noise puts a third of the rows there. */
    size_t between = 0;
    for (size_t i = 0; i < rows.count; ++i)
        between += fabs(scores[i]) > reach / 8 && fabs(scores[i]) < reach * 3 / 4;
    return between >= rows.count / 10 ? fmax(1, reach / NORMAL_QUARTILE) : 1;
}

static void judge_change(const wg_comparison *comparison, wg_finding *finding, double widening,
                         double tail)
{
    /* Rows scatter between GPUs of one model, and the allowance is for that. */
    widening = finding->allowance > 0 && !comparison->has_unknown_model ? 1 : widening;
    const wg_spread spread = spread_of(comparison, finding);
    const double error = error_of_change(finding, spread.deviation);
    const double plain = error * wg_student_quantile(tail, spread.degrees);
    const double noise = fmax(plain, fmin(widening * plain, WIDEST_MARGIN));
    const double margin =
        hypot(noise, finding->allowance) + log1p(comparison->tick / finding->base.seconds);
    const double change = log_change(finding);
    const double offset = offset_of(comparison, finding);
    finding->spread = widening * spread.deviation;
    finding->change = finding->now.seconds / finding->base.seconds - 1;
    finding->low = expm1(change - margin - fmax(offset, 0));
    finding->high = expm1(change + margin - fmin(offset, 0));
    finding->verdict = !is_large(comparison, finding) ? WG_SAME
                       : finding->low > 0             ? WG_SLOWER
                       : finding->high < 0            ? WG_FASTER
                                                      : WG_INCONCLUSIVE;
    /* A paired run can show a change that the history cannot, so a second look is worth more. */
    const double deviations =
        comparison->criteria.can_pair && finding->now.processes == 1 ? 1 : SUSPECT_DEVIATIONS;
    /* Two processes that disagree need a third to say which was the odd one. */
    finding->is_suspect =
        finding->change >= SUSPECT_SHARE_OF_THRESHOLD * finding->threshold &&
        finding->now.seconds - finding->base.seconds > 1.01 * comparison->tick &&
        (change >= deviations * error * noise / plain || finding->now.processes == 2);
}

static bool may_be_slower(const wg_finding *finding)
{
    return finding->change > 0 &&
           (finding->verdict == WG_SLOWER || finding->verdict == WG_INCONCLUSIVE);
}

/* Benjamini and Hochberg's procedure: where k rows are slower, each needs a tail of only k times
 * the rate over the number of rows. Rows of a new machine share their luck, and do not count. */
static void judge_family(const wg_comparison *comparison, family rows, double widening, double rate)
{
    const double least_tail = rate / (double)rows.count;
    wg_finding **open = wg_take(comparison->pool, rows.count, sizeof(wg_finding *));
    size_t open_count = 0;
    for (size_t i = 0; i < rows.count; ++i) {
        judge_change(comparison, rows.at[i], widening, least_tail);
        if (may_be_slower(rows.at[i]) && rows.at[i]->allowance == 0)
            open[open_count++] = rows.at[i];
    }
    for (size_t slower = open_count, assumed = 0; slower != assumed;) {
        assumed = slower;
        slower = 0;
        for (size_t i = 0; i < open_count; ++i) {
            judge_change(comparison, open[i], widening, least_tail * fmax(1, (double)assumed));
            slower += open[i]->verdict == WG_SLOWER;
        }
    }
}

/* Most rows may be slower, and none by enough to show alone. Their median is better known than any
 * one of them, though not beyond the luck that a whole run shares. */
static bool is_broadly_slower(wg_pool *pool, const wg_comparison *comparison, family rows)
{
    double *scores = wg_take(pool, rows.count, sizeof *scores);
    for (size_t i = 0; i < rows.count; ++i) {
        const wg_finding *f = rows.at[i];
        const double shared =
            WG_SHARED_BY_A_RUN * pow(f->spread, 2) * (f->base.weight + f->now.weight);
        const double own = pow(error_of_change(f, f->spread), 2) - shared;
        if (may_be_slower(f) && f->allowance == 0)
            scores[i] = log_change(f) / sqrt(shared + own * M_PI_2 / (double)rows.count);
    }
    /* On the emulator, the load of the host moves all rows at once. */
    return rows.count >= MIN_ROWS_TOGETHER && comparison->timer != WG_EMULATED_TIMER &&
           wg_median(scores, rows.count) >= BROAD_DEVIATIONS;
}

static const char *advise(wg_pool *pool, const wg_finding *finding)
{
    if (finding->result->doubt)
        return wg_print(pool, "marked %s: measure again on a quiet GPU", finding->result->doubt);
    if (finding->verdict != WG_INCONCLUSIVE)
        return NULL;
    if (finding->allowance > 0)
        return "the base is another GPU's, and GPUs differ this much: a paired run would settle it";
    if (hypot(finding->base.error, finding->now.error) > finding->spread)
        return "the samples disagree: take more, with a finer --precision or a longer time";
    return wg_print(pool, "runs differ by about %.1f%%: measure more processes of the %s",
                    100 * finding->spread,
                    finding->base.weight > finding->now.weight ? "base" : "new build");
}

static void finish_row(const wg_comparison *comparison, wg_finding *f, bool is_broad)
{
    if (is_broad && may_be_slower(f) && f->verdict == WG_INCONCLUSIVE) {
        f->verdict = WG_SLOWER;
        f->is_suspect = true;
        f->advice = "too little to show alone, but most rows are slower";
    } else if (f->verdict == WG_SLOWER || f->verdict == WG_INCONCLUSIVE) {
        f->advice = advise(comparison->pool, f);
    }
    const bool is_chance =
        f->verdict == WG_SLOWER && wg_is_slow_by_chance(&f->modes, &f->now, f->base.seconds,
                                                        wg_kind_of(comparison->timer, f->key));
    f->has_two_modes = is_chance || f->modes.slow_seconds > 0;
    if (is_chance)
        f->verdict = WG_INCONCLUSIVE;
    if (f->has_two_modes && f->verdict != WG_SLOWER) {
        const double slow = f->modes.slow_seconds > 0 ? f->modes.slow_seconds : f->now.seconds;
        f->advice = wg_print(comparison->pool, "it has two modes, %.1f%% apart",
                             100 * (slow / f->base.seconds - 1));
    }
}

bool wg_is_nearly_slower(const wg_finding *paired)
{
    return paired->verdict == WG_SAME && paired->is_suspect && paired->low >= paired->threshold / 2;
}

/* Puts the verdict of a paired run in the place of the history's. One that settles nothing leaves a
 * slower row slower. */
static void settle(wg_comparison *comparison, wg_finding *f, wg_finding paired)
{
    const char *revision = f->result->pair->revision;
    /* What the earlier build has lost since its runs in the history is not the code's doing. */
    const double machine_change = paired.base.seconds / f->base.seconds - 1;
    paired.is_suspect = paired.verdict == WG_INCONCLUSIVE
                            ? paired.change > 0
                            : paired.verdict == WG_SAME && paired.is_suspect;
    if (f->verdict == WG_SLOWER && paired.verdict == WG_INCONCLUSIVE && paired.change > 0) {
        f->is_suspect = true;
        f->advice =
            wg_print(comparison->pool, "a paired run against %s gave %+.1f%%, but no verdict",
                     revision, 100 * paired.change);
        return;
    }
    /* Half of all measurements of a change as large as the threshold fall short of it. */
    const bool falls_short = wg_is_nearly_slower(&paired) && paired.high >= f->threshold;
    if (falls_short)
        paired.verdict = WG_SLOWER;
    if (paired.verdict == WG_SLOWER) {
        paired.cause = WG_CODE_CHANGED;
        paired.advice =
            wg_print(comparison->pool, "the code changed: paired run against %s%s", revision,
                     falls_short ? "; its interval reaches the threshold" : "");
    } else if (machine_change >= SUSPECT_SHARE_OF_THRESHOLD * f->threshold) {
        paired.cause = WG_MACHINE_CHANGED;
        paired.advice = wg_print(comparison->pool,
                                 "the machine changed: in a paired run, %s is itself %.1f%% slower "
                                 "than the baseline",
                                 revision, 100 * machine_change);
    } else {
        paired.advice =
            wg_print(comparison->pool, "not confirmed by a paired run against %s", revision);
    }
    *f = paired;
}

static const wg_pair *pair_of(const wg_finding *finding)
{
    return finding->is_accepted ? NULL : finding->result->pair;
}

static void settle_by_pairs(wg_pool *pool, wg_comparison *comparison, family rows)
{
    family pairs = {wg_take(pool, rows.count, sizeof(wg_finding *)), 0};
    for (size_t i = 0; i < rows.count; ++i) {
        const wg_pair *pair = pair_of(rows.at[i]);
        if (!pair)
            continue;
        wg_finding *paired = pairs.at[pairs.count++] = wg_take(pool, 1, sizeof *paired);
        *paired = *rows.at[i];
        paired->evidence = WG_BY_PAIRED_RUN;
        paired->allowance = 0;
        paired->base = wg_estimate_result(&pair->base, true);
        paired->now = wg_estimate_result(&pair->now, true);
    }
    if (pairs.count > 0)
        judge_family(comparison, pairs, 1, PAIRED_FALSE_ALARM_RATE);
    for (size_t i = 0, next = 0; i < rows.count; ++i)
        if (pair_of(rows.at[i]))
            settle(comparison, rows.at[i], *pairs.at[next++]);
}

static void judge_matched(wg_comparison *comparison, family rows)
{
    WG_SCOPED wg_pool scratch = {0};
    comparison->tick = comparison->criteria.metric ? 0 : find_tick(&scratch, rows);
    comparison->machine_offset = find_machine_offset(&scratch, comparison, rows);
    comparison->widening = find_widening(&scratch, comparison, rows);
    judge_family(comparison, rows, comparison->widening, FALSE_ALARM_RATE);
    const bool is_broad = is_broadly_slower(&scratch, comparison, rows);
    for (size_t i = 0; i < rows.count; ++i)
        finish_row(comparison, rows.at[i], is_broad);
    if (comparison->criteria.uses_pairs)
        settle_by_pairs(&scratch, comparison, rows);
    double changes = 0;
    for (size_t i = 0; i < rows.count; ++i) {
        changes += log_change(rows.at[i]);
        ++comparison->evidence_counts[rows.at[i]->evidence];
        comparison->changed_machines += rows.at[i]->cause == WG_MACHINE_CHANGED;
    }
    comparison->mean_change = expm1(changes / (double)rows.count);
}

/* A counter has no noise but what its processes show, and may be 0 or negative. */
static void judge_counter(wg_finding *f, wg_direction direction)
{
    const double difference = f->now.seconds - f->base.seconds;
    const bool is_worse = (difference > 0) == (direction == WG_LOWER_IS_BETTER);
    const bool overlaps = f->now.fastest <= f->base.slowest && f->base.fastest <= f->now.slowest;
    f->change = difference == 0 ? 0 : difference / fabs(f->base.seconds);
    f->verdict = fabs(f->change) < f->threshold - 1e-12 ? WG_SAME
                 : overlaps                             ? WG_INCONCLUSIVE
                 : is_worse                             ? WG_SLOWER
                                                        : WG_FASTER;
    if (f->verdict == WG_INCONCLUSIVE)
        f->advice = "the values of the two sides' processes overlap";
}

static double inverse_change(double change)
{
    return 1 / (1 + change) - 1;
}

/* Turns costs back into the rates that they came from. */
static void invert(wg_comparison *comparison)
{
    for (wg_finding *f = comparison->findings; f < comparison->findings + comparison->count; ++f) {
        const double low = f->low;
        f->base.seconds = f->base.count ? 1 / f->base.seconds : 0;
        f->now.seconds = f->now.count ? 1 / f->now.seconds : 0;
        f->change = inverse_change(f->change);
        f->low = inverse_change(f->high);
        f->high = inverse_change(low);
    }
    comparison->mean_change = inverse_change(comparison->mean_change);
    comparison->machine_offset = -comparison->machine_offset;
}

static int by_gravity(const void *a, const void *b)
{
    const wg_finding *left = a;
    const wg_finding *right = b;
    if (left->verdict != right->verdict)
        return left->verdict < right->verdict ? -1 : 1;
    if (left->verdict != WG_SAME && wg_is_matched(left) && wg_is_matched(right) &&
        left->change != right->change)
        return fabs(left->change) > fabs(right->change) ? -1 : 1;
    return strverscmp(left->name, right->name);
}

void wg_judge(wg_comparison *comparison)
{
    family matched = {wg_take(comparison->pool, comparison->count, sizeof(wg_finding *)), 0};
    for (size_t i = 0; i < comparison->count; ++i) {
        wg_finding *f = &comparison->findings[i];
        const double own = f->result ? f->result->threshold : 0;
        f->threshold = comparison->criteria.threshold > 0 ? comparison->criteria.threshold
                       : own > 0                          ? own
                                                          : WG_DEFAULT_THRESHOLD;
        if (f->result && wg_is_matched(f))
            matched.at[matched.count++] = f;
        else if (f->result && f->result->state == WG_BROKEN)
            f->verdict = WG_FAILED;
        else
            f->verdict = f->now.count > 0 ? WG_NEW : WG_MISSING;
    }
    comparison->matched = matched.count;
    comparison->mean_change = NAN;
    comparison->widening = 1;
    const wg_chosen_metric *metric = comparison->criteria.metric;
    if (metric && !metric->is_timed)
        for (size_t i = 0; i < matched.count; ++i)
            judge_counter(matched.at[i], metric->direction);
    else if (matched.count > 0)
        judge_matched(comparison, matched);
    if (metric && wg_is_inverted(metric))
        invert(comparison);
    for (size_t i = 0; i < comparison->count; ++i)
        ++comparison->counts[comparison->findings[i].verdict];
    if (comparison->count > 0)
        qsort(comparison->findings, comparison->count, sizeof(wg_finding), by_gravity);
}

bool wg_fails_gate(const wg_comparison *comparison, const wg_finding *finding)
{
    if (finding->verdict == WG_FAILED)
        return !finding->has_failed_before || !comparison->criteria.allows_known_failures;
    if (finding->verdict == WG_MISSING)
        return comparison->criteria.fails_on_missing || comparison->is_disjoint;
    return finding->verdict == WG_SLOWER;
}

bool wg_lacks_base(const wg_comparison *comparison)
{
    return comparison->criteria.needs_base && comparison->counts[WG_NEW] == comparison->count;
}

bool wg_passes_gate(const wg_comparison *comparison)
{
    for (size_t i = 0; i < comparison->count; ++i)
        if (wg_fails_gate(comparison, &comparison->findings[i]))
            return false;
    return !wg_lacks_base(comparison);
}
