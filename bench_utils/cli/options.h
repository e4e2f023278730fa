/* The options of a benchmark, and the one table through which argv and configs set them. */
#ifndef WG_OPTIONS_H
#define WG_OPTIONS_H

#include "base/option_table.h"
#include "program.h"

enum { WG_MAX_INPUT_FILES = 16, WG_MAX_REPETITIONS = 1000 };

typedef enum wg_goal { WG_GOAL_MIN_TIME, WG_GOAL_SAMPLE_COUNT, WG_GOAL_PRECISION } wg_goal;
typedef enum wg_cache_state { WG_COLD_L2, WG_WARM_L2, WG_L2_OF_LAUNCH } wg_cache_state;
typedef enum wg_launch_mode { WG_SINGLE_LAUNCH, WG_BATCH_LAUNCH, WG_GRAPH_LAUNCH } wg_launch_mode;
typedef enum wg_input_mode { WG_SAME_INPUTS, WG_FRESH_INPUTS } wg_input_mode;

typedef struct wg_timing {
    wg_goal goal; /* which of the next three ends a row */
    double min_seconds;
    uint64_t sample_count;
    double precision;
    double max_wall_seconds;
    double warmup_seconds;
    wg_cache_state l2;
    wg_launch_mode launch;
    wg_input_mode inputs;
    bool resets_l2;
    bool awaits_steady_temperature;
    uint64_t repetitions;
} wg_timing;

/* Names come in the first three. */
typedef enum wg_format { WG_HUMAN, WG_JSON, WG_TXT, WG_CSV, WG_FORMAT_OF_NAMES } wg_format;
typedef enum wg_time_unit { WG_NS, WG_US, WG_MS, WG_S } wg_time_unit;
typedef enum wg_color { WG_COLOR_AUTO, WG_COLOR_ALWAYS, WG_COLOR_NEVER } wg_color;

typedef struct wg_output_options {
    wg_format format;
    wg_format file_format;
    const char *path;
    wg_time_unit time_unit;
    wg_color color;
    bool keeps_samples;
    bool aggregates_only;
    bool displays_aggregates_only; /* on stdout, and not in the file */
} wg_output_options;

/* The values of an option that can be given many times, as KEY=VALUE. */
typedef struct wg_assignments {
    wg_note at[WG_MAX_NOTES];
    wg_layer layers[WG_MAX_NOTES];
    uint32_t count;
} wg_assignments;

typedef struct wg_options {
    wg_axes axes;
    const char *const *all_axes; /* as in wg_program */
    wg_chosen_axis foreign_axis;
    const char *baseline;   /* or NULL */
    uint32_t baseline_word; /* its index among the words of the `impl` axis */
    const wg_regex *filter;
    uint64_t shard_count;
    uint64_t shard;
    uint64_t device;
    bool has_seed;
    uint64_t seed;
    wg_assignments input_files;
    const char *dump_folder;
    wg_timing timing;
    bool checks_streams;
    bool is_dry_run;
    bool breaks_down;
    bool profiles;
    bool lists_tests;
    bool races_variants;
    wg_format name_format;
    wg_output_options output;
    wg_assignments notes;
    wg_layer layer; /* the one that is being read */
} wg_options;

/* One benchmark of a program, and what the command line means for it. */
typedef struct wg_part {
    wg_program program;
    wg_options options;
} wg_part;

typedef struct wg_parts {
    wg_part *at;
    size_t count;
} wg_parts;

extern const wg_option wg_benchmark_options[];

/* Everything but the axes. */
wg_options wg_default_options(void);

/* Each overrides an earlier layer, and refuses a name that the current one has already set. The
 * first empties the axis for wg_add_axis_values to fill, or returns NULL. */
wg_chosen_axis *wg_replace_axis(wg_options *options, const char *name, wg_status *status);
bool wg_add_note(wg_options *options, wg_note note, wg_status *status);
bool wg_add_input_file(wg_options *options, wg_note file, wg_status *status);

/* Resolves what depends on several options, once all are read. */
bool wg_settle_options(wg_options *options, wg_status *status);

#endif
