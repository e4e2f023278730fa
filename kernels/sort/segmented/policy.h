/* The native segmented sort's sizes. docs/kernels.md explains them. */
#ifndef WG_SORT_SEGMENTED_POLICY_H
#define WG_SORT_SEGMENTED_POLICY_H

#include <stdint.h>

typedef struct wg_segmented_sort_policy {
    uint32_t threads; /* a power of two; a piece has 8 keys for each */
    uint32_t merge_blocks_per_multiprocessor;

    /* Within all three, a block takes a whole segment. */
    uint32_t few_max_segments;
    uint32_t few_max_keys;
    uint32_t few_max_mean_keys;
} wg_segmented_sort_policy;

#endif
