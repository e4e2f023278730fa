/* The native sort: chooses a strategy by the keys' width and number. */
#include <warpgauge/algorithms.h>

#include "sort/job.cuh"

namespace wg
{
namespace
{

/* Measured on an H100. */
constexpr wg_sort_policy default_policy()
{
    wg_sort_policy policy = {};
    policy.count_threads = 1024;
    policy.min_count_block_keys = 16384;
    policy.max_slice_values = 32768;
    policy.fill_threads = 512;
    policy.fill_blocks_per_multiprocessor = 2;
    policy.min_fill_keys = 8192;
    policy.max_fill_bytes = 256 << 10;
    policy.radix_threads = 512;
    policy.max_radix_blocks = 32768;
    policy.min_radix_tile_keys = 1024;
    policy.max_radix_tile_bytes = 112 << 10;
    policy.max_buckets = 512;
    policy.samples_per_bucket = 32;
    policy.max_sampler_blocks = 64;
    policy.min_bucket_keys = 1024;
    policy.bucket_room = 8192;
    policy.bucket_fill_percent = 50;
    policy.min_tile_keys = 1024;
    policy.max_tile_keys = 8192;
    policy.min_threads = 256;
    policy.spread_threads = 512;
    policy.max_bin_keys = 24;
    policy.min_merge_strip = 9;
    return policy;
}

template <class T>
void sort(const wg_sort_args &a, sort_call &call)
{
    using Bits = bits_t<T>;

    if (a.value_type != WG_NO_TYPE && a.value_type != WG_UINT32 && a.value_type != WG_UINT64)
        call.error = "value_type is none of WG_UINT32, WG_UINT64 and WG_NO_TYPE";
    if (a.count == 0 || call.error)
        return;
    sort_job<Bits> job = {};
    job.input = {static_cast<Bits *>(const_cast<void *>(a.keys)), const_cast<void *>(a.values)};
    job.result = {static_cast<Bits *>(a.result), a.result_values};
    job.count = a.count;
    job.value_bytes = static_cast<uint32_t>(wg_type_size(a.value_type));
    job.coding = coding_of<T>(a.descending);

    if constexpr (sizeof(T) <= 2) {
        if (job.value_bytes == 0)
            return counting_sort(job, call);
    } else if (sample_sort(job, call)) {
        return;
    }
    radix_sort(job, call);
}

} // namespace
} // namespace wg

const wg_impl *wg_sort_native(void)
{
    static constexpr wg_sort_policy policy = wg::default_policy();
#define ROW(id, T) wg::native_row<wg::sort<T>>(id, policy),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW){}};
    return rows;
}
