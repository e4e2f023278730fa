/* The cases that a suite and a command line select. The benchmarks themselves list them. */
#ifndef WG_SELECTION_H
#define WG_SELECTION_H

#include "suite/suite.h"

/* One entry of the suite, ready to run. */
typedef struct wg_job {
    json_t *command;
    double timeout;
    double threshold; /* 0 unless one was given */
    const wg_suite_entry *entry;
} wg_job;

/* The rows that differ only in their implementation. They are always measured together. */
typedef struct wg_selected_case {
    const wg_job *job;
    json_t *rows;      /* as wg_listed_row gives them */
    const char **keys; /* of those */
    double cost;       /* about its wall seconds */
    uint32_t shard;
} wg_selected_case;

typedef struct wg_selection {
    wg_selected_case *cases;
    size_t count;
    const json_t *keys; /* of all shards */
    const char *scope;  /* the suite's name, and how it was narrowed */
} wg_selection;

/* Applies -a, -R, --P0 and --run-shard. A row that two entries list belongs to the first. `build`
 * is as for wg_find_program. */
bool wg_select(wg_pool *pool, wg_selection *selection, const wg_suite *suite,
               const wg_settings *command_line, const char *build, wg_status *status);

void wg_list_selection(FILE *file, const wg_selection *selection);

#endif
