/* Finished results, and the reporters that turn them into text. See docs/output.md. */
#ifndef WARPGAUGE_REPORT_H
#define WARPGAUGE_REPORT_H

#include <stdio.h>

#include <warpgauge/backend.h>
#include <warpgauge/counters.h>
#include <warpgauge/impl.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { WG_MAX_AXES = 12, WG_VALUE_TEXT_BYTES = 64, WG_MAX_NOTES = 64 };
/* Those that a benchmark may declare, and `data`, which --input adds. */
enum { WG_MAX_CASE_AXES = WG_MAX_AXES + 1 };

/* Google Benchmark's mark of a row that is timed by the device. It ends every name. */
#define WG_NAME_SUFFIX "/manual_time"

#define WG_EMULATION_NOTICE                                                                        \
    "EMULATED on a CPU: results are checked, but the times say nothing of a GPU."

typedef struct wg_axis_value {
    const char *axis;
    char text[WG_VALUE_TEXT_BYTES]; /* as in names */
    bool is_count;
    uint64_t count;
    bool is_float;
    double number;
} wg_axis_value;

/* Times are in seconds. A figure that is unknown is NaN. */
typedef enum wg_figure {
    WG_GPU_MEAN,
    WG_HOST_MEAN,
    WG_GPU_MEDIAN,
    WG_GPU_NOISE,
    WG_MEDIAN_PRECISION,
    WG_ITEMS_PER_SECOND,
    WG_BYTES_PER_SECOND,
    WG_SHARE_OF_PEAK,
    WG_SPEEDUP,
    WG_FIGURE_COUNT
} wg_figure;

typedef enum wg_row_state { WG_ROW_VERIFIED, WG_ROW_SKIPPED, WG_ROW_FAILED } wg_row_state;

/* One kernel, memset or copy of a launch. Its times are medians over several launches. */
typedef struct wg_kernel_summary {
    wg_activity activity; /* in one of those launches, and with its name demangled */
    double seconds;
    double start_seconds; /* after the launch's first start */
    double own_seconds;   /* the part of it that came after all earlier entries had ended */
} wg_kernel_summary;

/* What --breakdown found inside a row. A figure that is unknown is NaN. */
typedef struct wg_breakdown {
    const wg_kernel_summary *kernels; /* in launch order; NULL if they could not be traced */
    size_t kernel_count;
    double span_seconds;
    double overlap_seconds;
    double joules_per_item;
    const char *message; /* why there are no kernels, or why to doubt their times; or NULL */
} wg_breakdown;

/* One implementation on one case. */
typedef struct wg_row {
    const char *name; /* with /manual_time, without an aggregate's suffix */
    const char *algo;
    const char *impl;
    const char *label; /* or NULL */
    bool is_stand_in;
    bool is_floor; /* it has no result to verify */
    const wg_axis_value *axes;
    uint32_t axis_count;
    uint64_t index; /* of the name, among those of this run */
    uint32_t repetition;
    const char *aggregate; /* "mean", "median", "stddev" or "cv"; NULL on a measured row */
    wg_row_state state;
    const char *message; /* why it was skipped or failed; nothing below is set then */
    double figures[WG_FIGURE_COUNT];
    const double *samples; /* NULL on an aggregate */
    uint64_t sample_count; /* on an aggregate, the number of repetitions */
    const char *stop_reason;
    uint64_t scratch_bytes;
    uint32_t marks;
    wg_role role;
    bool is_unchecked;             /* the benchmark has no `check` */
    const char *baseline_impl;     /* what its speed-up refers to, or NULL */
    const char *best_baseline;     /* the fastest of a native row's baselines, or NULL */
    const double *further_figures; /* the harness's figures beyond wg_figure, or NULL */
    const wg_breakdown *breakdown; /* only on the first entry of a row; else NULL */
    const wg_counter *counters;
    uint32_t counter_count;
} wg_row;

typedef struct wg_note {
    const char *key;
    const char *value;
} wg_note;

typedef struct wg_column {
    const char *axis;
    uint32_t width; /* of its longest value */
} wg_column;

/* What all rows of a run share. */
typedef struct wg_context {
    const char *executable;
    const char *revision;
    const char *backend;
    bool is_emulated;
    const wg_device *device;
    uint32_t device_ordinal;
    uint64_t seed;
    bool cold_l2;
    bool holds_stream;
    const char *stop_rule;
    uint32_t repetitions;
    const wg_note *notes; /* the user's --benchmark_context */
    uint32_t note_count;
    const wg_column *columns; /* the axes that some row uses, then `impl` */
    uint32_t column_count;
    const char *baseline_impl;  /* that of --baseline_impl, or NULL */
    bool has_other_baselines;   /* than the one that `speedup` refers to */
    const wg_counter *counters; /* those that some row has, without values */
    uint32_t counter_count;
    uint32_t algo_width; /* of the longest, if several benchmarks run; else 0 */
    /* The further words of `timing_mode`, each after a comma, as in ",graph_launch". Or NULL. */
    const char *timing_words;
} wg_context;

/* Where one report goes, and in what style. */
typedef struct wg_report {
    FILE *file;
    const wg_context *context;
    const char *time_unit;
    double units_per_second;
    bool has_color;
    bool has_samples;
    uint64_t rows_written;
} wg_report;

/* Write errors are left in the FILE for the caller to find. */
typedef struct wg_reporter {
    void (*begin)(const wg_report *report);
    void (*row)(const wg_report *report, const wg_row *row);
    /* `outcome` is "complete", "interrupted" or "aborted". */
    void (*finish)(const wg_report *report, const char *outcome);
} wg_reporter;

extern const wg_reporter wg_human_reporter;
extern const wg_reporter wg_json_reporter;
extern const wg_reporter wg_txt_reporter;
extern const wg_reporter wg_csv_reporter;

/* Why reports cannot hold this note, or NULL if they can. */
wg_error wg_check_note(const wg_note *note);

#ifdef __cplusplus
}
#endif
#endif
