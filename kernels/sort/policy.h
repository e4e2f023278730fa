/* The native sort's sizes, and when it takes which strategy. docs/kernels.md explains them. */
#ifndef WG_SORT_POLICY_H
#define WG_SORT_POLICY_H

#include "rules.h"

typedef struct wg_sort_policy {
    /* The counting sort. */
    uint32_t count_threads;
    uint32_t min_count_block_keys;
    uint32_t max_slice_values;
    uint32_t fill_threads;
    uint32_t fill_blocks_per_multiprocessor;
    uint32_t min_fill_keys;
    uint32_t max_fill_bytes;

    /* The radix sort. */
    uint32_t radix_threads;
    uint32_t max_radix_blocks;
    uint32_t min_radix_tile_keys;
    uint32_t max_radix_tile_bytes;

    /* The sample sort. */
    uint32_t max_buckets; /* of one split */
    uint32_t samples_per_bucket;
    uint32_t max_sampler_blocks;
    uint32_t min_bucket_keys;
    uint32_t bucket_room;         /* the most keys that a block sorts at once */
    uint32_t bucket_fill_percent; /* on average */
    uint32_t min_tile_keys;
    uint32_t max_tile_keys;
    uint32_t min_threads;
    uint32_t spread_threads; /* while the blocks are too few to fill the device */
    uint32_t max_bin_keys;
    uint32_t min_merge_strip;
} wg_sort_policy;

#define WG_RULES_OF_sort(n)                                                                        \
    WG_POWER_OF_TWO(count_threads, n, 256, 1024)                                                   \
    WG_AT_LEAST(min_count_block_keys, n, 128)                                                      \
    WG_POWER_OF_TWO(max_slice_values, n, 8192, 32768)                                              \
    WG_POWER_OF_TWO(fill_threads, n, 256, 1024)                                                    \
    WG_AT_LEAST(fill_blocks_per_multiprocessor, n, 1)                                              \
    WG_AT_LEAST(min_fill_keys, n, 64)                                                              \
    WG_AT_LEAST(max_fill_bytes, n, 4096)                                                           \
    WG_POWER_OF_TWO(radix_threads, n, 256, 1024)                                                   \
    WG_AT_LEAST(max_radix_blocks, n, 1)                                                            \
    WG_AT_LEAST(min_radix_tile_keys, n, 128)                                                       \
    WG_AT_LEAST(max_radix_tile_bytes, n, 18432)                                                    \
    WG_WITHIN(max_buckets, n, 8, 512)                                                              \
    WG_AT_LEAST(samples_per_bucket, n, 4)                                                          \
    WG_AT_LEAST(max_sampler_blocks, n, 1)                                                          \
    WG_AT_LEAST(min_bucket_keys, n, 50)                                                            \
    WG_AT_LEAST(bucket_room, n, 200)                                                               \
    WG_WITHIN(bucket_fill_percent, n, 10, 75)                                                      \
    WG_AT_LEAST(min_tile_keys, n, 128)                                                             \
    WG_AT_LEAST(max_tile_keys, n, 100)                                                             \
    WG_POWER_OF_TWO(min_threads, n, 64, 1024)                                                      \
    WG_POWER_OF_TWO(spread_threads, n, 64, 1024)

#endif
