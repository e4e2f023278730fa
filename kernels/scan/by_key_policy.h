/* The native scan by key's tiles. docs/kernels.md explains them. */
#ifndef WG_SCAN_BY_KEY_POLICY_H
#define WG_SCAN_BY_KEY_POLICY_H

#include "rules.h"

typedef struct wg_scan_by_key_policy {
    uint32_t threads;
    uint32_t tile_bytes; /* of keys and values */
    uint32_t resident_threads;
    uint32_t resident_max_bytes;
} wg_scan_by_key_policy;

#define WG_RULES_OF_scan_by_key(n)                                                                 \
    WG_WHOLE_WAVES(threads, n)                                                                     \
    WG_WHOLE_WAVES(resident_threads, n)

#endif
