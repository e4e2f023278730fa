/* Top-k's policy. topk.cu explains the algorithm, and policies.h the notation. */
#ifndef WG_TOPK_POLICY_H
#define WG_TOPK_POLICY_H

#include "policies.h"

#define WG_FIELDS_OF_topk(FIELD, item_bytes)                                                       \
    /* From this many keys on, the filter runs before the radix select. */                         \
    FIELD(uint64_t, filter_min_count,                                                              \
          (item_bytes) == 1   ? 1 << 25                                                            \
          : (item_bytes) == 2 ? 3 << 22                                                            \
          : (item_bytes) == 4 ? 1 << 22                                                            \
          : (item_bytes) == 8 ? 1 << 21                                                            \
                              : 1 << 20,                                                           \
          ANY, TUNE(filter, "2^20, 2^22, 2^24"))                                                   \
    /* How many candidates scratch holds. If more are likely, the filter does not run. */          \
    FIELD(uint32_t, max_candidates, 900000, ANY, FIXED)                                            \
    /* Filter: one key in this many is sampled. */                                                 \
    FIELD(uint32_t, keys_per_sample, 4096, AT_LEAST(1), TUNE(kps, "2^11, 2^12, 2^13, 2^14"))       \
    /* Filter: small inputs are sampled more densely, to give each group this many samples. */     \
    FIELD(uint32_t, min_group_samples, 128, ANY, TUNE(samples, "32, 64, 128, 256"))                \
    /* Filter: how many standard deviations the threshold lies below the likely k-th key. */       \
    FIELD(uint32_t, safety, 4, ANY, FIXED)                                                         \
    /* Filter: the threads of a block. */                                                          \
    FIELD(uint32_t, filter_threads, 512, WHOLE_WAVES, TUNE(ftpb, "256:1024:256"))                  \
    /* Filter: the number of blocks. */                                                            \
    FIELD(uint32_t, filter_blocks_per_multiprocessor, 2, AT_LEAST(1), TUNE(fbpm, "1:4:1"))         \
    /* Filter: how many candidates a block collects in shared memory. */                           \
    FIELD(uint32_t, staged_candidates, 2048, WITHIN(1, 4096), TUNE(staged, "1024, 2048, 4096"))    \
    /* Radix select: the threads of a block. */                                                    \
    FIELD(uint32_t, select_threads, 512, POWER_OF_TWO(64, 1024), TUNE(stpb, "256, 512, 1024"))     \
    /* Radix select: the most bytes of keys that a block holds in shared memory. */                \
    FIELD(uint32_t, max_chunk_bytes, 192 << 10, AT_LEAST(256), FIXED)                              \
    /* Radix select: the fewest keys of a block, when several share the work. */                   \
    FIELD(uint32_t, min_block_keys, 1024, AT_LEAST(1), TUNE(bkeys, "2^9, 2^10, 2^11, 2^12, 2^13")) \
    /* Radix select: up to this many keys, one block does it all, without grid barriers. */        \
    FIELD(uint32_t, one_block_max_keys, 8192, ANY, FIXED)                                          \
    /* Scratch holds one candidate for this many keys, if that is more than max_candidates. */     \
    FIELD(uint32_t, keys_per_candidate, (item_bytes) < 4 ? 32 : 16, AT_LEAST(1), FIXED)

#define WG_RULES_OF_topk(n) WG_RULES_OF_FIELDS(topk, n)
WG_DECLARE_POLICY(topk)

#define WG_TUNING_OF_topk                                                                          \
    .benchmark = "topk", .subalgos = "keys, pairs",                                                \
    .guards = "k: [1, 2048], entropy: [1.000, 0.201]"

#endif
