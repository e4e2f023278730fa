/* Sorting an array, or each of its segments. warpgauge/impl.h has the rules of a call. */
#ifndef WARPGAUGE_SORT_H
#define WARPGAUGE_SORT_H

#include <warpgauge/impl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sorts stably. -0 equals +0. Without nans_last, NaNs order by their bits: -NaN first, +NaN last.
 */
typedef struct wg_sort_args {
    wg_type type;       /* any */
    wg_type value_type; /* unsigned, of 8 to 128 bits, or WG_NO_TYPE for keys alone */
    bool descending;
    const void *keys;
    const void *values;
    uint64_t count;
    void *result;
    void *result_values;
    /* All NaNs are equal, and greater than every number: last in ascending order, and first in
     * descending. The result may hold any NaN in the place of a NaN. */
    bool nans_last WG_MAY_BE_LEFT_OUT;
    /* Each key's value is its position in the input, as WG_UINT32 or WG_UINT64. `values` is not
     * read, and may be NULL. */
    bool argsort WG_MAY_BE_LEFT_OUT;
    /* CUB's flat sorts get a 64-bit count, even if 32 bits would hold it. Others ignore this. */
    bool has_wide_offsets WG_MAY_BE_LEFT_OUT;
} wg_sort_args;

static inline wg_error wg_sort_args_error(const wg_sort_args *args)
{
    if (!args)
        return "args is NULL";
    if (!wg_enum_in(&args->type, WG_INT8, WG_UINT128))
        return "type is not an element type";
    if (!wg_enum_in(&args->value_type, WG_UINT8, WG_UINT64) &&
        !wg_enum_in(&args->value_type, WG_UINT128, WG_UINT128) &&
        !wg_enum_in(&args->value_type, WG_NO_TYPE, WG_NO_TYPE))
        return "value_type is neither an unsigned type nor WG_NO_TYPE";
    if (args->count > WG_COUNT_LIMIT)
        return "count is too large";
    if (args->argsort && args->value_type != WG_UINT32 && args->value_type != WG_UINT64)
        return "argsort needs a value_type of 32 or 64 bits for the positions";
    if (args->argsort && args->value_type == WG_UINT32 && args->count > UINT64_C(1) << 32)
        return "value_type is too narrow for the positions of this count";
    if (args->count > 0 && (!args->keys || !args->result))
        return WG_NULL_BUFFER("keys or result");
    if (args->count > 0 && args->value_type != WG_NO_TYPE &&
        ((!args->values && !args->argsort) || !args->result_values))
        return WG_NULL_BUFFER("values or result_values");
    return NULL;
}

const wg_impl *wg_sort_native(void);
const wg_impl *wg_sort_vendor(void);
void wg_sort_check(wg_case *c, const void *args);

/* The same result, by nothing but comparisons of two keys. wg_sort_check serves these too. The
 * vendors compare floats with `<`, so without nans_last their keys must not be NaNs. */
const wg_impl *wg_merge_sort_native(void);
const wg_impl *wg_merge_sort_vendor(void);

/* Sorts each segment separately, in the order that wg_sort_args describes. */
typedef struct wg_segmented_sort_args {
    wg_sort_args sort; /* argsort counts each position from the start of its segment */
    wg_segments segments;
} wg_segmented_sort_args;

static inline wg_error wg_segmented_sort_args_error(const wg_segmented_sort_args *args)
{
    if (!args)
        return "args is NULL";
    if (args->segments.count > WG_COUNT_LIMIT)
        return "segments.count is too large";
    if (args->sort.count > 0 && args->segments.count == 0)
        return "there are keys but no segments";
    const wg_error error = wg_sort_args_error(&args->sort);
    if (error)
        return error;
    if (args->sort.count > 0 && !args->segments.offsets)
        return WG_NULL_BUFFER("segments.offsets");
    return NULL;
}

const wg_impl *wg_segmented_sort_native(void);
const wg_impl *wg_segmented_sort_vendor(void);
void wg_segmented_sort_check(wg_case *c, const void *args);

#ifdef __cplusplus
}
#endif
#endif
