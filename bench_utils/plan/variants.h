/* With --variants, `warpgauge tune` decides what is measured next. Each line of stdin is a row's
 * name, and for each field of its policy that is varied, a tab and `POLICY_BYTES OFFSET BYTES
 * NAME=VALUE`. BYTES ends in f for a float, or d for a double. A field without =VALUE keeps its
 * own. The row's label then lists them all. */
#ifndef WG_VARIANTS_H
#define WG_VARIANTS_H

#include "plan.h"

/* NULL at the end of stdin, or after an error. The case is valid until the next call. */
const wg_planned_case *wg_read_variant(wg_pool *pool, const wg_plan *plan, wg_status *status);

#endif
