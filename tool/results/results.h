/* One run's results as typed values, whichever program wrote them. They point into the pool that
 * they were parsed into, and not into the JSON. */
#ifndef WG_RESULTS_H
#define WG_RESULTS_H

#include <time.h>

#include "results/context.h"
#include "results/identity.h"
#include "results/launches.h"
#include "results/metric.h"

/* What `warpgauge run` adds beside `context` and `benchmarks`. */
#define WG_RUN_KEY "warpgauge_run"
/* Stands there too, unless the run is the main line's. */
#define WG_BRANCH_KEY "warpgauge_branch"

/* Histories hold these numbers. A row has the highest state of its repetitions. */
typedef enum wg_state { WG_NOT_RUN = 0, WG_LOST = 1, WG_MEASURED = 2, WG_BROKEN = 3 } wg_state;

/* One repetition. */
typedef struct wg_observation {
    double seconds;
    double error; /* its standard error by its own samples, as a fraction */
    double process;
} wg_observation;

/* One row. Numbers that its file does not give are 0, and texts NULL. */
typedef struct wg_result {
    const char *key;
    const char *name;
    const char *role; /* "native", "baseline" or "floor" */
    const char *label;
    wg_state state;
    const char *message; /* why it has no time */
    wg_observation *observations;
    size_t count;
    double items;        /* of one launch */
    double wall_seconds; /* that measuring it took */
    double threshold;    /* its own, from its suite */
    const char *doubt;   /* a mark that may explain a slow time */
    bool is_verified;
    bool is_unchecked;     /* its benchmark has no check; floors and other programs' rows are not */
    bool is_regression;    /* so judged when it was run */
    wg_machine machine;    /* on which all its observations were made */
    wg_observation *means; /* the same repetitions by their means, if their times are medians */
    const struct wg_pair *pair;         /* or NULL */
    const wg_stored_launches *launches; /* of its first repetition that has them, or NULL */
    double seconds;                     /* after wg_take_metric: the time of its first repetition */
} wg_result;

/* A suspect, measured again in turns with an earlier build on one GPU. */
typedef struct wg_pair {
    const char *revision; /* of the earlier build */
    wg_result base;
    wg_result now;
} wg_pair;

typedef struct wg_results {
    const char *json; /* the whole file, compact: what a history keeps */
    wg_run_context context;
    const char *date;   /* under which a history has it, in UTC; NULL until that is set */
    const char *origin; /* the id that `warpgauge run` gave it, or NULL */
    const char *scope;  /* runs of one scope should have the same rows */
    const char *outcome;
    wg_result *rows;
    size_t count;
    wg_map positions; /* of the rows, by key */
    wg_map moved;     /* keys of rows that now belong to another shard */
    const char *branch;
    const char *base_branch; /* by which `run` judged it, or NULL */
    const char *build;       /* under which `run` kept its programs, or NULL */
} wg_results;

bool wg_parse_results(wg_pool *pool, wg_results *results, json_t *document, wg_status *status);

/* Reads the rows again, with the metric's costs in the place of their times. A row that lacks it
 * counts as skipped. Without a metric, this does nothing. */
bool wg_take_metric(wg_pool *pool, wg_results *results, wg_chosen_metric *metric,
                    wg_status *status);

/* For those who read a report while a benchmark writes it. */
bool wg_parse_row(wg_pool *pool, wg_result *result, json_t *row, wg_status *status);

/* The JSON of a row that no benchmark wrote, because it is WG_LOST or WG_BROKEN. */
json_t *wg_unmeasured_row(wg_pool *pool, const wg_row_identity *identity, wg_state state,
                          const char *message);

/* What a user says of a file. Each that is not NULL replaces the file's own. */
typedef struct wg_run_facts {
    const char *revision;
    const char *date;
    const char *device;
    const char *branch;
    const char *program;
} wg_run_facts;

bool wg_read_results(wg_pool *pool, wg_results *results, const char *path, wg_run_facts facts,
                     wg_status *status);

/* Adds a row, or further repetitions of one that is there. */
void wg_add_result(wg_pool *pool, wg_results *results, const wg_result *next);

/* Sets `date` from the context, however that spells it, or to `otherwise` if it has none. */
bool wg_date_results(wg_pool *pool, wg_results *results, time_t otherwise, wg_status *status);

/* The latest date that is not in the future. It allows a day for clocks and time zones. */
const char *wg_latest_plausible_date(wg_pool *pool);

/* To stdout if `path` is NULL. */
bool wg_save_results(const wg_results *results, const char *path, wg_status *status);

/* NULL if there is none. */
const wg_result *wg_find_result(const wg_results *results, const char *key);

#endif
