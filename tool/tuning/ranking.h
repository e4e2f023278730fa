/* Which of the stored searches are shown and applied. */
#ifndef WG_RANKING_H
#define WG_RANKING_H

#include "tuning/search_store.h"
#include "tuning/targets.h"

/* One search for each device, kernel and type, with its variants and verdict. Of those with the
 * latest build and base, it is the broadest within the selection, or else the broadest. A selected
 * source's build must be its present one. `targets` and `device` may be NULL, for all. */
wg_stored_searches wg_rank_searches(wg_pool *pool, wg_database *db, const wg_targets *targets,
                                    const char *device, double threshold);

#endif
