/* The native scan's tiles, and when it takes which strategy. docs/kernels.md explains them. */
#ifndef WG_SCAN_POLICY_H
#define WG_SCAN_POLICY_H

#include "rules.h"

typedef struct wg_scan_policy {
    uint32_t resident_max_bytes;
    uint32_t resident_min_threads;
    uint32_t resident_max_threads;

    /* Streaming. */
    uint32_t threads;
    uint32_t tile_bytes;
} wg_scan_policy;

#define WG_RULES_OF_scan(n)                                                                        \
    WG_WHOLE_WAVES(resident_max_threads, n)                                                        \
    WG_WITHIN(resident_min_threads, n, 1, 1024)                                                    \
    WG_WHOLE_WAVES(threads, n)                                                                     \
    WG_AT_LEAST(tile_bytes, n, 1024)

#endif
