/* The search's policy. search.cu explains the algorithm, and policies.h the notation. */
#ifndef WG_SEARCH_POLICY_H
#define WG_SEARCH_POLICY_H

#include "policies.h"

#define WG_FIELDS_OF_search(FIELD, item_bytes)                                                     \
    /* From this many needles on, 8- and 16-bit keys take the lookup table. */                     \
    FIELD(uint64_t, table_min_needles, (item_bytes) == 1 ? 1 << 13 : 300000, ANY,                  \
          TUNE_FOR(table, "2^13, 2^17, 300000, 2^20", "1, 2"))                                     \
    /* Table: a block with this many needles copies a 16-bit table to shared memory. */            \
    FIELD(uint32_t, table_copy_min_needles, 1 << 14, ANY, TUNE_FOR(copy, "2^12, 2^14, 2^16", "2")) \
    /* Table: the number of blocks, unless each copies a 16-bit table. */                          \
    FIELD(uint32_t, table_blocks_per_multiprocessor, 2, AT_LEAST(1),                               \
          TUNE_FOR(tbpm, "1:4:1", "1, 2"))                                                         \
    /* From this many needles on, 32- and 64-bit keys take the partitioned search. */              \
    FIELD(uint64_t, partition_min_needles, 1 << 21, ANY, FIXED)                                    \
    /* That reads the whole haystack, which must have at most this much for each needle. */        \
    FIELD(uint64_t, partition_max_bytes_per_needle, 40, ANY, FIXED)                                \
    /* Partition: a slice has 2^slice_levels keys. */                                              \
    FIELD(uint32_t, slice_levels, 13, WITHIN(1, 16), TUNE_FOR(slice, "11:14:1", "4, 8"))           \
    /* Partition: rather than exceed this many, slices grow as far as shared memory allows. */     \
    FIELD(uint32_t, max_slices, 1024, AT_LEAST(1), TUNE_FOR(slices, "512, 1024, 2048", "4, 8"))    \
    /* Partition: the block that searches a slice has one thread for this many of its keys. */     \
    FIELD(uint32_t, slice_keys_per_thread, 32, POWER_OF_TWO(1, 1024),                              \
          TUNE_FOR(kpt, "16, 32, 64", "4, 8"))                                                     \
    /* Partition: the largest tile of needles. */                                                  \
    FIELD(uint32_t, max_tile_needles, 1 << 15, WITHIN(128, 32768),                                 \
          TUNE_FOR(tile, "8192:32768:8192", "4, 8"))                                               \
    /* Partition: if not 0, search_slices may start before the previous kernel ends. */            \
    FIELD(uint32_t, overlaps_slices, 1, ANY, TUNE_FOR(ovs, "0:1:1", "4, 8"))                       \
    /* Partition: the same for restore_order. */                                                   \
    FIELD(uint32_t, overlaps_restoring, 1, ANY, TUNE_FOR(ovr, "0:1:1", "4, 8"))                    \
    /* K-ary: the threads that are shared out among the needles, a team of lanes to each. */       \
    FIELD(uint32_t, team_threads_per_multiprocessor, 1024, AT_LEAST(1),                            \
          TUNE(team, "1024, 2048, 4096"))                                                          \
    /* If teams would have fewer lanes than this, the sampled search runs instead. */              \
    FIELD(uint32_t, team_min_lanes, 8, ANY, FIXED)                                                 \
    /* Sampled: the fewest threads of a block. */                                                  \
    FIELD(uint32_t, min_threads, 256, WHOLE_WAVES, TUNE(tmin, "128, 256, 512"))                    \
    /* Sampled: the most threads of a block. */                                                    \
    FIELD(uint32_t, max_threads, 1024, WHOLE_WAVES, TUNE(tmax, "512, 768, 1024"))                  \
    /* Sampled: the most blocks. Beyond them, each thread takes several needles. */                \
    FIELD(uint32_t, blocks_per_multiprocessor, 2, AT_LEAST(1), FIXED)                              \
    /* Sampled: a block that builds its own tree takes this many samples for each needle, */       \
    FIELD(uint32_t, samples_per_needle, 2, AT_LEAST(1), FIXED)                                     \
    /* but at most this many in all. */                                                            \
    FIELD(uint32_t, max_own_samples, 1024, AT_LEAST(1), TUNE(own, "256, 512, 1024, 2048"))         \
    /* Sampled: from this many needles on, a first kernel builds one tree for all blocks. */       \
    FIELD(uint64_t, shared_tree_min_needles, (item_bytes) == 4 ? 1 << 17 : 200000, ANY,            \
          TUNE(share, "2^17, 200000, 2^20"))                                                       \
    /* Sampled: the size of that tree. */                                                          \
    FIELD(uint32_t, shared_tree_bytes, 32 << 10, AT_LEAST(8),                                      \
          TUNE(tree, "2^13, 2^14, 2^15, 2^16"))                                                    \
    /* Sampled: the most steps of interpolation search, before it turns to bisection. */           \
    FIELD(uint32_t, guesses, 6, ANY, FIXED)                                                        \
    /* Sampled: from this many needles on, an index lies between tree and haystack. */             \
    FIELD(uint64_t, index_min_needles, 1 << 20, ANY,                                               \
          TUNE_FOR(index, "2^17, 2^20, 2^22", "4, 8, 16"))                                         \
    /* Sampled: the index has one entry for this many needles. */                                  \
    FIELD(uint64_t, index_needles_per_entry, 8, AT_LEAST(1), FIXED)                                \
    /* Sampled: the largest index. It should fit the L2 cache. */                                  \
    FIELD(uint64_t, index_max_bytes, 8 << 20, AT_LEAST(8), FIXED)                                  \
    /* Sampled: there is no index unless its entries lie at least this many keys apart. */         \
    FIELD(uint64_t, index_min_stride, 64, AT_LEAST(1), FIXED)                                      \
    /* K-ary and sampled: a haystack up to this size is first prefetched into L2, */               \
    FIELD(uint64_t, prefetch_max_bytes, 1 << 20, ANY, TUNE(pre, "2^18, 2^20, 2^22, 2^23"))         \
    /* if it also has at most this much for each needle. */                                        \
    FIELD(uint64_t, prefetch_bytes_per_needle, 1024, ANY, FIXED)                                   \
    /* From this many needles on, a small haystack takes the resident search. */                   \
    FIELD(uint64_t, resident_min_needles, 1 << 17, ANY, FIXED)                                     \
    /* Resident: up to this many keys are always small. */                                         \
    FIELD(uint32_t, resident_small_keys, 2048, WITHIN(0, 65535), FIXED)                            \
    /* Resident: else the haystack has at most this much for each needle of a block. */            \
    FIELD(uint32_t, resident_bytes_per_needle, 40, AT_LEAST(1), FIXED)                             \
    /* Resident: the most shared memory of a block. */                                             \
    FIELD(uint32_t, resident_max_bytes, 1 << 20, AT_LEAST(128), FIXED)                             \
    /* Resident: the most packs of a leaf, for a haystack that does not fit. */                    \
    FIELD(uint32_t, max_leaf_packs, 2, WITHIN(0, 2), FIXED)                                        \
    /* Partition: rather than be fewer than this, slices shrink. */                                \
    FIELD(uint32_t, min_slices, 512, AT_LEAST(1), FIXED)                                           \
    /* Partition: 64-bit keys are not shortened while they fit this many slices. */                \
    FIELD(uint32_t, max_slices_of_whole_keys, 4096, ANY, FIXED)                                    \
    /* Partition: a longer run is long, however few the slices are. */                             \
    FIELD(uint32_t, max_short_run, 128, ANY, FIXED)                                                \
    /* Partition: the most blocks that help with long runs. */                                     \
    FIELD(uint32_t, helpers_per_multiprocessor, 4, WITHIN(1, 64), FIXED)                           \
    /* Local needles: a region of the haystack has 2^region_bits keys. */                          \
    FIELD(uint32_t, region_bits, 12, WITHIN(0, 30), FIXED)                                         \
    /* Local needles: 32 neighbours fall into at most this many regions, on average. */            \
    FIELD(uint32_t, max_regions, 5, WITHIN(0, 32), FIXED)                                          \
    /* Local needles: the shared memory for a window, */                                           \
    FIELD(uint32_t, window_bytes, 48 << 10, WITHIN(8, 1 << 20), FIXED)                             \
    /* whose keys lie at most this far apart in the haystack. */                                   \
    FIELD(uint32_t, max_window_stride, 8, ANY, FIXED)                                              \
    /* Local needles: a chunk of evenly spread needles spans at most this much of a window. */     \
    FIELD(uint32_t, window_fill_percent, 200, WITHIN(1, 1000), FIXED)                              \
    /* Local needles: the next window is prefetched into L2 if it has at most this size. */        \
    FIELD(uint32_t, window_prefetch_bytes, 48 << 10, ANY, FIXED)                                   \
    /* Local needles: the most blocks. */                                                          \
    FIELD(uint32_t, local_blocks_per_multiprocessor, 3, AT_LEAST(1), FIXED)                        \
    /* A haystack of up to this many keys takes the direct search, */                              \
    FIELD(uint32_t, direct_max_keys, (item_bytes) == 16 ? 65535 : 64, WITHIN(0, 65535), FIXED)     \
    /* if there are at most this many needles. */                                                  \
    FIELD(uint32_t, direct_max_needles,                                                            \
          (item_bytes) == 16  ? UINT32_MAX                                                         \
          : (item_bytes) == 4 ? 9 << 18                                                            \
                              : 3 << 19,                                                           \
          ANY, FIXED)                                                                              \
    /* K-ary: a block first searches this many sampled keys. A power of two has bank conflicts. */ \
    FIELD(uint32_t, team_samples, (item_bytes) == 1 ? 0 : 247, WITHIN(0, 256), FIXED)              \
    /* K-ary: in a haystack up to this size, teams may have half of team_min_lanes. */             \
    FIELD(uint32_t, team_small_bytes, 4 << 20, ANY, FIXED)                                         \
    /* Up to this many 128-bit keys also take the direct search, if needles are too few for an     \
     * index. Half the needles allow twice the keys. */                                            \
    FIELD(uint32_t, unindexed_direct_max_keys, (item_bytes) == 16 ? 1 << 23 : 0, ANY, FIXED)       \
    /* Local needles: dense neighbours have smaller regions, down to this many bits. */            \
    FIELD(uint32_t, min_region_bits, 9, WITHIN(0, 30), FIXED)

#define WG_RULES_OF_search(n) WG_RULES_OF_FIELDS(search, n)
WG_DECLARE_POLICY(search)

#define WG_TUNING_OF_search                                                                        \
    .benchmark = "vectorized_search", .subalgos = "lower_bound, upper_bound, binary_search",       \
    .axes = "needles_ratio: [1, 25, 50]",                                                          \
    .guards = "needles_ratio: [1, 50], entropy: [1.000, 0.544]",                                   \
    FIRST_LABELS("table", "copy", "tbpm", "slice", "slices", "kpt", "tile", "ovs", "ovr", "index")

#endif
