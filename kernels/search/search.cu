/* The native search: picks a strategy by the key's width and the number of needles. */
#include "search/partition/partition.cuh"
#include "search/sampled.cuh"
#include "search/table.cuh"
#include "search/teams.cuh"

namespace wg
{
namespace
{

/* Measured on an H100. */
constexpr wg_search_policy default_policy()
{
    wg_search_policy policy = {};
    policy.table_min_needles[0] = 1 << 13;
    policy.table_min_needles[1] = 300000;
    policy.table_copy_min_needles = 1 << 14;
    policy.table_blocks_per_multiprocessor = 2;
    policy.partition_min_needles = 1 << 21;
    policy.partition_max_bytes_per_needle = 128;
    policy.slice_levels = 13;
    policy.max_slices = 1024;
    policy.slice_keys_per_thread = 32;
    policy.max_tile_needles = 1 << 15;
    policy.team_threads_per_multiprocessor = 2048;
    policy.team_min_lanes = 16;
    policy.min_threads = 256;
    policy.max_threads = 1024;
    policy.blocks_per_multiprocessor = 2;
    policy.samples_per_needle = 2;
    policy.max_own_samples = 1024;
    policy.shared_tree_min_needles = 200000;
    policy.shared_tree_bytes = 32 << 10;
    policy.guesses = 6;
    policy.index_min_needles = 1 << 20;
    policy.index_needles_per_entry = 4;
    policy.index_max_bytes = 8 << 20;
    policy.index_min_stride = 32;
    policy.prefetch_max_bytes = 1 << 20;
    policy.prefetch_bytes_per_needle = 1024;
    return policy;
}

template <class T>
void search_each_needle(const search_job<T> &job, search_call &call)
{
    if (suits_teams(job, call))
        run_teams(job, call);
    else
        run_sampled(job, call);
}

template <class T>
void search(const wg_search_args &a, search_call &call)
{
    const search_job<T> job = {static_cast<const T *>(a.haystack),
                               a.count,
                               static_cast<const T *>(a.needles),
                               a.needle_count,
                               a.result,
                               a.mode};
    if (job.needle_count == 0)
        return;
    if constexpr (sizeof(T) <= 2) {
        if (suits_table(job, call))
            return run_table(job, call, search_each_needle<T>);
    } else {
        if (suits_partition(job, call))
            return run_partition(job, call);
    }
    search_each_needle(job, call);
}

} // namespace
} // namespace wg

const wg_impl *wg_search_native(void)
{
    static constexpr wg_search_policy policy = wg::default_policy();
#define ROW(id, T) wg::native_row<wg::search<T>>(id, policy),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW){}};
    return rows;
}
