/* What a command line selects for tuning. A target is one kernel and element type, with the cases
 * that score its variants. */
#ifndef WG_TARGETS_H
#define WG_TARGETS_H

#include "suite/selection.h"
#include "tuning/space.h"

typedef struct wg_tuning_case {
    const char *name; /* of its row */
    double size, weight;
} wg_tuning_case;

typedef struct wg_target {
    wg_space space;
    const char *type; /* its values on the separate axes, joined by commas; or "" */
    const char *name; /* "scan int32_t" */
    wg_texts command;
    bool has_elements;     /* the axis */
    wg_tuning_case *cases; /* the smallest first */
    size_t case_count;
    double *sizes; /* the declared and the selected ones */
    size_t size_count;
    /* Where shards outnumber targets, each takes a part of the variants. */
    uint64_t part, part_count;
} wg_target;

typedef struct wg_targets {
    wg_target *at;
    size_t count;
} wg_targets;

bool wg_select_targets(wg_pool *pool, wg_targets *targets, wg_kernels kernels,
                       const wg_suite_query *query, wg_status *status);

/* The same target on its held-out cases, which the search never sees: other sizes, and the axes of
 * the kernel's `guards`. */
bool wg_select_held_out(wg_pool *pool, wg_target *held_out, const wg_target *target,
                        const wg_suite_query *query, wg_status *status);

void wg_keep_targets_of_shard(wg_targets *targets, uint64_t shard, uint64_t shard_count);
bool wg_is_in_part(const wg_target *target, const char *values);

/* NULL if there is none. */
wg_target *wg_find_target(const wg_targets *targets, const char *kernel, const char *type);

#endif
