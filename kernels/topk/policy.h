/* The native top-k's sizes, and when it filters first. docs/kernels.md explains them. */
#ifndef WG_TOPK_POLICY_H
#define WG_TOPK_POLICY_H

#include <stdint.h>

typedef struct wg_topk_policy {
    /* The filter. */
    uint64_t filter_min_count;
    uint32_t max_candidates;
    uint32_t keys_per_sample;
    uint32_t min_group_samples;
    uint32_t safety; /* standard deviations between the bar and the k-th key */
    uint32_t filter_threads;
    uint32_t filter_blocks_per_multiprocessor;
    uint32_t staged_candidates; /* of one block */

    /* The radix select. */
    uint32_t select_threads;
    uint32_t max_chunk_bytes;
    uint32_t min_block_keys;
    uint32_t one_block_max_keys;
} wg_topk_policy;

#endif
