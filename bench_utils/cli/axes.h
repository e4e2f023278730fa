/* Axes, and the values chosen on each. A value is a count, a wg_type, a wg_entropy, a packed
 * segment rule, a wg_free_value, or the index of a word among the axis's choices. */
#ifndef WG_AXES_H
#define WG_AXES_H

#include <warpgauge/bench.h>
#include <warpgauge/report.h>

#include "base/pool.h"
#include "base/status.h"
#include "base/values.h"

enum { WG_MAX_AXIS_VALUES = 1024 };

/* Where a setting came from. Each layer overrides those before it. */
typedef enum wg_layer {
    WG_FROM_DEFAULTS,
    WG_FROM_CONFIG,
    WG_FROM_ENVIRONMENT,
    WG_FROM_ARGV
} wg_layer;

typedef struct wg_chosen_axis {
    wg_axis declared;
    uint64_t *values;
    size_t value_count;
    wg_layer layer;
    bool is_displaced; /* the other of a pair of `instead_of` is used */
    /* A list that may have been meant as one size, like 65,536; or NULL. */
    const char *grouped_digits;
    uint64_t *listed; /* the values with their repeats, for zipping; at most one past the limit */
    size_t listed_count;
    bool is_foreign; /* another benchmark of the program has it, and reads its values */
} wg_chosen_axis;

typedef struct wg_axes {
    wg_chosen_axis at[WG_MAX_PROGRAM_AXES + 2]; /* the benchmark's own, `data`, then `impl` */
    uint32_t own_count;
    size_t declared_impl_count; /* the words of `impl` after these are the floors and `all` */
} wg_axes;

/* Adds the values of `v`, `a,b`, `[a,b]` or `lo:hi:step` that the axis does not have yet. */
bool wg_add_axis_values(wg_pool *pool, wg_chosen_axis *axis, const char *text, wg_status *status);
bool wg_has_value(const wg_chosen_axis *axis, uint64_t value);

/* Looks up a name that a user gave. NULL on failure. */
wg_chosen_axis *wg_find_axis(wg_axes *axes, const char *name, wg_status *status);

/* Of an axis and the one that it can stand instead of, keeps the one from the later layer. */
bool wg_choose_between_axes(wg_axes *axes, wg_status *status);

wg_axis_value wg_describe_value(const wg_axis *axis, uint64_t value);

#endif
