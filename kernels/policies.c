/* The defaults, which were chosen on an H100, under the values of the build's tuned header. */
#include "policies.h"

#define SEARCH_DEFAULTS(item_bytes)                                                                \
    {                                                                                              \
        .table_min_needles = (item_bytes) == 1 ? 1 << 13 : 300000,                                 \
        .table_copy_min_needles = 1 << 14, .table_blocks_per_multiprocessor = 2,                   \
        .partition_min_needles = 1 << 21, .partition_max_bytes_per_needle = 128,                   \
        .slice_levels = 13, .max_slices = 1024, .slice_keys_per_thread = 32,                       \
        .max_tile_needles = 1 << 15, .overlaps_slices = 1, .overlaps_restoring = 1,                \
        .team_threads_per_multiprocessor = 2048, .team_min_lanes = 16, .min_threads = 256,         \
        .max_threads = 1024, .blocks_per_multiprocessor = 2, .samples_per_needle = 2,              \
        .max_own_samples = 1024, .shared_tree_min_needles = 200000, .shared_tree_bytes = 32 << 10, \
        .guesses = 6, .index_min_needles = 1 << 20, .index_needles_per_entry = 4,                  \
        .index_max_bytes = 8 << 20, .index_min_stride = 32, .prefetch_max_bytes = 1 << 20,         \
        .prefetch_bytes_per_needle = 1024,                                                         \
    }

#define MERGE_DEFAULTS                                                                             \
    {                                                                                              \
        .min_threads = 256, .thread_bytes = 64, .max_tile_items = 8192,                            \
        .max_tile_bytes = 32 << 10, .tiles_per_multiprocessor = 4, .one_launch_max_tiles = 600,    \
        .split_threads = 1 << 15,                                                                  \
    }

#define SORT_DEFAULTS                                                                              \
    {                                                                                              \
        .count_threads = 1024, .min_count_block_keys = 16384, .max_slice_values = 32768,           \
        .fill_threads = 512, .fill_blocks_per_multiprocessor = 2, .min_fill_keys = 8192,           \
        .max_fill_bytes = 256 << 10, .radix_threads = 512, .max_radix_blocks = 32768,              \
        .min_radix_tile_keys = 1024, .max_radix_tile_bytes = 112 << 10, .max_buckets = 512,        \
        .samples_per_bucket = 32, .max_sampler_blocks = 64, .min_bucket_keys = 1024,               \
        .bucket_room = 8192, .bucket_fill_percent = 50, .min_tile_keys = 1024,                     \
        .max_tile_keys = 8192, .min_threads = 256, .spread_threads = 512, .max_bin_keys = 24,      \
        .min_merge_strip = 9,                                                                      \
    }

#define SEGMENTED_SORT_DEFAULTS                                                                    \
    {                                                                                              \
        .threads = 512, .merge_blocks_per_multiprocessor = 6, .few_max_segments = 512,             \
        .few_max_keys = 1 << 19, .few_max_mean_keys = 4096,                                        \
    }

#define SCAN_DEFAULTS(item_bytes)                                                                  \
    {                                                                                              \
        .resident_max_bytes = 24 << 20, .resident_min_threads = 128, .resident_max_threads = 1024, \
        .threads = (item_bytes) == 8 ? 384 : 256,                                                  \
        .tile_bytes = ((item_bytes) == 8 ? 72 : 32) << 10,                                         \
    }

#define SCAN_BY_KEY_DEFAULTS                                                                       \
    {                                                                                              \
        .threads = 512, .tile_bytes = 72 << 10, .resident_threads = 256,                           \
        .resident_max_bytes = 24 << 20,                                                            \
    }

#define TOPK_DEFAULTS                                                                              \
    {                                                                                              \
        .filter_min_count = 1 << 22, .max_candidates = 900000, .keys_per_sample = 4096,            \
        .min_group_samples = 128, .safety = 4, .filter_threads = 512,                              \
        .filter_blocks_per_multiprocessor = 2, .staged_candidates = 2048, .select_threads = 1024,  \
        .max_chunk_bytes = 128 << 10, .min_block_keys = 1024, .one_block_max_keys = 8192,          \
    }

#define BATCHED_TOPK_DEFAULTS                                                                      \
    {                                                                                              \
        .threads = 512, .few_block_threads = 1024, .candidates = 8192,                             \
        .blocks_per_multiprocessor = 2, .min_part_keys = 4096, .min_part_multiple = 4,             \
    }

#define DEFAULTS(id, T)                                                                            \
    [id] = {                                                                                       \
        SEARCH_DEFAULTS(sizeof(T)), MERGE_DEFAULTS,       SORT_DEFAULTS, SEGMENTED_SORT_DEFAULTS,  \
        SCAN_DEFAULTS(sizeof(T)),   SCAN_BY_KEY_DEFAULTS, TOPK_DEFAULTS, BATCHED_TOPK_DEFAULTS},

#pragma GCC diagnostic ignored "-Woverride-init"

static const wg_policies policies[] = {WG_FOR_EACH_TYPE(DEFAULTS) DEFAULTS(WG_HALF, uint16_t)
                                           DEFAULTS(WG_BFLOAT16, uint16_t)
#define WG_TUNED(kernel, type, field, value) [type].kernel.field = (value),
#include WG_TUNED_HEADER
#undef WG_TUNED
};

const wg_policies *wg_policies_for(wg_type type)
{
#define WG_TUNED(kernel, type, field, value) WG_CHECK_VALUE(kernel, field, value)
#include WG_TUNED_HEADER
    return &policies[type];
}
