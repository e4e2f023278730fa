/* The native scan's tiles, and when it takes which strategy. docs/kernels.md explains them. */
#ifndef WG_SCAN_POLICY_H
#define WG_SCAN_POLICY_H

#include <stdint.h>

typedef struct wg_scan_policy {
    uint32_t resident_max_bytes;
    uint32_t resident_min_threads;
    uint32_t resident_max_threads;

    /* Streaming: [1] is for items of 64 bits, [0] for the others. A thread has at least 16 bytes.
     */
    uint32_t threads[2];
    uint32_t tile_bytes[2];
} wg_scan_policy;

#endif
