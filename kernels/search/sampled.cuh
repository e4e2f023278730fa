/* A thread for each needle: first a tree of samples in shared memory, then perhaps an index that
 * fits L2, then the haystack. Both are sampled by rank, so that skewed keys fill them evenly. */
#ifndef WG_SEARCH_SAMPLED_CUH
#define WG_SEARCH_SAMPLED_CUH

#include "search/bracket.cuh"
#include "search/job.cuh"
#include "search/tree.cuh"

namespace wg
{

/* Every stride-th key of an array, and its last. */
template <class Index> struct sampling {
    Index stride;
    Index last;

    WG_DEVICE Index position(Index sample) const
    {
        return static_cast<Index>(min_of(uint64_t{sample} * stride, last));
    }
};

template <class T, class Index> struct sampled_plan {
    T *index; /* or null */
    sampling<Index> indexed;
    sampling<Index> sampled; /* from the index, if there is one */
    uint32_t levels;
    uint32_t guesses;
    float unevenness; /* by which neighbouring gaps of smooth keys may differ */
    uint32_t prefetch_bytes;
};

template <class T, class Index>
WG_KERNEL(PLAIN_THREADS) build_index(const T *keys, sampled_plan<T, Index> plan)
{
    allow_next_kernel();
    const uint64_t entry = grid_thread_index();
    if (entry <= plan.sampled.last)
        plan.index[entry] = keys[plan.indexed.position(static_cast<Index>(entry))];
}

/* Interpolation beats bisection only where keys are evenly spread, and the samples show that. */
template <class Key>
WG_DEVICE bool looks_smooth(const search_tree<Key> &tree, uint32_t gap, float unevenness)
{
    const uint32_t pair = gap & ~1U;
    const float left = static_cast<float>(tree.at(pair + 1) - tree.at(pair));
    const float right = static_cast<float>(tree.at(pair + 2) - tree.at(pair + 1));
    const bool is_even = fabsf(left - right) <= unevenness * (left + right) + 1;
    return 4 * count_ones(wave_ballot(is_even)) >= 3 * wave_width();
}

template <bool HAS_INDEX, class T, class Index>
WG_DEVICE Index find_sampled(const search_job<T> &job, const sampled_plan<T, Index> &plan,
                             const search_tree<ordered_t<T>> &tree, ordered_t<T> target)
{
    const Index count = static_cast<Index>(job.count);
    uint32_t gap[1];
    tree.find_gaps({target}, gap);
    const uint32_t guesses = looks_smooth(tree, gap[0], plan.unevenness) ? plan.guesses : 0;
    bracket<T, Index> b = {plan.sampled.position(gap[0]), plan.sampled.position(gap[0] + 1),
                           tree.at(gap[0]), tree.at(gap[0] + 1)};
    if (target <= b.low_key)
        return 0;
    if (target > b.high_key)
        return count;
    if constexpr (HAS_INDEX) {
        const Index above = close_bracket<T, Index>(b, plan.index, plan.sampled.last + 1, target, guesses);
        const Index entry = min_of(max_of(above, 1), plan.sampled.last);
        b = {plan.indexed.position(entry - 1), plan.indexed.position(entry),
             ordered(plan.index[entry - 1]), ordered(plan.index[entry])};
    }
    return close_bracket(b, job.keys, count, target, guesses);
}

template <bool HAS_INDEX, class T, class Index>
WG_KERNEL(MAX_BLOCK_THREADS) search_sampled(search_job<T> job, sampled_plan<T, Index> plan)
{
    allow_next_kernel();
    const uint64_t last_needle = job.needle_count - 1;
    uint64_t i = grid_thread_index();
    T needle = needle_at(job, min_of(i, last_needle));
    if constexpr (HAS_INDEX)
        wait_for_previous_kernel();
    else
        prefetch_all(job.keys, plan.prefetch_bytes);

    const T *source = HAS_INDEX ? plan.index : job.keys;
    const search_tree<ordered_t<T>> tree = {block_shared<ordered_t<T>>(), plan.levels};
    tree.template fill<4>([&](uint32_t rank) { return ordered(source[plan.sampled.position(rank)]); });
    block_sync();

    /* Whole waves go round, for the vote in looks_smooth. */
    WG_NO_UNROLL
    for (; i - lane_index() <= last_needle; i += grid_threads()) {
        const T next_needle = needle_at(job, min_of(i + grid_threads(), last_needle));
        const Index position = find_sampled<HAS_INDEX>(job, plan, tree, target_of(needle, job.mode));
        if (i <= last_needle)
            store_answer(job, i, needle, position);
        needle = next_needle;
    }
}

inline launch_shape sampled_shape(uint64_t needle_count, const search_call &call)
{
    const wg_search_policy &policy = call.policy;
    const uint64_t share = round_up(divide_up(needle_count, call.limits.multiprocessors), 64);
    const uint64_t threads = min_of(max_of(share, policy.min_threads), policy.max_threads);
    const uint32_t most = call.limits.multiprocessors * policy.blocks_per_multiprocessor;
    return {static_cast<uint32_t>(min_of(divide_up(needle_count, threads), most)),
            static_cast<uint32_t>(threads)};
}

/* 0 if an index would not pay. */
template <class T> uint64_t index_stride(const search_job<T> &job, const wg_search_policy &policy)
{
    const uint64_t entries = min_of(divide_up(job.needle_count, policy.index_needles_per_entry),
                                    policy.index_max_bytes / sizeof(T));
    const uint64_t stride = divide_up(job.count - 1, entries);
    return job.needle_count >= policy.index_min_needles && stride >= policy.index_min_stride ? stride : 0;
}

template <class Index, class T> wg_error run_sampled_as(const search_job<T> &job, search_call &call)
{
    using tree = search_tree<ordered_t<T>>;
    const wg_search_policy &policy = call.policy;
    sampled_plan<T, Index> plan = {};
    const uint64_t stride = sizeof(T) > 2 ? index_stride(job, policy) : 0;
    const uint64_t last = stride ? divide_up(job.count - 1, stride) : job.count - 1;
    plan.index = stride ? call.scratch.take<T>(last + 1) : nullptr;
    if (!call.is_launching)
        return nullptr;

    launch_shape shape = sampled_shape(job.needle_count, call);
    const uint64_t samples = divide_up(job.needle_count, shape.blocks) * policy.samples_per_needle;
    plan.levels = min_of(min_of(log2_down(min_of(samples, last)), policy.max_sample_levels),
                         tree::levels_in(call.limits.shared_bytes));
    plan.levels = max_of(plan.levels, 1);
    plan.indexed = {static_cast<Index>(stride), static_cast<Index>(job.count - 1)};
    plan.sampled = {static_cast<Index>(divide_up(last, uint64_t{1} << plan.levels)),
                    static_cast<Index>(last)};
    plan.guesses = policy.guesses;
    /* Three standard deviations for independent keys, and some room for a density that bends. */
    plan.unevenness = 0.03F + 2.1F / sqrtf(static_cast<float>((job.count >> plan.levels) + 1));
    plan.prefetch_bytes = bytes_to_prefetch(job, policy);
    shape.shared_bytes = tree::bytes(plan.levels);

    if constexpr (sizeof(T) > 2) {
        if (stride) {
            const uint32_t blocks = static_cast<uint32_t>(divide_up(last + 1, PLAIN_THREADS));
            const wg_error error =
                launch(build_index<T, Index>, {blocks, PLAIN_THREADS}, call.stream, job.keys, plan);
            shape.overlaps_previous = true;
            return error ? error : launch(search_sampled<true, T, Index>, shape, call.stream, job, plan);
        }
    }
    return launch(search_sampled<false, T, Index>, shape, call.stream, job, plan);
}

template <class T> wg_error run_sampled(const search_job<T> &job, search_call &call)
{
    return job.count <= UINT32_MAX ? run_sampled_as<uint32_t>(job, call)
                                   : run_sampled_as<uint64_t>(job, call);
}

} // namespace wg

#endif
