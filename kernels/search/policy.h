/* When the native search takes which strategy, and at what sizes. docs/kernels.md explains them. */
#ifndef WG_SEARCH_POLICY_H
#define WG_SEARCH_POLICY_H

#include "rules.h"

typedef struct wg_search_policy {
    /* Table: keys of 8 or 16 bits. */
    uint64_t table_min_needles;
    uint32_t table_copy_min_needles; /* of one block, to copy a 16-bit table to shared memory */
    uint32_t table_blocks_per_multiprocessor;

    /* Partition: many needles. */
    uint64_t partition_min_needles;
    uint64_t partition_max_bytes_per_needle; /* of haystack, all of which it reads */
    uint32_t slice_levels;                   /* log2 of a slice's keys, if the slices are few */
    uint32_t max_slices;                     /* beyond these, slices grow */
    uint32_t slice_keys_per_thread;
    uint32_t max_tile_needles;
    /* If not 0, these two launches may start while the one before drains. */
    uint32_t overlaps_slices;
    uint32_t overlaps_restoring;

    /* Teams: few needles. */
    uint32_t team_threads_per_multiprocessor;
    uint32_t team_min_lanes;

    /* Sampled: the rest. */
    uint32_t min_threads;
    uint32_t max_threads;
    uint32_t blocks_per_multiprocessor;
    uint32_t samples_per_needle; /* of one block */
    uint32_t max_own_samples;
    uint64_t shared_tree_min_needles;
    uint32_t shared_tree_bytes;
    uint32_t guesses; /* interpolations, before it falls back to bisecting */
    uint64_t index_min_needles;
    uint64_t index_needles_per_entry;
    uint64_t index_max_bytes;
    uint64_t index_min_stride;

    /* Teams and sampled: a haystack this small is fetched into L2 whole. */
    uint64_t prefetch_max_bytes;
    uint64_t prefetch_bytes_per_needle;
} wg_search_policy;

#define WG_RULES_OF_search(n)                                                                      \
    WG_AT_LEAST(table_blocks_per_multiprocessor, n, 1)                                             \
    WG_WITHIN(slice_levels, n, 1, 16)                                                              \
    WG_AT_LEAST(max_slices, n, 1)                                                                  \
    WG_POWER_OF_TWO(slice_keys_per_thread, n, 1, 1024)                                             \
    WG_WITHIN(max_tile_needles, n, 128, 32768)                                                     \
    WG_AT_LEAST(team_threads_per_multiprocessor, n, 1)                                             \
    WG_WHOLE_WAVES(min_threads, n)                                                                 \
    WG_WHOLE_WAVES(max_threads, n)                                                                 \
    WG_AT_LEAST(blocks_per_multiprocessor, n, 1)                                                   \
    WG_AT_LEAST(samples_per_needle, n, 1)                                                          \
    WG_AT_LEAST(max_own_samples, n, 1)                                                             \
    WG_AT_LEAST(shared_tree_bytes, n, 8)                                                           \
    WG_AT_LEAST(index_needles_per_entry, n, 1)                                                     \
    WG_AT_LEAST(index_max_bytes, n, 8)                                                             \
    WG_AT_LEAST(index_min_stride, n, 1)

#endif
