/* Judges a run by the runs before it. */
#ifndef WG_BASELINE_H
#define WG_BASELINE_H

#include "history/timeline.h"
#include "judge/comparison.h"

enum { WG_BASELINE_RUNS = 20 };

/* `position` is the run's own in the timeline, or the count of runs if it is not stored. The
 * comparison's criteria must be set. It points into the other two arguments. */
void wg_compare_with_history(wg_comparison *comparison, const wg_timeline *timeline,
                             const wg_results *results, size_t position);

/* A slow drift carries the baseline along, so no verdict shows it. This adds it as advice. */
void wg_note_drifts(wg_comparison *comparison, const wg_timeline *timeline);

/* Puts the run with this id in the place of the timeline's pinned one; 0 changes nothing. */
bool wg_override_baseline(wg_timeline *timeline, int64_t id, wg_status *status);

#endif
