/* The native merge's tiles, and how it finds their ends. docs/kernels.md explains them. */
#ifndef WG_MERGE_POLICY_H
#define WG_MERGE_POLICY_H

#include <stdint.h>

typedef struct wg_merge_policy {
    /* The first four are powers of two. */
    uint32_t min_threads; /* at least two waves */
    uint32_t thread_bytes;
    uint32_t max_tile_items;
    uint32_t max_tile_bytes;
    uint32_t tiles_per_multiprocessor; /* smaller inputs take smaller tiles, to keep this many */
    uint32_t one_launch_max_tiles;     /* up to here, each tile finds its own ends */
    uint32_t split_threads;            /* beyond, a launch of about this many threads finds all */
} wg_merge_policy;

#endif
