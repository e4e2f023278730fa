#include "options.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/random.h>

#include "base/cccl_spellings.h"
#include "base/values.h"
#include "program.h"

enum { MAX_SAMPLE_COUNT = 100000000, DEFAULT_MAX_WALL_SECONDS = 10 };

wg_chosen_axis *wg_replace_axis(wg_options *options, const char *name, wg_status *status)
{
    if (options->all_axes && !wg_find_axis(&options->axes, name, &(wg_status){0})) {
        options->foreign_axis.is_foreign = true;
        if (wg_parse_word(name, options->all_axes, &(uint32_t){0}, status))
            return &options->foreign_axis;
        wg_locate_error(status, "unknown axis");
        return NULL;
    }
    wg_chosen_axis *axis = wg_find_axis(&options->axes, name, status);
    if (axis && axis->layer == options->layer) {
        wg_set_error(status, WG_BAD_INPUT, "duplicate axis %s: give all its values in one list",
                     name);
        return NULL;
    }
    if (axis)
        *axis = (wg_chosen_axis){.declared = axis->declared, .layer = options->layer};
    return axis;
}

static bool assign(wg_assignments *list, wg_note entry, wg_layer layer, const char *kind,
                   uint32_t limit, wg_status *status)
{
    uint32_t index = 0;
    while (index < list->count && strcmp(list->at[index].key, entry.key) != 0)
        ++index;
    if (index == limit)
        return wg_set_error(status, WG_BAD_INPUT, "more than the limit of %" PRIu32 " %ss", limit,
                            kind);
    if (list->layers[index] == layer)
        return wg_set_error(status, WG_BAD_INPUT, "duplicate %s '%.80s'", kind, entry.key);
    list->count += index == list->count;
    list->at[index] = entry;
    list->layers[index] = layer;
    return true;
}

bool wg_add_note(wg_options *options, wg_note note, wg_status *status)
{
    const wg_error objection = wg_check_note(&note);
    if (objection)
        return wg_set_error(status, WG_BAD_INPUT, "context key '%.80s': %s", note.key, objection);
    return assign(&options->notes, note, options->layer, "context key", WG_MAX_NOTES, status);
}

bool wg_add_input_file(wg_options *options, wg_note file, wg_status *status)
{
    return assign(&options->input_files, file, options->layer, "input", WG_MAX_INPUT_FILES, status);
}

static bool axis_option(const wg_option_value *v)
{
    wg_note pair;
    if (!wg_split_assignment(v->text, "NAME=VALUES", &pair.key, &pair.value, v->status))
        return false;
    /* A benchmark that was ported from CCCL may have kept its names. */
    wg_options *options = v->field;
    if (!wg_find_axis(&options->axes, pair.key, &(wg_status){0}) &&
        !wg_respell_axis(v->pool, &pair.key, &pair.value, v->status))
        return false;
    wg_chosen_axis *axis = wg_replace_axis(options, pair.key, v->status);
    return axis && wg_add_axis_values(v->pool, axis, pair.value, v->status);
}

static bool baseline_option(const wg_option_value *v)
{
    wg_options *options = v->field;
    const char *const *names = options->axes.at[options->axes.own_count].declared.choices;
    if (!wg_parse_word(wg_trim(v->text), names, &options->baseline_word, v->status))
        return false;
    options->baseline = names[options->baseline_word];
    return strcmp(options->baseline, WG_ALL_IMPLS) != 0 ||
           wg_set_error(v->status, WG_BAD_INPUT,
                        "name one implementation; `speedup_over_best` compares with all baselines");
}

static bool input_option(const wg_option_value *v)
{
    wg_note file;
    return wg_split_assignment(v->text, "NAME=FILE.npy", &file.key, &file.value, v->status) &&
           wg_add_input_file(v->field, file, v->status);
}

static bool context_option(const wg_option_value *v)
{
    for (char *rest = v->text; rest;) {
        wg_note note;
        if (!wg_split_assignment(strsep(&rest, ","),
                                 "KEY=VALUE; a value with a comma needs --config", &note.key,
                                 &note.value, v->status) ||
            !wg_add_note(v->field, note, v->status))
            return false;
    }
    return true;
}

