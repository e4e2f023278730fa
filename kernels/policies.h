/* The policies that this build ships. They are plain data, so tuning recompiles no kernel. */
#ifndef WG_POLICIES_H
#define WG_POLICIES_H

#include <warpgauge/types.h>

#include "merge/policy.h"
#include "scan/by_key_policy.h"
#include "scan/policy.h"
#include "search/policy.h"
#include "sort/policy.h"
#include "sort/segmented/policy.h"
#include "topk/batched_policy.h"
#include "topk/policy.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Tuned headers hold these names and those of the fields, so neither can change. */
typedef struct wg_policies {
    wg_search_policy search;
    wg_merge_policy merge;
    wg_sort_policy sort;
    wg_segmented_sort_policy segmented_sort;
    wg_scan_policy scan;
    wg_scan_by_key_policy scan_by_key;
    wg_topk_policy topk;
    wg_batched_topk_policy batched_topk;
} wg_policies;

const wg_policies *wg_policies_for(wg_type type);

#ifdef __cplusplus
}
#endif
#endif
