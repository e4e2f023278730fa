/* Joins the journals of some rounds into one result file. */
#ifndef WG_GATHER_H
#define WG_GATHER_H

#include "running/round.h"

/* A new reference, or NULL if no benchmark started or if the shards' devices differ. Rows of the
 * first round that nobody measured are marked as lost. */
json_t *wg_gather(const wg_round *rounds, size_t count, uint32_t side, wg_status *status);

/* Sets an error that names each shard with rows left, and why. False if there is one. */
bool wg_check_shards(const wg_round *round, wg_status *status);

#endif
