/* Measures two builds in turns on one GPU, so that whatever drifts reaches both alike. */
#ifndef WG_DUEL_H
#define WG_DUEL_H

#include "base/settings.h"
#include "judge/comparison.h"

/* The operands are the builds' folders. Free the results even after a failure. */
bool wg_measure_builds(wg_pool *pool, const wg_settings *settings, wg_results results[2],
                       wg_criteria *criteria, wg_status *status);

#endif
