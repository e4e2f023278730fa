/* Top-k, of an array or of each row of a batch. warpgauge/impl.h has the rules of a call. */
#ifndef WARPGAUGE_TOPK_H
#define WARPGAUGE_TOPK_H

#include <warpgauge/impl.h>
#include <warpgauge/sort.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The k largest or smallest keys. Without nans_last, NaNs order by their bits: -NaN is the smallest
 * key, and +NaN the largest. */
typedef struct wg_topk_args {
    wg_type type; /* any */
    bool smallest;
    bool with_indices;
    const void *keys;
    uint64_t count;
    uint64_t k; /* at most count */
    void *result;
    void *result_indices; /* of wg_position_type(count) */
    /* The best key comes first, and equal keys in any order. Otherwise all come in any order. */
    bool sorted WG_MAY_BE_LEFT_OUT;
    /* All NaNs are equal, and greater than every number. The result may hold any NaN in the place
     * of a NaN. */
    bool nans_last WG_MAY_BE_LEFT_OUT;
    /* For baselines: give the vendor a 64-bit count even if it fits 32 bits. */
    bool has_wide_offsets WG_MAY_BE_LEFT_OUT;
} wg_topk_args;

static inline wg_error wg_topk_args_error(const wg_topk_args *args)
{
    if (!args)
        return "args is NULL";
    if (!wg_enum_in(&args->type, WG_INT8, WG_UINT128))
        return "type is no element type";
    if (args->count > WG_COUNT_LIMIT)
        return "count is too large";
    if (args->k > args->count)
        return "k is above the number of keys";
    if (args->k > 0 && (!args->keys || !args->result))
        return WG_NULL_BUFFER("keys or result");
    if (args->k > 0 && args->with_indices && !args->result_indices)
        return WG_NULL_BUFFER("result_indices");
    return NULL;
}

const wg_impl *wg_topk_native(void);
const wg_impl *wg_topk_vendor(void);
/* What wg_topk_vendor returns where the vendor's library has no top-k. */
const wg_impl *wg_topk_sort_then_take(void);
void wg_topk_check(wg_case *c, const void *args);

/* The top k of each row. Row r's results start at r * k. If a row is shorter
 * than k, its remaining results are a key whose bits are all 0 and the index UINT32_MAX. */
typedef struct wg_batched_topk_args {
    wg_type type; /* any */
    bool smallest;
    const void *keys;
    uint64_t count;
    wg_segments rows; /* each shorter than 2^32 - 1 */
    uint64_t k;
    void *result;
    uint32_t *result_indices; /* counted from the row's start */
    /* As in wg_topk_args. In a sorted row, the padding comes last. */
    bool sorted WG_MAY_BE_LEFT_OUT;
    bool nans_last WG_MAY_BE_LEFT_OUT;
    /* No row is longer than this; 0 if the host knows no bound. It saves launches, and for equal
     * rows the reading of the offsets. If a row is longer, the results are undefined. */
    uint64_t max_row_length WG_MAY_BE_LEFT_OUT;
} wg_batched_topk_args;

static inline wg_error wg_batched_topk_args_error(const wg_batched_topk_args *args)
{
    if (!args)
        return "args is NULL";
    if (!wg_enum_in(&args->type, WG_INT8, WG_UINT128))
        return "type is no element type";
    if (args->count > WG_COUNT_LIMIT)
        return "count is too large";
    if (args->k == 0 || args->rows.count == 0)
        return NULL;
    if (args->k > WG_COUNT_LIMIT / args->rows.count)
        return "k times rows.count is too large";
    if (args->max_row_length > 0 &&
        args->max_row_length < (args->count + args->rows.count - 1) / args->rows.count)
        return "max_row_length is below the mean length of the rows";
    if (!args->rows.offsets || (args->count > 0 && !args->keys))
        return WG_NULL_BUFFER("keys or rows.offsets");
    if (!args->result || !args->result_indices)
        return WG_NULL_BUFFER("result or result_indices");
    return NULL;
}

const wg_impl *wg_batched_topk_native(void);
const wg_impl *wg_batched_topk_vendor(void);
/* What wg_batched_topk_vendor returns where the vendor's library has no batched top-k. */
const wg_impl *wg_batched_topk_sort_then_take(void);
void wg_batched_topk_check(wg_case *c, const void *args);

#ifdef __cplusplus
}
#endif
#endif
