/* The cases that a suite and a command line select. The benchmarks themselves list their rows. */
#ifndef WG_SELECTION_H
#define WG_SELECTION_H

#include "results/identity.h"
#include "suite/suite.h"

/* What the command line asks of a suite. */
typedef struct wg_suite_query {
    const wg_regex *regex;
    bool only_p0;
    const char *build; /* this and the next as for wg_find_program */
    bool stays_in_build;
    wg_suite_settings settings;
} wg_suite_query;

/* -R, -a and --P0. */
extern const wg_option wg_query_options[];

/* One entry of the suite, ready to run. */
typedef struct wg_job {
    wg_texts command;
    double timeout;
    double threshold; /* 0 unless one was given */
    const wg_suite_entry *entry;
    bool has_plugins;
} wg_job;

/* The rows that differ only in their implementation. They are always measured together. */
typedef struct wg_selected_case {
    const wg_job *job;
    wg_row_identity *rows;
    size_t row_count;
    double cost; /* about its wall seconds */
    uint32_t shard;
} wg_selected_case;

typedef struct wg_selection {
    const wg_suite *suite;
    wg_suite_settings settings; /* the suite's, overridden by the query's */
    const char *scope;          /* the suite's name, and how it was narrowed */
    wg_selected_case *cases;
    size_t count;
    wg_map keys; /* of its rows, those of other shards too */
} wg_selection;

/* A row that two entries list belongs to the first. */
bool wg_select(wg_pool *pool, wg_selection *selection, const wg_suite *suite,
               const wg_suite_query *query, wg_status *status);

/* Splits the cases into shards of about equal cost. `measured` has wall microseconds by key; a case
 * that it lacks is costed by its size. */
void wg_assign_shards(wg_selection *selection, uint64_t shard_count, wg_map measured);

/* Drops the other shards' cases. This split depends on the names alone, so that machines with
 * different histories agree on it. */
bool wg_keep_shard(wg_pool *pool, wg_selection *selection, uint64_t shard, uint64_t shard_count,
                   wg_status *status);

#endif
