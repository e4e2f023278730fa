/* Measures a selection and judges it by the history. Suspects are measured again first. */
#ifndef WG_GATE_H
#define WG_GATE_H

#include "history/baseline.h"
#include "running/campaign.h"

typedef struct wg_gate {
    const wg_settings *settings;
    const wg_suite *suite;
    wg_selection *selection;
    wg_database *db; /* or NULL */
    wg_campaign campaign;
    wg_timeline timeline;
    wg_results results; /* with its regressions marked */
    wg_comparison comparison;
} wg_gate;

/* Set the first four fields. Shards of the first round that were lost are no failure here. */
bool wg_run_gate(wg_pool *pool, wg_gate *gate, wg_status *status);

void wg_free_gate(wg_gate *gate);

#endif
