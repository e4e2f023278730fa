/* What a program declared: its axes, its subalgos and their implementations. */
#ifndef WG_PROGRAM_H
#define WG_PROGRAM_H

#include "axes.h"

/* The word of the `impl` axis that stands for every implementation but the floors. */
#define WG_ALL_IMPLS "all"

typedef struct wg_program {
    const wg_benchmark *benchmark;
    const wg_subalgo *subalgos; /* or NULL */
    wg_impl_table floors;       /* the harness's own rows, which every case can have */
    bool is_emulated;
    const char *const *all_axes; /* of all the benchmarks, if this is one of several; else NULL */
} wg_program;

/* Checks the declaration, and gives each axis its default values. */
bool wg_default_axes(wg_pool *pool, const wg_program *program, wg_axes *axes, wg_status *status);

/* Whether the first axis is `subalgo`. */
bool wg_has_subalgos(const wg_axes *axes);

/* A `subalgo` of NULL uses every axis. */
bool wg_is_axis_of(const wg_axis *axis, const char *subalgo);

/* NULL unless this word of the `subalgo` axis has a benchmark of its own. */
const wg_subalgo *wg_find_subalgo(const wg_program *program, const char *word);

/* Each of the benchmark's tables of implementations in turn, and then NULL. */
const wg_impl *wg_table_at(const wg_benchmark *benchmark, size_t index);

/* Never WG_ROLE_BY_NAME. */
wg_role wg_role_of(const wg_impl *impl);

#endif
