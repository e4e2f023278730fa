/* Vectorized search: looking up many keys (needles) in one sorted array (the haystack).
 * warpgauge/impl.h has the rules of a call. */
#ifndef WARPGAUGE_SEARCH_H
#define WARPGAUGE_SEARCH_H

#include <warpgauge/impl.h>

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
    /* For "vendor_find": give it a 64-bit count even if that fits 32 bits. */
    bool has_wide_offsets WG_MAY_BE_LEFT_OUT;
} wg_search_args;

/* Each answer is a position for the two bounds, and a byte of 0 or 1 for binary_search. */
static inline wg_type wg_search_result_type(const wg_search_args *args)
{
    return args->mode == WG_BINARY_SEARCH ? WG_UINT8 : wg_position_type(args->count);
}

static inline wg_error wg_search_args_error(const wg_search_args *args)
{
    if (!args)
        return "args is NULL";
    if (!wg_names_arithmetic_type(&args->type))
        return "type is not an integer type, WG_FLOAT or WG_DOUBLE";
    if (!wg_enum_in(&args->mode, WG_LOWER_BOUND, WG_BINARY_SEARCH))
        return "mode is no wg_search_mode";
    if (args->count > WG_COUNT_LIMIT || args->needle_count > WG_COUNT_LIMIT)
        return "count or needle_count is too large";
    if (args->needle_count > 0 && args->count > 0 && !args->haystack)
        return WG_NULL_BUFFER("haystack");
    if (args->needle_count > 0 && (!args->needles || !args->result))
        return WG_NULL_BUFFER("needles or result");
    return NULL;
}

const wg_impl *wg_search_native(void);
/* Also has the row "vendor_sorted_needles", which sorts the needles before it searches.
 * With CCCL 3.3.1 or later, "vendor_find" is cub::DeviceFind. */
const wg_impl *wg_search_vendor(void);
void wg_search_check(wg_case *c, const void *args);

#ifdef __cplusplus
}
#endif
#endif
