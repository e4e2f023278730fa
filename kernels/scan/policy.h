/* The scan's policy. scan.cu explains the algorithm, and policies.h the notation. */
#ifndef WG_SCAN_POLICY_H
#define WG_SCAN_POLICY_H

#include "policies.h"

#define WG_FIELDS_OF_scan(FIELD, item_bytes)                                                       \
    /* Inputs up to this size take the resident scan, if the device can run it. */                 \
    FIELD(uint32_t, resident_max_bytes, UINT32_MAX, ANY,                                           \
          TUNE_FOR(res, "0, 2^20, 2^22, 2^24, 25165824, 4294967295", "1, 2, 4, 8"))                \
    /* Resident: small inputs take fewer blocks, so that each has this many threads. */            \
    FIELD(uint32_t, resident_min_threads, 128, WITHIN(1, 1024),                                    \
          TUNE_FOR(rmin, "64, 128, 256, 512", "1, 2, 4, 8"))                                       \
    /* Resident: the most threads of a block. */                                                   \
    FIELD(uint32_t, resident_max_threads, 448, WHOLE_WAVES,                                        \
          TUNE_FOR(rmax, "256:1024:256", "1, 2, 4, 8"))                                            \
    /* Streaming: the threads of a block. */                                                       \
    FIELD(uint32_t, threads, 256, WHOLE_WAVES, TUNE(tpb, "128:1024:64"))                           \
    /* Streaming: the size of a tile. */                                                           \
    FIELD(uint32_t, tile_bytes, ((item_bytes) >= 8 ? 52 : 36) << 10, AT_LEAST(1024),               \
          TUNE(tile, "8192:114688:4096"))                                                          \
    /* Of the resident scan's inputs, those up to this size take a cluster, if they fit one. */    \
    FIELD(uint32_t, cluster_max_bytes, 512 << 10, ANY, FIXED)                                      \
    /* Cluster: the most threads of a block. */                                                    \
    FIELD(uint32_t, cluster_max_threads, 512, WHOLE_WAVES, FIXED)                                  \
    /* Cluster: small inputs take fewer blocks, so that each has this much. */                     \
    FIELD(uint32_t, cluster_min_bytes, 4 << 10, ANY, FIXED)                                        \
    /* Resident: the most that a block takes in one round. */                                      \
    FIELD(uint32_t, round_bytes, 32 << 10, ANY, FIXED)                                             \
    /* Resident: a block prefetches its tiles into L2 this many rounds before it loads them. */    \
    FIELD(uint32_t, prefetch_rounds, 1, WITHIN(0, 8), FIXED)                                       \
    /* Resident: the rounds that a tile's total gets to reach the other blocks, beyond its own. */ \
    FIELD(uint32_t, spare_rounds, 1, WITHIN(0, 4), FIXED)                                          \
    /* Resident: with fewer rounds than this, nothing is prefetched. */                            \
    FIELD(uint32_t, prefetch_min_rounds, 12, ANY, FIXED)                                           \
    /* Streaming: small inputs take smaller tiles, down to this size, to fill the device. */       \
    FIELD(uint32_t, min_tile_bytes, 12 << 10, ANY, FIXED)                                          \
    /* Streaming: blocks may have this many threads if a multiprocessor gets at most two. */       \
    FIELD(uint32_t, few_tiles_threads, 512, WHOLE_WAVES, FIXED)

#define WG_RULES_OF_scan(n) WG_RULES_OF_FIELDS(scan, n)
WG_DECLARE_POLICY(scan)

#define WG_TUNING_OF_scan                                                                          \
    .benchmark = "scan", .subalgos = "exclusive_sum, inclusive_sum, exclusive_max, inclusive_max", \
    FIRST_LABELS("tpb", "tile")

#endif
