/* Prefix sums and maxima. warpgauge/impl.h has the rules of a call. */
#ifndef WARPGAUGE_SCAN_H
#define WARPGAUGE_SCAN_H

#include <warpgauge/impl.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum wg_scan_mode {
    WG_EXCLUSIVE_SUM,
    WG_INCLUSIVE_SUM,
    WG_EXCLUSIVE_MAX, /* starts from the type's lowest value: -infinity for floats */
    WG_INCLUSIVE_MAX
} wg_scan_mode;

/* The running sum or maximum. Integer sums wrap. Float sums are added in a tree, so one can be a
 * little below the one before it even if no value is negative. */
typedef struct wg_scan_args {
    wg_scan_mode mode;
    wg_type type;
    const void *values;
    uint64_t count;
    void *result;
    /* For baselines: give the vendor a 64-bit count even if it fits 32 bits. */
    bool has_wide_offsets WG_MAY_BE_LEFT_OUT;
} wg_scan_args;

static inline wg_error wg_scan_args_error(const wg_scan_args *args)
{
    if (!args)
        return "args is NULL";
    if (!wg_names_arithmetic_type(&args->type))
        return "type is not an integer type, WG_FLOAT or WG_DOUBLE";
    if (!wg_enum_in(&args->mode, WG_EXCLUSIVE_SUM, WG_INCLUSIVE_MAX))
        return "mode is no wg_scan_mode";
    if (args->count > WG_COUNT_LIMIT)
        return "count is too large";
    if (args->count > 0 && (!args->values || !args->result))
        return WG_NULL_BUFFER("values or result");
    return NULL;
}

const wg_impl *wg_scan_native(void);
const wg_impl *wg_scan_vendor(void);
void wg_scan_check(wg_case *c, const void *args);

/* An exclusive sum of floats that has the same bits on every run. The rows of wg_scan_native always
 * do, and take this struct as it is; the vendors have a separate call. */
typedef struct wg_deterministic_scan_args {
    wg_scan_args scan;
    bool has_wide_offsets WG_MAY_BE_LEFT_OUT; /* either this or the scan's will do */
} wg_deterministic_scan_args;

static inline wg_error wg_deterministic_scan_args_error(const wg_deterministic_scan_args *args)
{
    if (!args)
        return "args is NULL";
    if (!wg_enum_in(&args->scan.type, WG_FLOAT, WG_DOUBLE))
        return "type is neither WG_FLOAT nor WG_DOUBLE";
    if (!wg_enum_in(&args->scan.mode, WG_EXCLUSIVE_SUM, WG_EXCLUSIVE_SUM))
        return "mode is not WG_EXCLUSIVE_SUM";
    return wg_scan_args_error(&args->scan);
}

const wg_impl *wg_deterministic_scan_vendor(void);

/* A running sum that restarts at 0 wherever a key differs from the one before. */
typedef struct wg_scan_by_key_args {
    wg_type type;
    wg_type key_type; /* any integer type */
    const void *keys;
    const void *values;
    uint64_t count;
    void *result;
    bool is_inclusive WG_MAY_BE_LEFT_OUT;     /* whether an item's sum includes its own value */
    bool has_wide_offsets WG_MAY_BE_LEFT_OUT; /* as in wg_scan_args */
} wg_scan_by_key_args;

static inline wg_error wg_scan_by_key_args_error(const wg_scan_by_key_args *args)
{
    if (!args)
        return "args is NULL";
    if (!wg_names_arithmetic_type(&args->type))
        return "type is not an integer type, WG_FLOAT or WG_DOUBLE";
    if (!wg_names_integer_type(&args->key_type))
        return "key_type is no integer type";
    if (args->count > WG_COUNT_LIMIT)
        return "count is too large";
    if (args->count > 0 && (!args->keys || !args->values || !args->result))
        return WG_NULL_BUFFER("keys, values or result");
    return NULL;
}

const wg_impl *wg_scan_by_key_native(void);
const wg_impl *wg_scan_by_key_vendor(void);
void wg_scan_by_key_check(wg_case *c, const void *args);

#ifdef __cplusplus
}
#endif
#endif
