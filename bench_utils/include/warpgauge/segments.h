/* Inputs that come in segments, for a benchmark's `setup`. See docs/workloads.md.
 *
 * `items` names the input that is cut. If a file gives it as a 2-D array, the segments are its
 * rows. While `setup` only adds up sizes, the number of uniform segments is an estimate. */
#ifndef WARPGAUGE_SEGMENTS_H
#define WARPGAUGE_SEGMENTS_H

#include <warpgauge/algorithms.h>

#ifdef __cplusplus
extern "C" {
#endif

/* For the subalgos that are named. */
#define WG_SEGMENTS_AXIS(...)                                                                      \
    {                                                                                              \
        .name = "segments", .kind = WG_AXIS_SEGMENTS, .only_for = WG_WORDS(__VA_ARGS__),           \
        .defaults = "fixed:32,fixed:1024,uniform:1:64,uniform:1:2048,power_law_mean:32,"           \
                    "power_law_mean:1024"                                                          \
    }

/* The same axis, for runs of equal keys as CCCL's benchmarks have them. */
#define WG_RUNS_AXIS(...)                                                                          \
    {                                                                                              \
        .name = "segments", .kind = WG_AXIS_SEGMENTS, .only_for = WG_WORDS(__VA_ARGS__),           \
        .defaults = "uniform:1:2,uniform:1:16,uniform:1:256"                                       \
    }

/* The input "offsets", from the axes `elements` and `segments`. Stores the number of items. */
wg_segments wg_segments_input(wg_case *c, const char *items, uint64_t *count);

/* Lets a 2-D file give a further input that is cut like `items`. */
void wg_cut_alike(wg_case *c, const char *input, const char *items);

/* The input "keys", which numbers the same segments, wrapping within `key_type`. */
const void *wg_key_segments_input(wg_case *c, wg_type key_type, const char *items, uint64_t *count);

#define WG_LAYOUT_AXIS(subalgo)                                                                    \
    {                                                                                              \
        .name = "layout", .kind = WG_AXIS_CHOICE, .defaults = "equal",                             \
        .choices = WG_WORDS("equal", "ragged"), .only_for = WG_WORDS(subalgo)                      \
    }

/* The input "offsets", from the axes `rows`, `row_length` and `layout`. Each row is shorter than
 * 2^32 - 1. */
wg_segments wg_rows_input(wg_case *c, const char *items, uint64_t *count);

#ifdef __cplusplus
}
#endif
#endif
