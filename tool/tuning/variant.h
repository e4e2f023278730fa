/* One policy that was tried, and what came of it. */
#ifndef WG_VARIANT_H
#define WG_VARIANT_H

#include "base/child.h"

typedef enum wg_fate {
    WG_CONFIRMED, /* a finalist that --apply takes */
    WG_RUNNER_UP,
    WG_NOISE,
    WG_LOSES,
    WG_TIMED, /* on every case */
    WG_DROPPED,
    WG_UNABLE,
    WG_UNCOMPILABLE,
    WG_HUNG,
    WG_CRASHED,
    WG_WRONG,
    WG_UNDECIDED /* never stored */
} wg_fate;

/* Stores hold these words. */
#define WG_FATE_NAMES                                                                              \
    WG_WORDS("confirmed", "runner_up", "noise", "loses", "timed", "dropped", "skipped",            \
             "uncompilable", "hung", "crashed", "wrong")

/* The module of base has no values of its own. */
#define WG_BASE UINT64_MAX

/* The best speed-up that a case has seen. */
typedef struct wg_record {
    double speedup;
    uint64_t holder;
} wg_record;

typedef struct wg_variant {
    uint64_t number; /* in its space */
    wg_fate fate;
    const char *message; /* or NULL */
    double *speedups;    /* by case; NaN where it did not run */
    uint32_t finals;     /* how often it was measured again */
    const char *module;  /* the path; NULL until its compiler is started */
    wg_child compiler;
    bool is_compiling;
} wg_variant;

#endif
