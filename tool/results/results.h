/* One run's rows, whichever program wrote them. */
#ifndef WG_RESULTS_H
#define WG_RESULTS_H

#include "base/json.h"

/* What `warpgauge run` adds beside `context` and `benchmarks`. */
#define WG_RUN_KEY "warpgauge_run"
/* What `export` adds there if the run's own file had no date. It is no part of the run. */
#define WG_EXPORTED_DATE_KEY "warpgauge_date"

/* Databases hold these numbers. Of a row's repetitions, the highest counts. */
typedef enum wg_state { WG_NOT_RUN = 0, WG_LOST = 1, WG_MEASURED = 2, WG_BROKEN = 3 } wg_state;

/* How times were taken, which says how far they move between runs. */
typedef enum wg_timer { WG_OWN_TIMER, WG_FOREIGN_TIMER, WG_EMULATED_TIMER } wg_timer;

/* One repetition. */
typedef struct wg_observation {
    double seconds;
    double error; /* its standard error by its own samples, as a fraction */
    double process;
} wg_observation;

typedef struct wg_result {
    const char *key;
    const char *name;
    const json_t *fields; /* of its first repetition */
    wg_state state;
    const char *message; /* why it has no time */
    wg_observation *observations;
    size_t count;
    double wall_seconds; /* 0 if unknown */
    const char *doubt;   /* a mark that may explain a slow time, or NULL */
    bool is_regression;  /* so judged when it was run */
} wg_result;

typedef struct wg_results {
    json_t *document;
    const char *device;
    const char *timing_mode;
    const char *revision;
    const char *date;  /* as written, or NULL */
    const char *scope; /* runs of one scope should have the same rows */
    const char *outcome;
    wg_timer timer;
    wg_result *rows;
    size_t count;
    json_t *index; /* key to position */
    wg_pool pool;
} wg_results;

/* Takes over the document. Free the results even after a failure. */
bool wg_parse_results(wg_results *results, json_t *document, wg_status *status);
bool wg_read_results(wg_results *results, const char *path, wg_status *status);
void wg_free_results(wg_results *results);

/* NULL if there is none. */
const wg_result *wg_find_result(const wg_results *results, const char *key);

#endif
