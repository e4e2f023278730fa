/* Element-wise arithmetic: a fill, and BabelStream's kernels. warpgauge/impl.h has the rules of a
 * call. */
#ifndef WARPGAUGE_TRANSFORM_H
#define WARPGAUGE_TRANSFORM_H

#include <warpgauge/impl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What result[i] becomes. */
typedef enum wg_transform_mode {
    WG_TRANSFORM_FILL,   /* scalar */
    WG_TRANSFORM_COPY,   /* a[i] */
    WG_TRANSFORM_MUL,    /* scalar * a[i] */
    WG_TRANSFORM_ADD,    /* a[i] + b[i] */
    WG_TRANSFORM_TRIAD,  /* a[i] + scalar * b[i] */
    WG_TRANSFORM_NSTREAM /* a[i] + b[i] + scalar * c[i] */
} wg_transform_mode;

/* Integers wrap. A float product and the addition after it may be fused. */
typedef struct wg_transform_args {
    wg_transform_mode mode;
    wg_type type;
    const void *a; /* inputs that the mode does not read may be NULL */
    const void *b;
    const void *c;
    uint64_t count;
    wg_scalar scalar;
    void *result;
    uint64_t scalar_high WG_MAY_BE_LEFT_OUT; /* the high half of a 128-bit scalar */
} wg_transform_args;

/* How many of a, b and c the mode reads. */
static inline uint32_t wg_transform_inputs(wg_transform_mode mode)
{
    return mode == WG_TRANSFORM_FILL    ? 0
           : mode <= WG_TRANSFORM_MUL   ? 1
           : mode <= WG_TRANSFORM_TRIAD ? 2
                                        : 3;
}

static inline wg_error wg_transform_args_error(const wg_transform_args *args)
{
    if (!args)
        return "args is NULL";
    if (!wg_names_arithmetic_type(&args->type))
        return "type is not an integer type, WG_FLOAT or WG_DOUBLE";
    if (!wg_enum_in(&args->mode, WG_TRANSFORM_FILL, WG_TRANSFORM_NSTREAM))
        return "mode is no wg_transform_mode";
    if (args->count > WG_COUNT_LIMIT)
        return "count is too large";
    const uint32_t inputs = wg_transform_inputs(args->mode);
    if (args->count > 0 && (!args->result || (inputs > 0 && !args->a) || (inputs > 1 && !args->b) ||
                            (inputs > 2 && !args->c)))
        return WG_NULL_BUFFER("a, b, c or result");
    return NULL;
}

const wg_impl *wg_transform_native(void);
const wg_impl *wg_transform_vendor(void);
void wg_transform_check(wg_case *c, const void *args);

#ifdef __cplusplus
}
#endif
#endif
