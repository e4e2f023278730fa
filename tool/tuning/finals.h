/* Measures a search's best variants again, each time in a new process and on a fresh seed, and
 * confirms one if its gain is beyond noise and it passes the guards. */
#ifndef WG_FINALS_H
#define WG_FINALS_H

#include "tuning/ledger.h"
#include "tuning/trials.h"

typedef struct wg_finals {
    wg_ledger *ledger;
    const wg_compiler *compiler;
    const wg_referee *referee; /* the search's, whose limits hold here too */
    const wg_target *guards;
    const char *device;
    uint64_t seed; /* the search's */
    double threshold;
} wg_finals;

/* Whether any variant waits for them. */
bool wg_has_finalists(const wg_finals *finals);

/* About how long they take, given the time of one variant on all cases. */
double wg_seconds_for_finals(const wg_finals *finals, double seconds_per_variant);

void wg_hold_finals(const wg_finals *finals);

#endif
