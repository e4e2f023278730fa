/* The native batched top-k's sizes. docs/kernels.md explains them. */
#ifndef WG_TOPK_BATCHED_POLICY_H
#define WG_TOPK_BATCHED_POLICY_H

#include "rules.h"

typedef struct wg_batched_topk_policy {
    uint32_t threads;
    uint32_t few_block_threads; /* for no more blocks than multiprocessors */
    uint32_t candidates;        /* that a block has room for */
    uint32_t blocks_per_multiprocessor;
    uint32_t min_part_keys;
    uint32_t min_part_multiple; /* of k */
} wg_batched_topk_policy;

#define WG_RULES_OF_batched_topk(n)                                                                \
    WG_POWER_OF_TWO(threads, n, 64, 1024)                                                          \
    WG_POWER_OF_TWO(few_block_threads, n, 64, 1024)                                                \
    WG_AT_LEAST(candidates, n, 128)                                                                \
    WG_AT_LEAST(blocks_per_multiprocessor, n, 1)                                                   \
    WG_AT_LEAST(min_part_keys, n, 1)

#endif
