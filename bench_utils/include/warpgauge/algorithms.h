/* The five algorithms: their arguments, implementations and checkers. Pointers are device memory
 * and need only their type's alignment. Inputs are never modified, and outputs must not overlap
 * them. See docs/benchmarks.md.
 *
 * For each algorithm X, wg_X_native and wg_X_vendor return tables for wg_find_impl, whose rows are
 * named "native" and "vendor" and take a wg_X_args. wg_X_check is a benchmark's `check` for the
 * same struct. See docs/library.md. */
#ifndef WARPGAUGE_ALGORITHMS_H
#define WARPGAUGE_ALGORITHMS_H

#include <warpgauge/bench.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum wg_search_mode { WG_LOWER_BOUND, WG_UPPER_BOUND, WG_BINARY_SEARCH } wg_search_mode;

/* Looks up each needle, as std::lower_bound, upper_bound or binary_search would. */
typedef struct wg_search_args {
    wg_search_mode mode;
    wg_type type;
    const void *haystack; /* ascending */
    uint64_t count;
    const void *needles;
    uint64_t needle_count;
    void *result; /* one wg_search_result_type per needle */
} wg_search_args;

/* Positions for the bounds; bytes of 0 or 1 for binary_search. */
static inline wg_type wg_search_result_type(const wg_search_args *args)
{
    return args->mode == WG_BINARY_SEARCH ? WG_UINT8 : wg_position_type(args->count);
}

const wg_impl *wg_search_native(void);
const wg_impl *wg_search_vendor(void);
void wg_search_check(wg_case *c, const void *args);

/* Merges two ascending arrays, stably: lhs wins ties. */
typedef struct wg_merge_args {
    wg_type type;
    wg_type value_type; /* WG_UINT32, WG_UINT64, or WG_NO_TYPE for keys alone */
    const void *lhs;
    const void *lhs_values;
    uint64_t lhs_count;
    const void *rhs;
    const void *rhs_values;
    uint64_t rhs_count;
    void *result;
    void *result_values;
} wg_merge_args;

const wg_impl *wg_merge_native(void);
const wg_impl *wg_merge_vendor(void);
void wg_merge_check(wg_case *c, const void *args);

/* Sorts stably. -0 equals +0, and NaNs order by their bits: -NaN first, +NaN last. */
typedef struct wg_sort_args {
    wg_type type;
    wg_type value_type; /* WG_UINT32, WG_UINT64, or WG_NO_TYPE for keys alone */
    bool descending;
    const void *keys;
    const void *values;
    uint64_t count;
    void *result;
    void *result_values;
} wg_sort_args;

const wg_impl *wg_sort_native(void);
const wg_impl *wg_sort_vendor(void);
void wg_sort_check(wg_case *c, const void *args);

/* Consecutive parts of an array, which may be empty. */
typedef struct wg_segments {
    const void *offsets; /* count + 1 of wg_position_type(items), ascending from 0 to items */
    uint64_t count;
} wg_segments;

/* Leaves each segment as the flat sort would. */
typedef struct wg_segmented_sort_args {
    wg_sort_args sort; /* of keys alone: its value_type is WG_NO_TYPE */
    wg_segments segments;
} wg_segmented_sort_args;

const wg_impl *wg_segmented_sort_native(void);
const wg_impl *wg_segmented_sort_vendor(void);
void wg_segmented_sort_check(wg_case *c, const void *args);

typedef enum wg_scan_mode {
    WG_EXCLUSIVE_SUM,
    WG_INCLUSIVE_SUM,
    WG_EXCLUSIVE_MAX, /* starts from the type's lowest value: -infinity for floats */
    WG_INCLUSIVE_MAX
} wg_scan_mode;

/* The running sum or maximum. Integer sums wrap. */
typedef struct wg_scan_args {
    wg_scan_mode mode;
    wg_type type;
    const void *values;
    uint64_t count;
    void *result;
} wg_scan_args;

const wg_impl *wg_scan_native(void);
const wg_impl *wg_scan_vendor(void);
void wg_scan_check(wg_case *c, const void *args);

/* An exclusive sum that restarts at 0 wherever a key differs from the one before. */
typedef struct wg_scan_by_key_args {
    wg_type type;
    wg_type key_type; /* any of the eight integer types */
    const void *keys;
    const void *values;
    uint64_t count;
    void *result;
} wg_scan_by_key_args;

const wg_impl *wg_scan_by_key_native(void);
const wg_impl *wg_scan_by_key_vendor(void);
void wg_scan_by_key_check(wg_case *c, const void *args);

/* The k largest or smallest keys, in any order. */
typedef struct wg_topk_args {
    wg_type type;
    bool smallest;
    bool with_indices;
    const void *keys;
    uint64_t count;
    uint64_t k; /* from 1 to count */
    void *result;
    void *result_indices; /* of wg_position_type(count) */
} wg_topk_args;

const wg_impl *wg_topk_native(void);
const wg_impl *wg_topk_vendor(void);
/* What wg_topk_vendor returns where the vendor's library has no top-k. */
const wg_impl *wg_topk_sort_then_take(void);
void wg_topk_check(wg_case *c, const void *args);

/* The top k of each row. Those of row r are at r * k, in any order. A row shorter than k fills its
 * other places with a key whose bits are 0, and the index UINT32_MAX. */
typedef struct wg_batched_topk_args {
    wg_type type; /* WG_HALF and WG_BFLOAT16 too */
    bool smallest;
    const void *keys;
    uint64_t count;
    wg_segments rows; /* each shorter than 2^32 - 1 */
    uint64_t k;
    void *result;
    uint32_t *result_indices; /* counted from the row's start */
} wg_batched_topk_args;

const wg_impl *wg_batched_topk_native(void);
const wg_impl *wg_batched_topk_vendor(void);
/* What wg_batched_topk_vendor returns where the vendor's library has no batched top-k. */
const wg_impl *wg_batched_topk_sort_then_take(void);
void wg_batched_topk_check(wg_case *c, const void *args);

#ifdef __cplusplus
}
#endif
#endif
