/* The scan by key's policy. scan_by_key.cu explains the algorithm, and policies.h the notation. */
#ifndef WG_SCAN_BY_KEY_POLICY_H
#define WG_SCAN_BY_KEY_POLICY_H

#include "policies.h"

#define WG_FIELDS_OF_scan_by_key(FIELD, item_bytes)                                                \
    /* Streaming: the threads of a block. */                                                       \
    FIELD(uint32_t, threads, 512, WHOLE_WAVES, TUNE(tpb, "128:1024:128"))                          \
    /* Streaming: the size of a tile's keys and values together. */                                \
    FIELD(uint32_t, tile_bytes, 72 << 10, ANY, TUNE(tile, "16384:114688:8192"))                    \
    /* Resident: the threads of a block. */                                                        \
    FIELD(uint32_t, resident_threads, 256, WHOLE_WAVES, TUNE(rtpb, "128:1024:128"))                \
    /* Keys and values up to this size take the resident scan, if they fit shared memory. */       \
    FIELD(uint32_t, resident_max_bytes, 24 << 20, ANY, FIXED)                                      \
    /* Streaming: each block prefetches the tile this far ahead into L2. */                        \
    FIELD(uint32_t, prefetch_bytes, 4 << 20, ANY, FIXED)

#define WG_RULES_OF_scan_by_key(n) WG_RULES_OF_FIELDS(scan_by_key, n)
WG_DECLARE_POLICY(scan_by_key)

#define WG_TUNING_OF_scan_by_key                                                                   \
    .benchmark = "scan", .subalgos = "by_key", .axes = "segments: ['uniform:1:64', 'fixed:1024']", \
    .guards = "segments: ['fixed:32', 'power_law_mean:1024']"

#endif
