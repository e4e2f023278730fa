/* The segmented sort's policy. sort/segmented_sort.cu explains the algorithm, and policies.h the
 * notation. */
#ifndef WG_SORT_SEGMENTED_POLICY_H
#define WG_SORT_SEGMENTED_POLICY_H

#include "policies.h"

#define WG_FIELDS_OF_segmented_sort(FIELD, item_bytes)                                             \
    /* The threads of a block. Its tile has 16 keys for each. */                                   \
    FIELD(uint32_t, threads, 1024, POWER_OF_TWO(64, 1024), TUNE(tpb, "256, 512, 1024"))            \
    /* The blocks of each launch, on a device that has no cooperative launch. */                   \
    FIELD(uint32_t, merge_blocks_per_multiprocessor, 2, AT_LEAST(1), FIXED)                        \
    /* Up to this many segments, each block reads all offsets instead of searching them. */        \
    FIELD(uint32_t, few_max_segments, 4096, ANY, TUNE(few, "0, 1024, 4096"))                       \
    /* Smaller blocks, which start sooner, take very few segments or up to this many keys, */      \
    FIELD(uint32_t, few_max_keys, 1 << 19, ANY, FIXED)                                             \
    /* if the average segment has at most this many. */                                            \
    FIELD(uint32_t, few_max_mean_keys, 4608, ANY, FIXED)                                           \
    /* A longer segment of 16-bit keys is counted, if shared memory has room for its table. */     \
    FIELD(uint32_t, max_merged_keys, 2048, ANY, FIXED)                                             \
    /* A window of pairs is radix sorted if its average segment has at least this many keys. */    \
    FIELD(uint32_t, min_radix_mean_keys, (item_bytes) == 1 ? 2048 : 8192, ANY, FIXED)              \
    /* Long segments of 32-bit keys with values are merged, up to this average length. */          \
    FIELD(uint32_t, max_merged_mean_keys, 1 << 19, ANY, FIXED)                                     \
    /* Segments are merged by ranks, up to this many keys for each multiprocessor, */              \
    FIELD(uint32_t, max_ranked_keys, (item_bytes) == 16 ? 1100 : 640, WITHIN(0, 16384), FIXED)     \
    /* and up to this many segments. */                                                            \
    FIELD(uint32_t, max_ranked_segments, 256, WITHIN(0, 4096), FIXED)                              \
    /* Keys alone have quicker rivals, and are merged so only up to this many segments, */         \
    FIELD(uint32_t, max_ranked_key_segments,                                                       \
          (item_bytes) == 1   ? 0                                                                  \
          : (item_bytes) == 2 ? 24                                                                 \
                              : 48,                                                                \
          ANY, FIXED)                                                                              \
    /* whose average has at least this many keys. */                                               \
    FIELD(uint32_t, min_ranked_mean_keys, (item_bytes) == 2 ? 1024 : 512, ANY, FIXED)              \
    /* Segments of 128-bit keys are guessed to be all short, up to this average length. */         \
    FIELD(uint32_t, max_short_mean_keys, 32, ANY, FIXED)

#define WG_RULES_OF_segmented_sort(n) WG_RULES_OF_FIELDS(segmented_sort, n)
WG_DECLARE_POLICY(segmented_sort)

#define WG_TUNING_OF_segmented_sort                                                                \
    .benchmark = "sort", .subalgos = "segmented",                                                  \
    .axes = "segments: ['uniform:1:64', 'fixed:1024', 'power_law_mean:1024']",                     \
    .guards = "segments: ['fixed:32', 'uniform:1:2048', 'power_law_mean:32']"

#endif
