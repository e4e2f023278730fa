/* The native segmented sort's sizes. docs/kernels.md explains them. */
#ifndef WG_SORT_SEGMENTED_POLICY_H
#define WG_SORT_SEGMENTED_POLICY_H

#include "rules.h"

typedef struct wg_segmented_sort_policy {
    uint32_t threads; /* a piece has 8 keys for each */
    uint32_t merge_blocks_per_multiprocessor;

    /* Within all three, a block takes a whole segment. */
    uint32_t few_max_segments;
    uint32_t few_max_keys;
    uint32_t few_max_mean_keys;
} wg_segmented_sort_policy;

#define WG_RULES_OF_segmented_sort(n)                                                              \
    WG_POWER_OF_TWO(threads, n, 64, 1024)                                                          \
    WG_AT_LEAST(merge_blocks_per_multiprocessor, n, 1)

#endif
