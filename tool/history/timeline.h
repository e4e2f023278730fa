/* The history of one device model in one timing mode, as one branch sees it, in memory. */
#ifndef WG_TIMELINE_H
#define WG_TIMELINE_H

#include "history/store.h"

/* A timeline knows its runs by their positions. This is none. */
#define WG_NO_RUN SIZE_MAX

typedef struct wg_run_entry {
    int64_t id;
    const char *revision;
    const char *date;
    const char *scope;
    const char *outcome;
    const char *origin;
    size_t rows;
    size_t failures;
    size_t regressions;
    const char *branch;
    const char *build; /* or "" */
    uint32_t machine;
    bool is_in_line; /* it may enter the baseline */
} wg_run_entry;

typedef struct wg_result_entry {
    double seconds;
    float fastest; /* of its processes */
    float slowest;
    uint32_t run;     /* a position */
    uint32_t machine; /* among the timeline's */
    uint8_t state;
    uint8_t processes;
    bool is_regression;
    bool is_paired;
} wg_result_entry;

typedef struct wg_acceptance {
    size_t run;
    const char *note;
} wg_acceptance;

/* One row through the runs. */
typedef struct wg_row_history {
    int64_t id;
    const char *key;
    const char *name;
    const char *program;      /* of another program's row; else "" */
    wg_result_entry *results; /* the oldest first */
    size_t count;
    size_t capacity;
    wg_acceptance *acceptances;
    size_t acceptance_count;
    double *values; /* after wg_load_values: one for each result, or NaN */
} wg_row_history;

/* Which runs a timeline holds. The line of a branch is the main line's runs from before its own
 * first one, and then its own. */
typedef struct wg_line {
    const char *device;
    const char *timing_mode;
    const char *branch;
    const char *base_branch;     /* if not NULL, its line is taken instead */
    wg_chosen_baseline baseline; /* takes the pinned run's place, whatever its branch */
    bool has_only_own_runs;
} wg_line;

typedef struct wg_known_machine {
    wg_machine machine;
    uint32_t group; /* the first entry that is the same machine */
} wg_known_machine;

typedef struct wg_timeline {
    wg_line line;
    wg_timer timer;
    wg_run_entry *runs; /* by date */
    size_t run_count;
    wg_row_history *rows; /* by id */
    size_t row_count;
    wg_map positions; /* of the rows, by their keys in their programs, former keys too */
    size_t pinned;    /* a position among the runs */
    wg_known_machine *machines;
    size_t machine_count;
    /* For a comparison by a metric: room for each run's results, and where to read them. */
    wg_results *documents;
    wg_database *db;
} wg_timeline;

bool wg_load_timeline(wg_pool *pool, wg_timeline *t, wg_database *db, wg_line line);

/* Reads a metric of each row from the runs' documents. */
bool wg_load_values(wg_pool *pool, wg_timeline *t, wg_database *db, const char *metric);

typedef struct wg_lines {
    wg_line *at;
    size_t count;
} wg_lines;

/* One for each device, timing mode and branch that has runs; or only those of `branch`. The main
 * line's come first, and then those with the latest runs. */
wg_lines wg_list_lines(wg_pool *pool, wg_database *db, const char *branch);

size_t wg_position_of_run(const wg_timeline *timeline, int64_t id);

/* Whether the run is of the line's own branch, and not inherited or pinned. */
bool wg_is_own_run(const wg_timeline *timeline, size_t position);

/* NULL unless that run has a time for the row. */
const wg_result_entry *wg_time_in(const wg_row_history *row, size_t position);

/* NULL if there is none. `scope` is that of the result's run. */
const wg_row_history *wg_find_row_history(const wg_timeline *timeline, const char *key,
                                          const char *name, const char *scope);

#endif
