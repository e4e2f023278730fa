/* The merge passes of pairs. They have the jobs of merge_passes.cuh, but a job merges slots. */
#ifndef WG_SORT_SEGMENTED_PAIRS_MERGES_CUH
#define WG_SORT_SEGMENTED_PAIRS_MERGES_CUH

#include "sort/segmented/merge_passes.cuh"
#include "sort/segmented/pairs/stage.cuh"

namespace wg
{

/* A thread writes its share of the items of a stable merge. The staged keys before `middle` are
 * sorted, and so are those from there to `count`. */
template <class Code, class Encode>
WG_DEVICE void merge_slots(const Code *keys, uint32_t middle, uint32_t count, Encode encode)
{
    const uint32_t first = share_of_part(0);
    if (first >= count)
        return;
    const auto code_at = [&](uint32_t slot) { return encode(keys[min_of(slot, count - 1)]); };
    uint32_t left = max_of(first + middle, count) - count;
    WG_NO_UNROLL
    for (uint32_t most = min_of(first, middle); left < most;) {
        const uint32_t probe = (left + most) / 2;
        const bool goes_first = encode(keys[probe]) <= encode(keys[middle + first - 1 - probe]);
        left = goes_first ? probe + 1 : left;
        most = goes_first ? most : probe;
    }
    uint32_t right = middle + first - left;
    Code left_code = code_at(left);
    Code right_code = code_at(right);
    /* The last share runs over into the spare items. */
    WG_UNROLL
    for (uint32_t i = 0; i < SHARE_KEYS; ++i) {
        const bool takes_right = (right < count) & ((left >= middle) | (right_code < left_code));
        const uint32_t slot = takes_right ? right : left;
        item_layout::codes()[first + i] = slot;
        const Code next = code_at(slot + 1);
        left += !takes_right;
        right += takes_right;
        left_code = takes_right ? left_code : next;
        right_code = takes_right ? next : right_code;
    }
}

/* The two sides of a job, as a source for the stage. */
struct two_arrays {
    const char *lhs;
    const char *rhs; /* moved back by the items of lhs */
    uint32_t lhs_count;

    WG_DEVICE const char *operator()(uint32_t slot) const
    {
        return slot < lhs_count ? lhs : rhs;
    }
};

/* The whole block runs a job. Ends with a barrier. */
template <class Code>
WG_DEVICE void run_pairs_job(const pairs_params<Code> &params, const merge_job &job,
                             const merge_job *next)
{
    note_path("segmented pairs/merge pass");
    const uint32_t count = agreed(job.count);
    const uint32_t lhs_count = job.lhs_count;
    const auto position_of = [&](const char *key, uint32_t passes_left) {
        return static_cast<uint64_t>(key - params.array_before(passes_left)) >>
               params.key_byte_bits;
    };
    const auto value_beside = [&](const char *key) -> const char * {
        return params.values_before(job.passes_left) +
               position_of(key, job.passes_left) * params.value_bytes;
    };
    Code own[THREAD_KEYS] = {};
    stage_keys(params, own, pair_rows(count),
               two_arrays{job.lhs, job.rhs - size_t{lhs_count} * params.key_bytes(), lhs_count});
    prefetch_share(value_beside(job.lhs), lhs_count * params.value_bytes, thread_index(),
                   block_threads());
    prefetch_share(value_beside(job.rhs), (count - lhs_count) * params.value_bytes, thread_index(),
                   block_threads());
    prefetch_job(params, next);
    block_sync();
    params.encoding.with_encoder([&](auto encode) {
        merge_slots(layout_of(params).template stage<Code>(), lhs_count, count, encode);
    });
    block_sync();
    const sorted_tile<Code> tile = {params, position_of(job.to, job.passes_left - 1),
                                    job.passes_left - 1, count, ~0U};
    tile.write_keys();
    tile.write_values(two_arrays{value_beside(job.lhs),
                                 value_beside(job.rhs) - size_t{lhs_count} * params.value_bytes,
                                 lhs_count});
    block_sync();
}

template <class Code>
WG_DEVICE void merge_pairs(pairs_params<Code> &params, uint32_t pass)
{
    run_merge_pass(params, pass, item_layout::after_codes<merge_job>(),
                   [&](const merge_job &job, const merge_job *next) {
                       params.hide_values();
                       run_pairs_job(params, job, next);
                   });
}

} // namespace wg

#endif
