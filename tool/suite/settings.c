#include "suite/settings.h"

#include <string.h>

#include "bench_utils/base/cccl_spellings.h"
#include "bench_utils/base/values.h"

enum { MAX_PROCESSES = 100, MAX_AXES = 32 };

static bool has_same_axis(wg_texts axes, const char *axis)
{
    for (size_t i = 0; i < axes.count; ++i)
        if (strncasecmp(axes.at[i], axis, strcspn(axis, "=") + 1) == 0)
            return true;
    return false;
}

bool wg_axis_option(const wg_option_value *value)
{
    wg_texts *axes = value->field;
    if (!wg_check_value(value))
        return false;
    char *rest = value->text;
    const char *name = wg_trim(strsep(&rest, "="));
    if (!rest)
        return wg_set_error(value->status, WG_BAD_INPUT, "'%.80s' is not NAME=VALUES", name);
    const char *values = wg_trim(rest);
    if (!wg_respell_axis(value->pool, &name, &values, value->status))
        return false;
    if (has_same_axis(*axes, wg_print(value->pool, "%s=", name)))
        return wg_set_error(value->status, WG_BAD_INPUT,
                            "duplicate axis %.80s: give all its values in one list", name);
    wg_add_text(value->pool, axes, "%s=%s", name, values);
    return axes->count <= MAX_AXES ||
           wg_set_error(value->status, WG_BAD_INPUT, "more than the limit of %d axes", MAX_AXES);
}

bool wg_passed_option(const wg_option_value *value)
{
    wg_add_text(value->pool, value->field, "--%s=%s", value->option->name, value->text);
    return wg_check_value(value);
}

static bool seed_option(const wg_option_value *value)
{
    return wg_optional_count_option(value) ||
           wg_locate_error(value->status, "runs are only comparable on a fixed seed");
}

#define AT(field) .offset = offsetof(wg_suite_settings, field)

const wg_option wg_timing_options[] = {
    {"precision", 0, "P%", "As in the benchmarks", wg_passed_option, AT(arguments)},
    {"benchmark-min-time", 0, "TIME|Nx", "As in the benchmarks", wg_passed_option, AT(arguments)},
    {"max-time", 0, "TIME", "As in the benchmarks", wg_passed_option, AT(arguments)},
    {0}};

const wg_option wg_condition_options[] = {
    {"seed", 0, "N", "Seed of the data (default 1)", seed_option, AT(seed), 0, UINT64_MAX},
    {"l2", 0, "cold|warm", "As in the benchmarks", wg_passed_option, AT(arguments)},
    {"reset-l2", 0, NULL, "As in the benchmarks", wg_passed_option, AT(arguments)},
    {"launch", 0, "single|batch|graph", "As in the benchmarks", wg_passed_option, AT(arguments)},
    {"inputs", 0, "same|fresh", "As in the benchmarks", wg_passed_option, AT(arguments)},
    {"steady-temperature", 0, NULL, "As in the benchmarks", wg_passed_option, AT(arguments)},
    {"check-streams", 0, NULL, "As in the benchmarks", wg_passed_option, AT(arguments)},
    {0}};

const wg_option wg_job_options[] = {
    {"baseline-impl", 0, "NAME", "The implementation that `speedup` refers to", wg_utf8_option,
     AT(baseline_impl)},
    {"timeout", 0, "TIME", "Give up on a case after this long (default 5m)", wg_duration_option,
     AT(timeout)},
    {"threshold", 0, "P%", "The least change that counts (default 2%)", wg_percentage_option,
     AT(threshold)},
    {0}};

const wg_option wg_plugin_option[] = {{"plugin", 0, "FILE.so",
                                       "Add a plug-in to the benchmarks that it is for; repeatable",
                                       wg_repeated_option, AT(plugins)},
                                      {0}};

const wg_option wg_gate_options[] = {{"fail-on-missing", 0, NULL, "Exit 1 if a row is missing",
                                      wg_optional_flag_option, AT(fails_on_missing)},
                                     {"processes", 0, "N", "Measure each row in N processes",
                                      wg_count_option, AT(processes), 1, MAX_PROCESSES},
                                     {0}};

const wg_option wg_follow_up_options[] = {
    {"confirm", 0, "N", "Measure a suspect up to N more times (default 4)",
     wg_optional_count_option, AT(confirmations), 0, MAX_PROCESSES},
    {"breakdown", 0, NULL, "Afterwards, record each row's kernels and energy",
     wg_optional_flag_option, AT(breaks_down)},
    {0}};

/* The search takes only one of these two axes, so each overrides the other. */
static bool gives_needles(wg_texts axes)
{
    return has_same_axis(axes, "needles=") || has_same_axis(axes, "needles_ratio=");
}

wg_texts wg_override_axes(wg_pool *pool, wg_texts under, wg_texts over)
{
    wg_texts kept = {0};
    for (size_t i = 0; i < under.count; ++i)
        if (!has_same_axis(over, under.at[i]) &&
            !(gives_needles(over) && gives_needles(WG_TEXTS(under.at[i]))))
            WG_PUSH(pool, kept.at, kept.count, under.at[i]);
    return wg_concat(pool, kept, over);
}

static wg_optional either(wg_optional under, wg_optional over)
{
    return over.is_given ? over : under;
}

wg_suite_settings wg_override(wg_pool *pool, wg_suite_settings under, wg_suite_settings over)
{
    /* A benchmark takes the last of repeated arguments, but refuses a repeated axis. */
    return (wg_suite_settings){
        .axes = wg_override_axes(pool, under.axes, over.axes),
        .arguments = wg_concat(pool, under.arguments, over.arguments),
        .plugins = wg_concat(pool, under.plugins, over.plugins),
        .baseline_impl = over.baseline_impl ? over.baseline_impl : under.baseline_impl,
        .timeout = over.timeout > 0 ? over.timeout : under.timeout,
        .threshold = over.threshold > 0 ? over.threshold : under.threshold,
        .seed = either(under.seed, over.seed),
        .processes = over.processes ? over.processes : under.processes,
        .confirmations = either(under.confirmations, over.confirmations),
        .fails_on_missing = either(under.fails_on_missing, over.fails_on_missing),
        .breaks_down = either(under.breaks_down, over.breaks_down)};
}
