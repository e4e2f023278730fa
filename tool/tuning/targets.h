/* What a command line selects for tuning: each kernel and type, with the cases that score it. */
#ifndef WG_TARGETS_H
#define WG_TARGETS_H

#include "tuning/space.h"

typedef struct wg_tuning_case {
    const char *name; /* of its row, without the suffix */
    double size;
    bool has_elements; /* the axis */
    double weight;
} wg_tuning_case;

typedef struct wg_target {
    wg_space space;
    const char *type; /* "" where the benchmark has no input_type */
    const json_t *command;
    wg_tuning_case *cases; /* the smallest first */
    size_t case_count;
    const double *sizes; /* the declared and the selected ones, ascending */
    size_t size_count;
    /* Where shards outnumber targets, each takes a part of the variants. */
    uint64_t part;
    uint64_t part_count;
} wg_target;

typedef struct wg_targets {
    wg_target *at;
    size_t count;
} wg_targets;

/* Applies -a, -R and --P0. */
bool wg_select_targets(wg_pool *pool, wg_targets *targets, const wg_kernels *kernels,
                       const wg_settings *settings, wg_status *status);

void wg_keep_targets_of_shard(wg_targets *targets, uint64_t shard, uint64_t shard_count);
bool wg_is_in_part(const wg_target *target, uint64_t variant);

/* The target on cases that the search did not see: the kernel's guards, at other sizes. */
bool wg_select_guards(wg_pool *pool, wg_target *guards, const wg_target *target,
                      const wg_settings *settings, wg_status *status);

/* "scan int32_t" */
const char *wg_target_name(wg_pool *pool, const wg_target *target);

#endif
