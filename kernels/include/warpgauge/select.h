/* Stream compaction: keeping some of an array's keys. warpgauge/impl.h has the rules of a call. */
#ifndef WARPGAUGE_SELECT_H
#define WARPGAUGE_SELECT_H

#include <warpgauge/impl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Which keys are selected. They compare with `<` and `==`, so -0 equals +0, and a NaN is neither
 * below the limit nor equal to any key. */
typedef enum wg_select_mode {
    WG_SELECT_LESS,         /* those below `limit` */
    WG_SELECT_FLAGGED,      /* those whose flag is not 0 */
    WG_SELECT_UNIQUE,       /* the first of each run of equal keys */
    WG_SELECT_UNIQUE_BY_KEY /* the same, each with its value */
} wg_select_mode;

/* The selected keys keep their order and their bits. The outputs need room for them alone, and
 * nothing is written beyond them. Fields that the mode does not use are ignored. */
typedef struct wg_select_args {
    wg_select_mode mode;
    wg_type type;
    wg_type value_type; /* any type, since values are only moved */
    const void *keys;
    const uint8_t *flags;
    const void *values;
    uint64_t count;
    wg_scalar limit;
    void *result;
    void *result_values;
    uint64_t
        *result_count; /* gets how many are selected, on the device; it may be NULL if count is 0 */
    /* For baselines: give the vendor a 64-bit count even if it fits 32 bits. */
    bool has_wide_offsets WG_MAY_BE_LEFT_OUT;
    uint64_t limit_high WG_MAY_BE_LEFT_OUT; /* the high half of a 128-bit limit */
} wg_select_args;

static inline wg_error wg_select_args_error(const wg_select_args *args)
{
    if (!args)
        return "args is NULL";
    if (!wg_names_arithmetic_type(&args->type))
        return "type is not an integer type, WG_FLOAT or WG_DOUBLE";
    if (!wg_enum_in(&args->mode, WG_SELECT_LESS, WG_SELECT_UNIQUE_BY_KEY))
        return "mode is no wg_select_mode";
    const bool has_values = args->mode == WG_SELECT_UNIQUE_BY_KEY;
    if (has_values && !wg_enum_in(&args->value_type, WG_INT8, WG_UINT128))
        return "value_type is no element type";
    if (args->count > WG_COUNT_LIMIT)
        return "count is too large";
    if (args->count == 0)
        return NULL;
    if (!args->keys || !args->result || !args->result_count)
        return WG_NULL_BUFFER("keys, result or result_count");
    if (args->mode == WG_SELECT_FLAGGED && !args->flags)
        return WG_NULL_BUFFER("flags");
    if (has_values && (!args->values || !args->result_values))
        return WG_NULL_BUFFER("values or result_values");
    return NULL;
}

const wg_impl *wg_select_native(void);
const wg_impl *wg_select_vendor(void);
void wg_select_check(wg_case *c, const void *args);

#ifdef __cplusplus
}
#endif
#endif
