/* Which variant to try next. Brute force takes them in a random order. A guided search breeds most
 * of them from the leaders so far. */
#ifndef WG_PROPOSALS_H
#define WG_PROPOSALS_H

#include "tuning/search_store.h"

typedef struct wg_proposer {
    wg_stored_search *search;
    const wg_target *target;
    bool is_guided;
    uint64_t seed;
    size_t earlier; /* how many variants of the search are still to be offered again */
    uint64_t step;  /* of the sweep for the last few variants */
    uint64_t draws; /* of random numbers */
} wg_proposer;

/* One of this shard's: first the earlier ones that should go on, and then new ones, which
 * it adds to the search. NULL if none is left. */
wg_variant *wg_propose(wg_proposer *proposer);

/* Whether it is due for its next case. A guided search drops one that would not lead, or could not
 * be applied, even as the best in each case still to come. It goes on if that changes. */
bool wg_should_go_on(const wg_proposer *proposer, const wg_variant *variant);

#endif
