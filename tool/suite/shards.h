/* Splits a selection into shards of about equal cost. */
#ifndef WG_SHARDS_H
#define WG_SHARDS_H

#include "suite/selection.h"

/* Sets each case's cost and shard. `measured` maps keys to wall seconds, and may be NULL; cases
 * that it lacks are costed by their size. */
void wg_assign_shards(wg_selection *selection, uint64_t shard_count, const json_t *measured);

/* Drops the other shards' cases. The split depends on the names alone, so that machines with
 * different histories agree on it. */
bool wg_keep_shard(wg_selection *selection, uint64_t shard, uint64_t shard_count,
                   wg_status *status);

#endif
