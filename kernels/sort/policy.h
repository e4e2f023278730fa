/* The native sort's sizes, and when it takes which strategy. docs/kernels.md explains them.
 * Numbers of threads are powers of two. */
#ifndef WG_SORT_POLICY_H
#define WG_SORT_POLICY_H

#include <stdint.h>

typedef struct wg_sort_policy {
    /* The counting sort. Blocks have at least 256 threads. */
    uint32_t count_threads;
    uint32_t min_count_block_keys;
    uint32_t max_slice_values;
    uint32_t fill_threads;
    uint32_t fill_blocks_per_multiprocessor;
    uint32_t min_fill_keys;
    uint32_t max_fill_bytes;

    /* The radix sort. Blocks have at least 256 threads. */
    uint32_t radix_threads;
    uint32_t max_radix_blocks;
    uint32_t min_radix_tile_keys;
    uint32_t max_radix_tile_bytes;

    /* The sample sort. */
    uint32_t max_buckets; /* of one split; at most 512 */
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

#endif