static bool seed_option(const wg_option_value *v)
{
    wg_options *options = v->field;
    options->has_seed = strcasecmp(v->text, "random") != 0;
    return !options->has_seed ||
           wg_parse_count(v->text, 0, UINT64_MAX, &options->seed, v->status) ||
           wg_locate_error(v->status, "expected 'random' or a number");
}

static bool min_time_option(const wg_option_value *v)
{
    wg_timing *timing = v->field;
    const size_t length = strlen(v->text);
    if (length == 0 || v->text[length - 1] != 'x') {
        timing->goal = WG_GOAL_MIN_TIME;
        return wg_parse_seconds(v->text, &timing->min_seconds, v->status);
    }
    timing->goal = WG_GOAL_SAMPLE_COUNT;
    v->text[length - 1] = '\0';
    return wg_parse_count(v->text, 1, MAX_SAMPLE_COUNT, &timing->sample_count, v->status);
}

static bool precision_option(const wg_option_value *v)
{
    wg_timing *timing = v->field;
    timing->goal = WG_GOAL_PRECISION;
    return wg_parse_percentage(v->text, &timing->precision, v->status);
}

static bool format_option(const wg_option_value *v)
{
    uint32_t index = 0;
    const bool ok = wg_parse_word(v->text, WG_WORDS("human", "json", "txt", "csv", "console"),
                                  &index, v->status);
    *(wg_format *)v->field = index <= WG_CSV ? (wg_format)index : WG_HUMAN;
    return ok;
}

static bool color_option(const wg_option_value *v)
{
    bool is_on = false;
    const bool is_auto = strcasecmp(v->text, "auto") == 0;
    if (!is_auto && !wg_parse_flag(v->text, &is_on, v->status))
        return wg_locate_error(v->status, "expected 'auto' or a flag");
    *(wg_color *)v->field = is_auto ? WG_COLOR_AUTO : is_on ? WG_COLOR_ALWAYS : WG_COLOR_NEVER;
    return true;
}

/* Google Benchmark's options that have nothing to act on here. Each takes the value that asks for
 * nothing, so that a script which spells out its defaults runs. */

static bool tabular_option(const wg_option_value *v)
{
    return wg_parse_flag(v->text, &(bool){false}, v->status);
}

static bool interleaving_option(const wg_option_value *v)
{
    bool is_on = false;
    return wg_parse_flag(v->text, &is_on, v->status) &&
           (!is_on ||
            wg_set_error(v->status, WG_BAD_INPUT,
                         "not supported: only one case has its data on the device at a time, and "
                         "its implementations always take turns. To spread repetitions over time, "
                         "use `warpgauge run --processes`"));
}

static bool perf_counters_option(const wg_option_value *v)
{
    return !v->text[0] ||
           wg_set_error(
               v->status, WG_BAD_INPUT,
               "not supported: libpfm counts a CPU's events, and the work runs on the GPU. "
               "Use --breakdown, or --profile under ncu or rocprof");
}

static bool verbosity_option(const wg_option_value *v)
{
    return strcmp(v->text, "0") == 0 ||
           wg_set_error(v->status, WG_BAD_INPUT,
                        "not supported: there is no verbose log. The JSON has each row's "
                        "stop_reason, and with --samples its samples");
}

/* A row without a field gets the whole struct. */
#define FIELD(name) .offset = offsetof(wg_options, name)
#define WHOLE .offset = 0

