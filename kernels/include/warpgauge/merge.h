/* Merging two sorted arrays. warpgauge/impl.h has the rules of a call. */
#ifndef WARPGAUGE_MERGE_H
#define WARPGAUGE_MERGE_H

#include <warpgauge/impl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Merges two ascending arrays, stably: lhs wins ties. */
typedef struct wg_merge_args {
    wg_type type;
    wg_type value_type; /* any, as values are only moved; WG_NO_TYPE for keys alone */
    const void *lhs;
    const void *lhs_values;
    uint64_t lhs_count;
    const void *rhs;
    const void *rhs_values;
    uint64_t rhs_count;
    void *result;
    void *result_values;
} wg_merge_args;

static inline wg_error wg_merge_args_error(const wg_merge_args *args)
{
    if (!args)
        return "args is NULL";
    if (!wg_names_arithmetic_type(&args->type))
        return "type is not an integer type, WG_FLOAT or WG_DOUBLE";
    if (!wg_enum_in(&args->value_type, WG_NO_TYPE, WG_UINT128))
        return "value_type is neither an element type nor WG_NO_TYPE";
    if (args->lhs_count > WG_COUNT_LIMIT || args->rhs_count > WG_COUNT_LIMIT)
        return "lhs_count or rhs_count is too large";

    const bool has_values = args->value_type != WG_NO_TYPE;
    if (args->lhs_count > 0 && (!args->lhs || (has_values && !args->lhs_values)))
        return WG_NULL_BUFFER("lhs or lhs_values");
    if (args->rhs_count > 0 && (!args->rhs || (has_values && !args->rhs_values)))
        return WG_NULL_BUFFER("rhs or rhs_values");
    if (args->lhs_count + args->rhs_count > 0 &&
        (!args->result || (has_values && !args->result_values)))
        return WG_NULL_BUFFER("result or result_values");
    return NULL;
}

const wg_impl *wg_merge_native(void);
const wg_impl *wg_merge_vendor(void);
void wg_merge_check(wg_case *c, const void *args);

#ifdef __cplusplus
}
#endif
#endif
