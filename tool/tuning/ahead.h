/* Compiling for a later search, on a machine that needs no GPU. */
#ifndef WG_AHEAD_H
#define WG_AHEAD_H

#include "tuning/targets.h"

/* In the order of the walk, as far as the budget goes, and an equal share of it for each target. */
bool wg_compile_ahead(const wg_targets *targets, const wg_settings *settings, wg_status *status);

#endif
