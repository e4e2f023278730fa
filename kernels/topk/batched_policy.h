/* Batched top-k's policy. batched_topk.cu explains the algorithm, and policies.h the notation. */
#ifndef WG_TOPK_BATCHED_POLICY_H
#define WG_TOPK_BATCHED_POLICY_H

#include "policies.h"

#define WG_FIELDS_OF_batched_topk(FIELD, item_bytes)                                               \
    /* The threads of a block in passes. Other blocks have at most these, unless k needs more. */  \
    FIELD(uint32_t, threads, 512, POWER_OF_TWO(64, 1024), TUNE(tpb, "256, 512, 1024"))             \
    /* The most threads if there are no more rows than multiprocessors. */                         \
    FIELD(uint32_t, few_block_threads, 1024, POWER_OF_TWO(64, 1024), TUNE(few, "256, 512, 1024"))  \
    /* The most keys in a block's list, which serves a k of half that. Capped at 8,192. */         \
    FIELD(uint32_t, candidates, 8192, AT_LEAST(128), FIXED)                                        \
    /* The blocks that share rows in passes, or that look for rows far longer than the mean. */    \
    FIELD(uint32_t, blocks_per_multiprocessor, 2, AT_LEAST(1), TUNE(bpm, "1:4:1"))                 \
    /* Passes: the smallest part of an average row that gets a block, in keys. */                  \
    FIELD(uint32_t, min_part_keys, 4096, AT_LEAST(1), FIXED)                                       \
    /* All rows get maxima only if the average one has this many packs for each result. */         \
    FIELD(uint32_t, min_part_multiple, 8, ANY, TUNE(mult, "4, 8, 12"))                             \
    /* Passes run only if the average row has more keys than this. */                              \
    FIELD(uint32_t, max_unshared_keys, 16384, ANY, FIXED)                                          \
    /* Teams run if the average row has at most this many keys. */                                 \
    FIELD(uint32_t, max_team_keys, 512, WITHIN(0, 1024), FIXED)                                    \
    /* Rows get maxima from this length on. */                                                     \
    FIELD(uint32_t, min_grouped_keys, (item_bytes) < 4 ? 1 << 16 : 1 << 15, ANY,                   \
          TUNE(grouped, "2^14, 2^15, 2^16"))                                                       \
    /* A group has about the square root of this * length / k keys. */                             \
    FIELD(uint32_t, group_scale, 3, WITHIN(1, 64), TUNE(scale, "1, 3, 6"))                         \
    /* A block has a thread for this many packs that it reads. */                                  \
    FIELD(uint32_t, packs_per_thread, 8, AT_LEAST(1), TUNE(ppt, "4, 8, 16"))                       \
    /* The same, if there are no more rows than multiprocessors. */                                \
    FIELD(uint32_t, few_packs_per_thread, 4, AT_LEAST(1), TUNE(fppt, "2, 4, 8"))                   \
    /* As min_grouped_keys, if there are more than four rows for each multiprocessor. */           \
    FIELD(uint32_t, many_min_grouped_keys, 8192, ANY, FIXED)                                       \
    /* From this k on, passes replace the maxima if the keys have at most the bytes below. */      \
    FIELD(uint32_t, min_pass_k, 1536, ANY, FIXED)                                                  \
    FIELD(uint32_t, max_pass_bytes,                                                                \
          (item_bytes) == 2  ? 2 << 20                                                             \
          : (item_bytes) < 8 ? 1 << 20                                                             \
                             : 0,                                                                  \
          ANY, FIXED)                                                                              \
    /* A block keeps a row of up to this many keys in its registers. */                            \
    FIELD(uint32_t, max_register_keys, 2048, ANY, FIXED)                                           \
    /* Unless k is large, only up to this many keys for each multiprocessor get the threads for    \
     * that. */                                                                                    \
    FIELD(uint32_t, max_register_share, 4096, ANY, FIXED)                                          \
    /* Unless rows are many, such blocks replace teams from this k on. */                          \
    FIELD(uint32_t, min_register_k, 9, ANY, FIXED)                                                 \
    /* Blocks list no keys if k is at least this share of the average row. */                      \
    FIELD(uint32_t, min_unlisted_percent, 20, ANY, FIXED)                                          \
    /* They then have a thread for this many keys, or three times as many if rows are many. */     \
    FIELD(uint32_t, unlisted_thread_keys, 8, AT_LEAST(1), FIXED)

#define WG_RULES_OF_batched_topk(n) WG_RULES_OF_FIELDS(batched_topk, n)
WG_DECLARE_POLICY(batched_topk)

#define WG_TUNING_OF_batched_topk                                                                  \
    .benchmark = "topk", .subalgos = "batched",                                                    \
    .guards = "rows: [3, 100], row_length: [5000, 100001], k: [7, 1000]"

#endif
