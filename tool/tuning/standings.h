/* The stored searches as JSON, with their variants ranked. docs/tuning.md lists the keys. */
#ifndef WG_STANDINGS_H
#define WG_STANDINGS_H

#include "history/database.h"
#include "tuning/targets.h"

typedef struct wg_standings_query {
    const wg_targets *targets; /* NULL for all kernels and types */
    uint64_t top;              /* how many variants, and how many failures */
    uint64_t sample;           /* about how many of the rest, dropped ones too; or 0 */
} wg_standings_query;

/* An array: the latest search of each device, kernel and type, the oldest first. */
json_t *wg_standings(wg_pool *pool, wg_database *db, wg_standings_query query);

#endif
