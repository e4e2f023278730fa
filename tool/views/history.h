/* A history as text: its runs, its steps and drifts, and the times of chosen rows. */
#ifndef WG_VIEWS_HISTORY_H
#define WG_VIEWS_HISTORY_H

#include "base/options.h"
#include "history/changes.h"

/* In the order of the words of --format. */
typedef enum wg_history_format {
    WG_HISTORY_HUMAN,
    WG_HISTORY_JSON,
    WG_HISTORY_CSV
} wg_history_format;

typedef struct wg_history_view {
    const wg_regex *regex; /* with one, each time of its rows is listed; in CSV it always is */
    double threshold;      /* of steps and drifts */
    wg_history_format format;
    const char *branch; /* NULL for each in turn */
    const char *metric; /* whose values are listed beside the times; or NULL */
} wg_history_view;

/* Fails, with nothing written, if the regex chooses no row. */
bool wg_write_history(FILE *file, wg_database *db, wg_history_view view);

#endif
