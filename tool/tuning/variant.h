/* A variant is a kernel with other values of its parameters. This is what came of trying one, and
 * the rules by which it is scored. docs/tuning.md explains both. */
#ifndef WG_VARIANT_H
#define WG_VARIANT_H

#include <warpgauge/bench.h>

#include "base/json.h"

/* Those up to WG_DROPPED have a score. */
typedef enum wg_variant_state {
    WG_CONFIRMED,
    WG_RUNNER_UP,
    WG_NOISE,
    WG_LOSES,
    WG_TIMED,
    WG_DROPPED, /* it has run only some cases, and may yet go on */
    WG_UNABLE,
    WG_UNCOMPILABLE,
    WG_UNLAUNCHABLE,
    WG_HUNG,
    WG_CRASHED,
    WG_WRONG,
    WG_UNDECIDED /* never stored */
} wg_variant_state;

/* Stores hold these words. */
#define WG_VARIANT_STATES                                                                          \
    WG_WORDS("confirmed", "runner_up", "noise", "loses", "timed", "dropped", "skipped",            \
             "uncompilable", "unlaunchable", "hung", "crashed", "wrong")

/* The values of a source's base. */
#define WG_SOURCE_BASE "TUNE_BASE=1"

/* The default of --threshold. */
#define WG_LEAST_GAIN 0.01

enum { WG_MAX_ROUNDS = 6 };

typedef struct wg_variant {
    const char *values; /* threads=256,tile_bytes=32768. The store tells variants apart by this. */
    const char *label;  /* tpb_256.tile_32768 */
    wg_variant_state state;
    const char *message;          /* or "" */
    double *speedups;             /* by case; NaN where it did not run */
    double score;                 /* NaN if it failed */
    double merit;                 /* what a search ranks by; NaN if it cannot be applied */
    int64_t finals;               /* how often it was measured again */
    double rounds[WG_MAX_ROUNDS]; /* its scores then; NaN in a store that has only their mean */
} wg_variant;

/* An object with an integer for each definition, in their order. */
json_t *wg_parse_values(wg_pool *pool, const char *values);

/* The weight of the i-th smallest of `count` sizes. Only their ratios matter. */
double wg_size_weight(size_t i, size_t count);

/* The weighted mean over the cases that ran. */
double wg_score(const double *speedups, const double *weights, size_t case_count);

/* Sets the score and the merit from the state and the speed-ups. `base` is base's values. */
void wg_score_variant(wg_variant *v, const double *weights, size_t case_count, const char *base);

/* The position of the lowest or highest. Cases run in order, so any NaNs come last. */
size_t wg_extreme_case(const double *speedups, size_t count, bool is_highest);

/* The lowest speed-up that any one case of a variant with this score may have. */
double wg_least_speedup(double score);

/* Half the width of the 99% interval around a finalist's score. NaN without two rounds. */
double wg_margin_of(const wg_variant *v);

#endif
