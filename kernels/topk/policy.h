/* The native top-k's sizes, and when it filters first. docs/kernels.md explains them. */
#ifndef WG_TOPK_POLICY_H
#define WG_TOPK_POLICY_H

#include "rules.h"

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

#define WG_RULES_OF_topk(n)                                                                        \
    WG_AT_LEAST(keys_per_sample, n, 1)                                                             \
    WG_WHOLE_WAVES(filter_threads, n)                                                              \
    WG_AT_LEAST(filter_blocks_per_multiprocessor, n, 1)                                            \
    WG_WITHIN(staged_candidates, n, 1, 4096)                                                       \
    WG_POWER_OF_TWO(select_threads, n, 64, 1024)                                                   \
    WG_AT_LEAST(max_chunk_bytes, n, 256)                                                           \
    WG_AT_LEAST(min_block_keys, n, 1)

#endif
