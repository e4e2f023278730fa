/* Which variants to try next: those on the walk, and for a guided search some like the best. */
#ifndef WG_PROPOSALS_H
#define WG_PROPOSALS_H

#include "tuning/ledger.h"

typedef struct wg_proposer {
    const wg_ledger *ledger;
    const wg_record *records; /* by case */
    uint64_t seed;
    bool retries_dropped;
    uint64_t step; /* of the walk */
    uint64_t proposed;
    size_t turn; /* of the parameters */
} wg_proposer;

/* Sets the numbers of up to `most` variants that are new and this shard's. Returns how many. */
size_t wg_propose(wg_proposer *proposer, const wg_leader *leaders, size_t leader_count,
                  wg_variant *variants, size_t most);

#endif
