/* The native batched top-k's sizes. docs/kernels.md explains them. */
#ifndef WG_TOPK_BATCHED_POLICY_H
#define WG_TOPK_BATCHED_POLICY_H

#include <stdint.h>

typedef struct wg_batched_topk_policy {
    uint32_t threads;           /* a power of two */
    uint32_t few_block_threads; /* likewise, for no more blocks than multiprocessors */
    uint32_t candidates;        /* that a block has room for; at least 128 */
    uint32_t blocks_per_multiprocessor;
    uint32_t min_part_keys;
    uint32_t min_part_multiple; /* of k */
} wg_batched_topk_policy;

#endif
