/* Sums and maxima of a whole array, and sums by key. warpgauge/impl.h has the rules of a call. */
#ifndef WARPGAUGE_REDUCE_H
#define WARPGAUGE_REDUCE_H

#include <warpgauge/impl.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum wg_reduce_mode {
    WG_REDUCE_SUM,
    WG_REDUCE_MAX /* starts from the type's lowest value: -infinity for floats */
} wg_reduce_mode;

/* Integer sums wrap. Native float sums have the same bits on every run with the same buffers, and
 * native maxima pass over NaNs. */
typedef struct wg_reduce_args {
    wg_reduce_mode mode;
    wg_type type;
    const void *values;
    uint64_t count;
    void *result; /* one item, on the device; it may be NULL if count is 0 */
    /* For baselines: give the vendor a 64-bit count even if it fits 32 bits. */
    bool has_wide_offsets WG_MAY_BE_LEFT_OUT;
} wg_reduce_args;

static inline wg_error wg_reduce_args_error(const wg_reduce_args *args)
{
    if (!args)
        return "args is NULL";
    if (!wg_names_arithmetic_type(&args->type))
        return "type is not an integer type, WG_FLOAT or WG_DOUBLE";
    if (!wg_enum_in(&args->mode, WG_REDUCE_SUM, WG_REDUCE_MAX))
        return "mode is no wg_reduce_mode";
    if (args->count > WG_COUNT_LIMIT)
        return "count is too large";
    if (args->count > 0 && (!args->values || !args->result))
        return WG_NULL_BUFFER("values or result");
    return NULL;
}

const wg_impl *wg_reduce_native(void);
const wg_impl *wg_reduce_vendor(void);
void wg_reduce_check(wg_case *c, const void *args);

/* The key and the sum of each run of equal keys. The outputs need room for one item of each run,
 * and nothing is written beyond those. A float sum of zero may have either sign. */
typedef struct wg_reduce_by_key_args {
    wg_type type;     /* of the values and their sums */
    wg_type key_type; /* any integer type */
    const void *keys;
    const void *values;
    uint64_t count;
    void *result;
    void *result_keys;
    uint64_t
        *result_count; /* gets the number of runs, on the device; it may be NULL if count is 0 */
    bool has_wide_offsets WG_MAY_BE_LEFT_OUT; /* as in wg_reduce_args */
} wg_reduce_by_key_args;

static inline wg_error wg_reduce_by_key_args_error(const wg_reduce_by_key_args *args)
{
    if (!args)
        return "args is NULL";
    if (!wg_names_arithmetic_type(&args->type))
        return "type is not an integer type, WG_FLOAT or WG_DOUBLE";
    if (!wg_names_integer_type(&args->key_type))
        return "key_type is no integer type";
    if (args->count > WG_COUNT_LIMIT)
        return "count is too large";
    if (args->count > 0 && (!args->keys || !args->values || !args->result || !args->result_keys ||
                            !args->result_count))
        return WG_NULL_BUFFER("keys, values, result, result_keys or result_count");
    return NULL;
}

const wg_impl *wg_reduce_by_key_native(void);
const wg_impl *wg_reduce_by_key_vendor(void);
void wg_reduce_by_key_check(wg_case *c, const void *args);

#ifdef __cplusplus
}
#endif
#endif
