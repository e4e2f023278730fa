/* The native merge's tiles, and how it finds their ends. docs/kernels.md explains them. */
#ifndef WG_MERGE_POLICY_H
#define WG_MERGE_POLICY_H

#include "rules.h"

typedef struct wg_merge_policy {
    uint32_t min_threads;
    uint32_t thread_bytes;
    uint32_t max_tile_items;
    uint32_t max_tile_bytes;
    uint32_t tiles_per_multiprocessor; /* smaller inputs take smaller tiles, to keep this many */
    uint32_t one_launch_max_tiles;     /* up to here, each tile finds its own ends */
    uint32_t split_threads;            /* beyond, a launch of about this many threads finds all */
} wg_merge_policy;

#define WG_RULES_OF_merge(n)                                                                       \
    WG_POWER_OF_TWO(min_threads, n, 128, 1024)                                                     \
    WG_POWER_OF_TWO(thread_bytes, n, 16, 1024)                                                     \
    WG_POWER_OF_TWO(max_tile_items, n, 512, 32768)                                                 \
    WG_POWER_OF_TWO(max_tile_bytes, n, 1024, 131072)                                               \
    WG_AT_LEAST(tiles_per_multiprocessor, n, 1)

#endif