/* clang-format off */
const wg_option wg_benchmark_options[] = {
    {"axis", 'a', "NAME=VALUES", "Values of an axis: v, a,b, [a,b] or lo:hi:step", axis_option, WHOLE},
    {"baseline_impl", 0, "NAME", "What `speedup` refers to (default: the first baseline)",
        baseline_option, WHOLE},
    {"benchmark_filter", 0, "REGEX", "Keep names that match; -REGEX drops them",
        wg_regex_option, FIELD(filter)},
    {"benchmark_list_tests", 0, NULL, "Print the names and stop", wg_flag_option, FIELD(lists_tests)},
    {"num_shards", 0, "N", "Split the cases into N shards",
        wg_count_option, FIELD(shard_count), 1, INT32_MAX},
    {"run_shard", 0, "I", "Run shard I, counted from 0", wg_count_option, FIELD(shard), 0, INT32_MAX},
    {"device", 0, "N", "The GPU to use (default 0)", wg_count_option, FIELD(device), 0, INT32_MAX},
    {"seed", 0, "random|N", "Seed of the data (default random)", seed_option, WHOLE},
    {"input", 0, "NAME=FILE.npy", "Take an input from a NumPy file", input_option, WHOLE},
    {"dump", 0, "DIR", "Write the one selected row's buffers as DIR/NAME.npy",
        wg_path_option, FIELD(dump_folder)},
    {"benchmark_min_time", 0, "TIME|Nx", "GPU time per row (default 0.4s), or exactly N samples",
        min_time_option, FIELD(timing)},
    {"precision", 0, "P%", "Instead, stop once the median is known that well",
        precision_option, FIELD(timing)},
    {"max_time", 0, "TIME", "Wall-clock cap per row (default 10s)",
        wg_duration_option, FIELD(timing.max_wall_seconds)},
    {"benchmark_min_warmup_time", 0, "TIME", "Warm-up per row (default 1ms)",
        wg_seconds_option, FIELD(timing.warmup_seconds)},
    {"l2", 0, "cold|warm", "State of the cache before a sample (default cold)",
        wg_word_option, FIELD(timing.l2)},
    {"reset_l2", 0, NULL, "Let the flush evict persisting lines too",
        wg_flag_option, FIELD(timing.resets_l2)},
    {"launch", 0, "single|batch|graph", "Time one call (default), many back to back, or a graph",
        wg_word_option, FIELD(timing.launch)},
    {"inputs", 0, "same|fresh", "Whether launches rotate through several inputs (default same)",
        wg_word_option, FIELD(timing.inputs)},
    {"steady_temperature", 0, NULL, "Before each case, idle until the temperature is steady",
        wg_flag_option, FIELD(timing.awaits_steady_temperature)},
    {"check_streams", 0, NULL, "Fail a row that leaves work on another stream",
        wg_flag_option, FIELD(checks_streams)},
    {"benchmark_repetitions", 0, "N", "Measure each row N times, and aggregate",
        wg_count_option, FIELD(timing.repetitions), 1, WG_MAX_REPETITIONS},
    {"benchmark_dry_run", 0, NULL, "One checked sample per row", wg_flag_option, FIELD(is_dry_run)},
    {"breakdown", 0, NULL, "After the timing, list each row's kernels and measure its energy",
        wg_flag_option, FIELD(breaks_down)},
    {"profile", 0, NULL, "One launch per row between profiler marks, for ncu and nsys",
        wg_flag_option, FIELD(profiles)},
    {"name_format", 0, "human|json|txt", "Style of names, and of stdout (default human)",
        wg_word_option, FIELD(name_format)},
    {"benchmark_format", 0, "FORMAT", "Style of stdout: human, json, txt or csv",
        format_option, FIELD(output.format)},
    {"benchmark_out", 0, "FILE", "Also write the results to FILE", wg_text_option, FIELD(output.path)},
    {"benchmark_out_format", 0, "FORMAT", "Style of that file (default json)",
        format_option, FIELD(output.file_format)},
    {"benchmark_context", 0, "KEY=VALUE,...", "Add to the report's context", context_option, WHOLE},
    {"benchmark_time_unit", 0, "ns|us|ms|s", "Unit of times (default us)",
        wg_word_option, FIELD(output.time_unit)},
    {"benchmark_color", 0, "auto|true|false", "Colour in the table (default auto)",
        color_option, FIELD(output.color)},
    {"benchmark_report_aggregates_only", 0, NULL, "Leave out the single repetitions",
        wg_flag_option, FIELD(output.aggregates_only)},
    {"benchmark_display_aggregates_only", 0, NULL, "The same on stdout, and not in the file",
        wg_flag_option, FIELD(output.displays_aggregates_only)},
    {"benchmark_counters_tabular", 0, NULL, "No effect: counters always have columns",
        tabular_option, WHOLE},
    {"benchmark_enable_random_interleaving", 0, NULL, "Refused unless false",
        interleaving_option, WHOLE},
    {"benchmark_perf_counters", 0, "LIST", "Refused unless empty", perf_counters_option, WHOLE},
    {"v", 0, "LEVEL", "Refused unless 0", verbosity_option, WHOLE},
    {"samples", 0, NULL, "Keep the raw samples in the JSON",
        wg_flag_option, FIELD(output.keeps_samples)},
    {"variants", 0, NULL, "For `warpgauge tune`: measure the rows that stdin names",
        wg_flag_option, FIELD(races_variants)},
    {0},
};
/* clang-format on */

