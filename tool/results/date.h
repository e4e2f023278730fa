/* When a run was made, however its file spells that. */
#ifndef WG_DATE_H
#define WG_DATE_H

#include <time.h>

#include "results/results.h"

enum { WG_DATE_BYTES = sizeof "2026-01-31T02:00:00Z" };

/* The run's date in UTC; `otherwise` if it has none. */
bool wg_date_of(const wg_results *results, time_t otherwise, char date[WG_DATE_BYTES],
                wg_status *status);

#endif
