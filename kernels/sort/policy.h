/* The sort's policy. sort.cu explains the algorithm, and policies.h the notation. */
#ifndef WG_SORT_POLICY_H
#define WG_SORT_POLICY_H

#include "policies.h"

#define WG_FIELDS_OF_sort(FIELD, item_bytes)                                                       \
    /* Counting sort: the threads of a block that counts keys. */                                  \
    FIELD(uint32_t, count_threads, 1024, POWER_OF_TWO(256, 1024),                                  \
          TUNE_FOR(ctpb, "256, 512, 1024", "1, 2"))                                                \
    /* Counting sort: the fewest keys that a block counts; twice this for 16-bit keys. */          \
    FIELD(uint32_t, min_count_block_keys, 16384, AT_LEAST(128),                                    \
          TUNE_FOR(ckeys, "2^12, 2^13, 2^14, 2^15", "1, 2"))                                       \
    /* Counting sort: the most of the 2^16 values of a 16-bit key that one block counts. */        \
    FIELD(uint32_t, max_slice_values, 32768, POWER_OF_TWO(8192, 32768), FIXED)                     \
    /* Counting sort: the threads of a block that writes the result. */                            \
    FIELD(uint32_t, fill_threads, 512, POWER_OF_TWO(256, 1024),                                    \
          TUNE_FOR(ftpb, "256, 512, 1024", "1, 2"))                                                \
    /* Counting sort: how many writing blocks to aim for. */                                       \
    FIELD(uint32_t, fill_blocks_per_multiprocessor, 2, AT_LEAST(1),                                \
          TUNE_FOR(fbpm, "1, 2, 4", "1, 2"))                                                       \
    /* Counting sort: the smallest share of the result that a writing block is given. */           \
    FIELD(uint32_t, min_fill_keys, 8192, AT_LEAST(64),                                             \
          TUNE_FOR(fkeys, "2^11, 2^12, 2^13, 2^14", "1, 2"))                                       \
    /* Counting sort: the largest such share. */                                                   \
    FIELD(uint32_t, max_fill_bytes, 256 << 10, AT_LEAST(4096), FIXED)                              \
    /* Radix sort: the threads of a block. */                                                      \
    FIELD(uint32_t, radix_threads, 512, POWER_OF_TWO(256, 1024),                                   \
          TUNE_FOR(rtpb, "256, 512, 1024", "1, 2"))                                                \
    /* Radix sort: beyond this many blocks, each takes several tiles, to limit scratch. */         \
    FIELD(uint32_t, max_radix_blocks, 32768, AT_LEAST(1), FIXED)                                   \
    /* Radix sort: the smallest tile. */                                                           \
    FIELD(uint32_t, min_radix_tile_keys, 1024, AT_LEAST(128),                                      \
          TUNE_FOR(rmin, "512, 1024, 2048", "1, 2"))                                               \
    /* Radix sort: the most shared memory of a block. */                                           \
    FIELD(uint32_t, max_radix_tile_bytes, 112 << 10, AT_LEAST(18432),                              \
          TUNE_FOR(rtile, "49152:114688:32768", "1, 2"))                                           \
    /* Sample sort: the most buckets of one split. */                                              \
    FIELD(uint32_t, max_buckets, 512, WITHIN(8, 512), FIXED)                                       \
    /* Sample sort: the oversampling factor. */                                                    \
    FIELD(uint32_t, samples_per_bucket, 32, AT_LEAST(4), TUNE_FOR(spb, "16, 24, 32", "4, 8"))      \
    /* Sample sort: the most blocks that share the sorting of the first split's sample. */         \
    FIELD(uint32_t, max_sampler_blocks, 64, AT_LEAST(1),                                           \
          TUNE_FOR(samplers, "16, 32, 64, 128", "4, 8"))                                           \
    /* Sample sort: small inputs take smaller buckets, down to this average size. */               \
    FIELD(uint32_t, min_bucket_keys, 1024, AT_LEAST(50),                                           \
          TUNE_FOR(bmin, "512, 1024, 2048", "4, 8"))                                               \
    /* Sample sort: a bucket's capacity, which is the most keys that a block sorts at once. */     \
    FIELD(uint32_t, bucket_room, 8192, AT_LEAST(200), TUNE_FOR(room, "4096, 6144, 8192", "4, 8"))  \
    /* Sample sort: how full the average bucket may be. */                                         \
    FIELD(uint32_t, bucket_fill_percent, 50, WITHIN(10, 75), FIXED)                                \
    /* Sample sort: the smallest tile of a split. */                                               \
    FIELD(uint32_t, min_tile_keys, 1024, AT_LEAST(128), TUNE_FOR(tmin, "512, 1024, 2048", "4, 8")) \
    /* Sample sort: the largest tile of a split. Very large inputs scale it up. */                 \
    FIELD(uint32_t, max_tile_keys, 8192, AT_LEAST(100),                                            \
          TUNE_FOR(tmax, "4096, 8192, 16384", "4, 8"))                                             \
    /* Sample sort: the fewest threads of a block. */                                              \
    FIELD(uint32_t, min_threads, 256, POWER_OF_TWO(64, 1024), FIXED)                               \
    /* Sample sort: the same, while the blocks are too few to fill the device. */                  \
    FIELD(uint32_t, spread_threads, 512, POWER_OF_TWO(64, 1024),                                   \
          TUNE_FOR(spread, "256, 512, 1024", "4, 8"))                                              \
    /* Sample sort: a bucket with a fuller bin is sorted by merges or digits instead. */           \
    FIELD(uint32_t, max_bin_keys, 24, ANY, FIXED)                                                  \
    /* Sample sort: the fewest keys for each thread of that merge sort, on a full device. */       \
    FIELD(uint32_t, min_merge_strip, 9, ANY, TUNE_FOR(strip, "5:17:4", "4, 8"))                    \
    /* Rank sort: the most comparisons for each multiprocessor. */                                 \
    FIELD(uint32_t, max_rank_comparisons, (item_bytes) == 1 ? 80000 : 200000, ANY, FIXED)          \
    /* Sample sort: if not 0, buckets of twice the capacity may save the second split. */          \
    FIELD(uint32_t, doubles_for_one_split, 1, ANY, FIXED)                                          \
    /* Sample sort: two stable splits halve their tiles, if the runs then stay this long. */       \
    FIELD(uint32_t, min_halved_run_keys, (item_bytes) == 4 ? 32 : 64, AT_LEAST(1), FIXED)          \
    /* Rank merge: the most keys without values for each multiprocessor, */                        \
    FIELD(uint32_t, max_merged_keys,                                                               \
          (item_bytes) < 4    ? 64 * (item_bytes)                                                  \
          : (item_bytes) == 4 ? 500                                                                \
                              : 300,                                                               \
          WITHIN(0, 65536), FIXED)                                                                 \
    /* and the most with values. */                                                                \
    FIELD(uint32_t, max_merged_pairs, (item_bytes) == 1 ? 64 : 500, WITHIN(0, 65536), FIXED)       \
    /* Rank merge: the keys of a tile, which one block sorts. */                                   \
    FIELD(uint32_t, merge_tile_keys, 256, POWER_OF_TWO(64, 1024), FIXED)                           \
    /* Rank merge: the most runs that such a round merges. */                                      \
    FIELD(uint32_t, max_merge_ways, 64, POWER_OF_TWO(8, 256), FIXED)                               \
    /* Sample sort: the oversampling factor for buckets that are a quarter full or less. */        \
    FIELD(uint32_t, samples_per_roomy_bucket, 16, AT_LEAST(4), FIXED)                              \
    /* Merge sort: the most keys for each multiprocessor that the rank merge takes instead. */     \
    FIELD(uint32_t, max_compared_by_ranks,                                                         \
          (item_bytes) <= 4   ? 2000                                                               \
          : (item_bytes) == 8 ? 600                                                                \
                              : 500,                                                               \
          WITHIN(0, 65536), FIXED)                                                                 \
    /* Merge sort: the most shared memory of a block that sorts a tile, */                         \
    FIELD(uint32_t, max_first_tile_bytes, 112 << 10, AT_LEAST(24 << 10), FIXED)                    \
    /* and of one that merges runs. */                                                             \
    FIELD(uint32_t, max_merged_tile_bytes, 112 << 10, AT_LEAST(4096), FIXED)                       \
    /* Merge sort: the most runs that a pass merges. */                                            \
    FIELD(uint32_t, max_pass_ways, 32, POWER_OF_TWO(2, 32), FIXED)                                 \
    /* Merge sort: the items that a thread merges in a pass. An even number gets one more. */      \
    FIELD(uint32_t, merged_thread_items,                                                           \
          (item_bytes) == 16  ? 15                                                                 \
          : (item_bytes) == 8 ? 23                                                                 \
                              : 31,                                                                \
          WITHIN(3, 63), FIXED)                                                                    \
    /* Merge sort: small inputs take smaller tiles, to give each multiprocessor this many, */      \
    FIELD(uint32_t, merged_tiles_per_multiprocessor, 2, WITHIN(1, 64), FIXED)                      \
    /* down to about this size. */                                                                 \
    FIELD(uint32_t, min_merged_tile_items, 1024, AT_LEAST(16), FIXED)                              \
    /* Merge sort: a tile's start may be off by its size divided by this. */                       \
    FIELD(uint32_t, cut_precision, 24, WITHIN(2, 65536), FIXED)                                    \
    /* Merge sort: few cuts share this many threads. */                                            \
    FIELD(uint32_t, cut_threads_per_multiprocessor, 1024, ANY, FIXED)                              \
    /* Merge sort: the fewest threads of a block that sorts a tile. */                             \
    FIELD(uint32_t, min_first_threads, 256, POWER_OF_TWO(32, 1024), FIXED)                         \
    /* Merge sort: as cut_precision, for tiles that leave shared memory to spare. */               \
    FIELD(uint32_t, min_cut_precision, 3, WITHIN(2, 65536), FIXED)                                 \
    /* Counting sort: up to this many 8-bit keys take one launch. */                               \
    FIELD(uint32_t, max_few_bytes, 32768, WITHIN(0, 1048576), FIXED)

#define WG_RULES_OF_sort(n) WG_RULES_OF_FIELDS(sort, n)
WG_DECLARE_POLICY(sort)

#define WG_TUNING_OF_sort                                                                          \
    .benchmark = "sort", .subalgos = "keys, pairs",                                                \
    .axes = "subalgo: [keys, pairs], entropy: [1.000, 0.544]",                                     \
    .guards = "entropy: [0.811, 0.201], value_type: [uint32_t, uint64_t]"

#endif
