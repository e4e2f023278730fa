/* The native scan's tiles, and when it takes which strategy. docs/kernels.md explains them. */
#ifndef WG_SCAN_POLICY_H
#define WG_SCAN_POLICY_H

#include <stdint.h>

typedef struct wg_scan_policy {
    uint32_t threads;
    uint32_t max_rows;                 /* packs of 16 bytes for each thread */
    uint32_t tiles_per_multiprocessor; /* smaller inputs take fewer rows, to keep this many */
    uint64_t reread_max_bytes;
    uint64_t two_pass_max_bytes;
} wg_scan_policy;

#endif
