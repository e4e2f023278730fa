/* The headers of --apply: configs/tuned/ARCH.h for policies, and NAME.tuned.h for a source. */
#ifndef WG_TUNED_HEADER_H
#define WG_TUNED_HEADER_H

#include "tuning/search_store.h"

/* Writes the confirmed variants that gain at least `threshold` into their headers, or into `path`
 * unless that is NULL. A header's other lines stay. */
bool wg_apply_gains(wg_stored_searches ranking, double threshold, const char *path,
                    wg_status *status);

/* Before a search: that `path` is a tuned header or none yet, or else that policies have a tree. */
bool wg_check_header_path(const char *path, bool is_for_policies, wg_status *status);

#endif
