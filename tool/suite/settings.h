/* How benchmarks are run. A suite, each of its entries and the command line all give these
 * settings, through the same tables of options, and each overrides the one before. */
#ifndef WG_SETTINGS_H
#define WG_SETTINGS_H

#include "base/options.h"

/* A field that is zero or empty was not given. */
typedef struct wg_suite_settings {
    wg_texts axes;      /* NAME=VALUES */
    wg_texts arguments; /* for the benchmarks, which check them */
    wg_texts plugins;   /* paths, as they were written */
    const char *baseline_impl;
    double timeout;
    double threshold;
    wg_optional seed;
    uint64_t processes;
    wg_optional confirmations;
    wg_optional fails_on_missing;
    wg_optional breaks_down;
} wg_suite_settings;

extern const wg_option wg_timing_options[];    /* how long a row is sampled */
extern const wg_option wg_condition_options[]; /* the seed, the timing mode and the checks */
extern const wg_option wg_job_options[];       /* baseline, timeout and threshold */
extern const wg_option wg_plugin_option[];     /* in YAML it is a list, which suite.c reads */
extern const wg_option wg_gate_options[];      /* those of a whole run */
extern const wg_option wg_follow_up_options[]; /* what only `run` measures further */

/* Parsers for a wg_texts of axes, and for one of arguments. */
bool wg_axis_option(const wg_option_value *value);
bool wg_passed_option(const wg_option_value *value);

/* Both, with what `over` gives in the place of what `under` does. */
wg_suite_settings wg_override(wg_pool *pool, wg_suite_settings under, wg_suite_settings over);
wg_texts wg_override_axes(wg_pool *pool, wg_texts under, wg_texts over);

#endif
