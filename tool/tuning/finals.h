/* The best score of a search may be luck. The finals measure the best variants again, in rounds
 * that each have new processes and a fresh seed. They confirm one if its gain is beyond noise, and
 * it does well on the held-out cases. */
#ifndef WG_FINALS_H
#define WG_FINALS_H

#include "tuning/search_store.h"
#include "tuning/trials.h"

typedef struct wg_finals {
    wg_stored_search *search;
    const wg_trials *trials; /* the search's, which have ended; their settings hold here too */
    const wg_target *held_out;
    double threshold;
} wg_finals;

/* For up to three variants. Returns whether all of them are out, so that others may have a turn. */
bool wg_run_finals(const wg_finals *finals);

#endif
