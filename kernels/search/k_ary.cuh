/* K-ary search, for few needles. The time is then that of one chain of cache misses. A team of k
 * lanes shortens the chain: it probes k keys at once, and keeps the range between two of them.
 *
 * The first steps are the same for all needles, so a block takes them in a sample in shared
 * memory. */
#ifndef WG_SEARCH_K_ARY_CUH
#define WG_SEARCH_K_ARY_CUH

#include "search/key_sample.cuh"

namespace wg
{

constexpr uint32_t K_ARY_THREADS = 256;

template <class Index>
struct k_ary_plan {
    uint32_t lane_bits;
    Index even_share; /* 1 / (k + 1), as a fraction of Index's range, rounded up */
    uint32_t samples;
    uint32_t sample_stride;
    uint32_t prefetch_bytes;
};

template <class T, class Index>
WG_KERNEL(K_ARY_THREADS)
search_k_ary(search_params<T> params, k_ary_plan<Index> plan)
{
    allow_next_kernel();
    const uint32_t lanes = 1U << plan.lane_bits;
    const uint32_t member = thread_index() & (lanes - 1);
    const uint64_t team_mask = team_mask_of(lanes, member);
    const uint64_t i = grid_thread_index() >> plan.lane_bits;
    const T needle = needle_at(params, min_of(i, params.needle_count - 1));
    prefetch_all(params.keys, plan.prefetch_bytes);

    /* The answer is among `low` and the `span` positions after it. */
    Index low = 0;
    Index span = static_cast<Index>(params.count);
    if (sizeof(Index) == 4 && plan.samples > 0) {
        note_path("search/k-ary, a sample");
        const key_sample<T> sample = {block_shared<code_t<T>>(), 0, plan.sample_stride,
                                      plan.samples};
        if (thread_index() < sample.size)
            sample.codes[thread_index()] = sample.code_from(params.keys, thread_index());
        block_sync();
        uint32_t rank[1];
        sample.find_ranks({target_of(needle, params.mode)}, rank);
        low = rank[0] * sample.stride;
        span = min_of(span - low, sample.stride - 1);
    }
    WG_NO_UNROLL
    while (wave_ballot(span > 0)) {
        const Index step =
            1 + static_cast<Index>(sizeof(Index) == 4 ? uint64_t{span} * plan.even_share >> 32
                                                      : multiply_high(span, plan.even_share));
        const Index reach = (member + 1) * step;
        const T key = params.keys[min_of(low + reach, static_cast<Index>(params.count)) - 1];
        const bool is_below = reach <= span && encode_key(key) < target_of(needle, params.mode);
        const Index skipped = count_ones(wave_ballot(is_below) & team_mask) * step;
        low += skipped;
        span = min_of(step - 1, span - skipped);
    }
    if (member == 0 && i < params.needle_count)
        store_answer(params, i, needle, low);
}

/* log2 of a team's lanes: as many as let all needles be searched at once. */
template <class T>
uint32_t team_lane_bits(const search_params<T> &params, const search_call &call)
{
    const uint64_t threads =
        uint64_t{call.policy.team_threads_per_multiprocessor} * call.limits.multiprocessors;
    return log2_down(min_of(threads / params.needle_count, call.limits.wave_width));
}

template <class T>
bool suits_k_ary(const search_params<T> &params, const search_call &call)
{
    /* A small haystack is soon in L2, so the further steps of smaller teams cost little. */
    const bool is_small = params.count * sizeof(T) <= call.policy.team_small_bytes;
    return params.count == 0 ||
           (is_small ? 2U : 1U) << team_lane_bits(params, call) >= call.policy.team_min_lanes;
}

template <class Index, class T>
void run_k_ary_as(const search_params<T> &params, search_call &call)
{
    const wg_search_policy &policy = call.policy;
    k_ary_plan<Index> plan = {};
    plan.lane_bits = team_lane_bits(params, call);
    const uint32_t lanes = 1U << plan.lane_bits;
    plan.even_share = ~Index{0} / (lanes + 1) + 1;
    plan.prefetch_bytes = bytes_to_prefetch(params, policy);
    if (sizeof(Index) == 4) {
        const uint32_t most = min_of(policy.team_samples, K_ARY_THREADS);
        plan.sample_stride = static_cast<uint32_t>(params.count / (most + 1) + 1);
        plan.samples = static_cast<uint32_t>(params.count / plan.sample_stride);
    }
    const uint64_t blocks = divide_up(params.needle_count << plan.lane_bits, K_ARY_THREADS);
    call.note_path("search/k-ary");
    call.launch(
        search_k_ary<T, Index>,
        {static_cast<uint32_t>(blocks), K_ARY_THREADS, plan.samples * uint32_t{sizeof(code_t<T>)}},
        params, plan);
}

template <class T>
void run_k_ary(const search_params<T> &params, search_call &call)
{
    return params.count <= INT32_MAX ? run_k_ary_as<uint32_t>(params, call)
                                     : run_k_ary_as<uint64_t>(params, call);
}

} // namespace wg

#endif
