/* For tests of the select and of the reduce by key, whose strategies and policies are alike. */
#ifndef WG_TEST_COMPACTION_H
#define WG_TEST_COMPACTION_H

#include "runs.h"

/* Only the select takes the last. */
enum { ONE_BLOCK, COUNT_FIRST, STREAMING, IN_CLUSTER, STRATEGIES };

#define COMPACTION_PATHS                                                                           \
    "compaction/one block", "compaction/ring", "compaction/count first", "compaction/streaming"

/* The fields of a policy with random tiles. It takes that strategy if the input fits it. */
#define RANDOM_COMPACTION_FIELDS(strategy)                                                         \
    .threads = 64 * random_from(1, 3), .tile_bytes = 512U << random_below(7),                      \
    .min_tiles = random_from(1, 4), .block_max_bytes = (strategy) == ONE_BLOCK ? 1 << 20 : 0,      \
    .small_threads = 64U << random_below(5),                                                       \
    .count_first_max_bytes = (strategy) == COUNT_FIRST ? UINT32_MAX : 0,                           \
    .prefetch_bytes = 64U << random_below(12), .min_part_bytes = 8U << random_below(10),           \
    .first_prefetch_bytes = 64U << random_below(12),                                               \
    .evict_first_max_bytes = 1U << random_below(24)

static inline uint64_t count_on_device(const uint64_t *count)
{
    return bits_at(download(count, WG_UINT64, 1), 0);
}

#endif
