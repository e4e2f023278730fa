/* The rounds of one run, in a workspace from which they can be resumed. */
#ifndef WG_CAMPAIGN_H
#define WG_CAMPAIGN_H

#include "running/round.h"
#include "running/workspace.h"

typedef struct wg_campaign {
    const wg_settings *settings;
    wg_workspace workspace;
    wg_round *rounds;
    size_t round_count;
    wg_pool *pool;
} wg_campaign;

/* Works the first round. End the campaign even after a failure. */
bool wg_start_campaign(wg_pool *pool, wg_campaign *campaign, const wg_settings *settings,
                       const char *identity, json_t *tasks, wg_status *status);

/* Whether the attempt that is being resumed had ordered a further round. */
bool wg_has_next_round(const wg_campaign *campaign);

/* Works that round, or else a new one with these tasks. */
bool wg_add_round(wg_campaign *campaign, json_t *tasks, wg_status *status);

/* Keeps the workspace if the run is unfinished and there is something to resume or to read. */
void wg_end_campaign(const wg_campaign *campaign, bool is_finished);

/* What a resumed run must share with its first attempt: the programs, their options and rows. */
const char *wg_identity_of(wg_pool *pool, const wg_selection *selection);

#endif
