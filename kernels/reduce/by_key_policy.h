/* The policy of the reduction by key. common/compaction.cuh explains the strategies, and policies.h
 * the notation. */
#ifndef WG_REDUCE_BY_KEY_POLICY_H
#define WG_REDUCE_BY_KEY_POLICY_H

#include "policies.h"

#define WG_FIELDS_OF_reduce_by_key(FIELD, item_bytes)                                              \
    /* The threads of a block, without the messenger. */                                           \
    FIELD(uint32_t, threads, 512, WHOLE_WAVES, TUNE(tpb, "128:512:64"))                            \
    /* The most that a tile holds, of keys and values together. */                                 \
    FIELD(uint32_t, tile_bytes, 96 << 10, ANY, TUNE(tile, "16384:98304:8192"))                     \
    /* Small inputs take smaller tiles, so that each multiprocessor has this many. */              \
    FIELD(uint32_t, min_tiles, 1, WITHIN(1, 16), FIXED)                                            \
    /* Inputs up to this size take one block. */                                                   \
    FIELD(uint32_t, block_max_bytes, 32 << 10, WITHIN(0, 1048576), FIXED)                          \
    /* One block: its most threads, without the messenger. */                                      \
    FIELD(uint32_t, small_threads, 512, WHOLE_WAVES, FIXED)                                        \
    /* Inputs up to this size are counted first. With sums, streaming is as quick. */              \
    FIELD(uint32_t, count_first_max_bytes, 0, ANY, FIXED)                                          \
    /* Streaming: how far the prefetches run ahead. */                                             \
    FIELD(uint32_t, prefetch_bytes, 0, ANY, TUNE(ahead, "0, 2^20, 2^21, 2^22"))                    \
    /* Small inputs take fewer waves, so that each has this much. */                               \
    FIELD(uint32_t, min_part_bytes, 1024, ANY, FIXED)                                              \
    /* Streaming: how much is prefetched while the blocks claim their first tiles. */              \
    FIELD(uint32_t, first_prefetch_bytes, 4 << 20, ANY, FIXED)                                     \
    /* Streaming: inputs up to this size are the first that the L2 evicts. */                      \
    FIELD(uint32_t, evict_first_max_bytes, 192 << 20, ANY, FIXED)

#define WG_RULES_OF_reduce_by_key(n) WG_RULES_OF_FIELDS(reduce_by_key, n)
WG_DECLARE_POLICY(reduce_by_key)

#define WG_TUNING_OF_reduce_by_key .benchmark = "reduce", .subalgos = "by_key"

#endif