wg_options wg_default_options(void)
{
    return (wg_options){
        .shard_count = 1,
        .timing = {.min_seconds = 0.4,
                   .warmup_seconds = 1e-3,
                   .l2 = WG_L2_OF_LAUNCH,
                   .repetitions = 1},
        .output = {.format = WG_FORMAT_OF_NAMES, .file_format = WG_JSON, .time_unit = WG_US}};
}

static bool settle_timing_mode(wg_options *options, wg_status *status)
{
    wg_timing *timing = &options->timing;
    const bool is_batch = timing->launch == WG_BATCH_LAUNCH;
    const bool is_fresh = timing->inputs == WG_FRESH_INPUTS;
    if (timing->l2 == WG_L2_OF_LAUNCH)
        timing->l2 = is_batch ? WG_WARM_L2 : WG_COLD_L2;
    const char *conflict =
        is_batch && timing->l2 == WG_COLD_L2
            ? "--launch=batch has no flush between its launches: give --l2=warm, or --launch=graph"
        : timing->resets_l2 && timing->l2 == WG_WARM_L2
            ? "--reset_l2 needs a cold L2, so neither --l2=warm nor --launch=batch"
        : is_batch && options->profiles ? "--profile marks one launch, so not --launch=batch"
        : is_fresh && options->input_files.count > 0
            ? "--inputs=fresh generates its inputs, so it cannot go with --input"
        : is_fresh && options->dump_folder ? "--dump writes one input, so not --inputs=fresh"
                                           : NULL;
    return !conflict || wg_set_error(status, WG_BAD_INPUT, "%s", conflict);
}

bool wg_settle_options(wg_options *options, wg_status *status)
{
    if (!settle_timing_mode(options, status))
        return false;
    if (options->shard >= options->shard_count)
        return wg_set_error(status, WG_BAD_INPUT,
                            "--run_shard=%" PRIu64 " must be below --num_shards=%" PRIu64,
                            options->shard, options->shard_count);
    if (options->breaks_down + options->profiles + options->races_variants > 1)
        return wg_set_error(status, WG_BAD_INPUT,
                            "give only one of --breakdown, --profile and --variants");
    if (!options->has_seed && getentropy(&options->seed, sizeof options->seed) != 0)
        return wg_set_error(status, WG_ENVIRONMENT, "no random seed (%s): give --seed=N",
                            strerror(errno));
    /* As in Google Benchmark. */
    if (options->filter && strcmp(options->filter->pattern, "all") == 0)
        options->filter = NULL;
    if (options->output.format == WG_FORMAT_OF_NAMES)
        options->output.format = options->name_format;

    wg_timing *timing = &options->timing;
    if (options->is_dry_run || options->profiles) {
        timing->goal = WG_GOAL_SAMPLE_COUNT;
        timing->sample_count = 1;
        timing->warmup_seconds = 0;
        timing->repetitions = 1;
    }
    /* A request for exactly N samples is cut short only by a cap that the user gave. */
    if (timing->max_wall_seconds == 0)
        timing->max_wall_seconds =
            timing->goal == WG_GOAL_SAMPLE_COUNT ? HUGE_VAL : DEFAULT_MAX_WALL_SECONDS;
    return true;
}
