/* The stored searches as JSON, with their variants ranked. docs/tuning.md lists the keys. */
#ifndef WG_STANDINGS_H
#define WG_STANDINGS_H

#include "history/database.h"
#include "tuning/targets.h"

typedef struct wg_standings_query {
    const wg_targets *targets; /* NULL for all kernels and types */
    const char *device;        /* NULL for all */
    uint64_t top;              /* how many variants, and how many failures */
    uint64_t sample;           /* about how many of the rest, dropped ones too; or 0 */
} wg_standings_query;

/* An array with a search for each device, kernel and type: of those with the latest build and base,
 * the broadest within the selection, or else the broadest. */
json_t *wg_standings(wg_pool *pool, wg_database *db, wg_standings_query query);

#endif
