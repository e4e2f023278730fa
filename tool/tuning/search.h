/* Searches each target in turn, within one budget. */
#ifndef WG_SEARCH_H
#define WG_SEARCH_H

#include "history/database.h"
#include "tuning/targets.h"

enum { WG_GUIDED_SEARCH, WG_BRUTE_FORCE };

/* The settings have their `budget`, which may be infinite, `threshold` and `work`. */
bool wg_search_targets(wg_database *db, const wg_targets *targets, const wg_settings *settings,
                       const char *device);

#endif
