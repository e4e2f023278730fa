/* The sampled search, with one thread for each needle. It narrows the range in up to three
 * steps:
 *
 * - a tree of sampled keys in shared memory;
 * - if there are many needles, an index: a larger sample that fits L2;
 * - the haystack itself.
 *
 * Samples are taken at equal distances in the haystack, so skewed keys do not unbalance them. */
#ifndef WG_SEARCH_SAMPLED_CUH
#define WG_SEARCH_SAMPLED_CUH

#include "search/bracket.cuh"
#include "search/key_sample.cuh"
#include "search/tree.cuh"

namespace wg
{

/* Every stride-th key of an array, and its last. */
template <class Index>
struct sampling {
    Index stride;
    Index last;

    WG_DEVICE Index position(Index sample) const
    {
        return static_cast<Index>(min_of(uint64_t{sample} * stride, last));
    }
};

template <class T, class Index>
struct sampled_plan {
    T *index;        /* or null */
    code_t<T> *tree; /* built once, for blocks to copy; null if each builds its own */
    /* Which keys of the haystack the index holds, and which entries of the index the tree holds.
     * Without an index, the first has a stride of 1. */
    sampling<Index> indexed;
    sampling<Index> sampled;
    uint32_t levels;
    uint32_t guesses;
    float unevenness; /* how much two neighbouring gaps may differ, for looks_smooth */
    uint32_t prefetch_bytes;
};

template <class T, class Index>
WG_DEVICE code_t<T> sample_at(const T *keys, const sampled_plan<T, Index> &plan, uint32_t rank)
{
    return encode_key(keys[plan.indexed.position(plan.sampled.position(rank))]);
}

template <class T, class Index>
WG_KERNEL(PLAIN_THREADS)
gather_samples(const T *keys, sampled_plan<T, Index> plan)
{
    allow_next_kernel();
    const search_tree<code_t<T>> tree = {plan.tree, plan.levels};
    const uint32_t i = static_cast<uint32_t>(grid_thread_index());
    if (i <= tree.gaps())
        tree.at(i) = sample_at(keys, plan, i);
    if (plan.index && i <= plan.sampled.last)
        plan.index[i] = keys[plan.indexed.position(i)];
}

/* Interpolation beats bisection only where keys are evenly spread. Each lane tests whether two
 * neighbouring gaps near its own span about as many codes, and the wave decides by vote. The lanes
 * test different gaps even if their needles share one. */
template <class Key>
WG_DEVICE bool looks_smooth(const search_tree<Key> &tree, uint32_t gap, float unevenness)
{
    const uint32_t pair = (gap ^ 2 * lane_index()) & (tree.gaps() - 2);
    const float left = rough_float(tree.at(pair + 1) - tree.at(pair));
    const float right = rough_float(tree.at(pair + 2) - tree.at(pair + 1));
    const bool is_even = left + right > 0 && fabsf(left - right) <= unevenness * (left + right) + 1;
    return 4 * count_ones(wave_ballot(is_even)) >= 3 * wave_width();
}

/* With 128-bit keys, each step of interpolation costs as much as several of bisection. So a wave
 * decides once, by its first needles: they must be scattered, and the whole tree must be smooth. */
template <class T>
constexpr bool DECIDES_ONCE = sizeof(T) == 16;

template <class Key>
WG_DEVICE bool interpolation_pays(const search_tree<Key> &tree, Key target, float unevenness)
{
    const uint32_t gap = tree.find_gap(target);
    const uint32_t changes = count_ones(wave_ballot(gap != wave_shuffle(gap, lane_index() ^ 1)));
    return 2 * changes > wave_width() &&
           looks_smooth(tree, lane_index() * tree.gaps() / wave_width(), unevenness);
}

/* Answers all of a thread's needles by bisection, several at a time. */
template <class T>
WG_DEVICE void bisect_needles(const search_params<T> &params, const sampled_plan<T, uint32_t> &plan,
                              const search_tree<code_t<T>> &tree)
{
    constexpr uint32_t ROWS = 3;
    note_path("search/sampled, several bisections");
    const auto count = static_cast<uint32_t>(params.count);
    const auto span = static_cast<uint32_t>(
        min_of(uint64_t{plan.indexed.stride} * plan.sampled.stride + 1, count));
    const auto distance = static_cast<uint32_t>(grid_threads());
    WG_NO_UNROLL
    for (uint64_t i = grid_thread_index(); i < params.needle_count; i += ROWS * grid_threads()) {
        T needles[ROWS];
        load_needles(needles, params, i, distance);
        code_t<T> targets[ROWS];
        WG_UNROLL
        for (uint32_t j = 0; j < ROWS; ++j)
            targets[j] = target_of(needles[j], params.mode);
        uint32_t places[ROWS];
        tree.find_gaps(targets, places);
        WG_UNROLL
        for (uint32_t &place : places)
            place = min_of(plan.indexed.position(plan.sampled.position(place)), count - span);
        bisect(params.keys, targets, places, span);
        store_answers(params, i, distance, needles, places);
    }
}

template <bool HAS_INDEX, class T, class Index>
WG_DEVICE Index find_sampled(const search_params<T> &params, const sampled_plan<T, Index> &plan,
                             const search_tree<code_t<T>> &tree, code_t<T> target)
{
    const Index count = static_cast<Index>(params.count);
    const uint32_t gap = tree.find_gap(target);
    const bool is_smooth = DECIDES_ONCE<T> || looks_smooth(tree, gap, plan.unevenness);
    const uint32_t guesses = is_smooth ? plan.guesses : 0;
    note_path(guesses > 0 ? "search/sampled, interpolation" : "search/sampled, bisection");
    bracket<T, Index> b = {plan.sampled.position(gap), plan.sampled.position(gap + 1), tree.at(gap),
                           tree.at(gap + 1)};
    if (target <= b.low_key)
        return 0;
    if (target > b.high_key)
        return count;
    if constexpr (HAS_INDEX) {
        const Index above = close_bracket<LOAD_BYTES, T, Index>(
            b, plan.index, plan.sampled.last + 1, target, guesses);
        const Index entry = min_of(max_of(above, 1), plan.sampled.last);
        b = {plan.indexed.position(entry - 1), plan.indexed.position(entry),
             encode_key(plan.index[entry - 1]), encode_key(plan.index[entry])};
    }
    return close_bracket < HAS_INDEX ? SECTOR_BYTES
                                     : LOAD_BYTES > (b, params.keys, count, target, guesses);
}

template <bool HAS_INDEX, class T, class Index>
WG_KERNEL(MAX_BLOCK_THREADS)
search_sampled(search_params<T> params, sampled_plan<T, Index> plan)
{
    allow_next_kernel();
    const uint64_t last_needle = params.needle_count - 1;
    uint64_t i = grid_thread_index();
    T needle = needle_at(params, min_of(i, last_needle));
    prefetch_all(params.keys, plan.prefetch_bytes);
    const search_tree<code_t<T>> tree = {block_shared<code_t<T>>(), plan.levels};
    if (HAS_INDEX || plan.tree) {
        wait_for_previous_kernel();
        copy_in_block(tree.nodes, plan.tree, tree.gaps() + 1);
    } else {
        tree.template fill<4>([&](uint32_t rank) { return sample_at(params.keys, plan, rank); });
    }
    block_sync();
    if constexpr (DECIDES_ONCE<T>)
        if (!interpolation_pays(tree, target_of(needle, params.mode), plan.unevenness))
            return bisect_needles(params, plan, tree);

    /* All lanes of a wave stay in the loop together, because looks_smooth takes a vote. */
    WG_NO_UNROLL
    for (; i - lane_index() <= last_needle; i += grid_threads()) {
        const T next_needle = needle_at(params, min_of(i + grid_threads(), last_needle));
        const Index position =
            find_sampled<HAS_INDEX>(params, plan, tree, target_of(needle, params.mode));
        if (i <= last_needle)
            store_answer(params, i, needle, position);
        needle = next_needle;
    }
}

/* Shares the needles evenly among the multiprocessors. */
inline launch_shape sampled_shape(uint64_t needle_count, const search_call &call)
{
    const wg_search_policy &policy = call.policy;
    const uint64_t share = divide_up(needle_count, call.limits.multiprocessors);
    const uint64_t blocks_each =
        min_of(divide_up(share, policy.max_threads), policy.blocks_per_multiprocessor);
    const uint64_t threads = min_of(
        max_of(round_up(divide_up(share, blocks_each), call.limits.wave_width), policy.min_threads),
        policy.max_threads);
    const uint64_t blocks =
        min_of(divide_up(needle_count, threads), blocks_each * call.limits.multiprocessors);
    return {static_cast<uint32_t>(blocks), static_cast<uint32_t>(threads)};
}

/* The distance between the keys that the index holds; 1 if an index would not pay. */
template <class T>
uint64_t index_stride(const search_params<T> &params, const wg_search_policy &policy)
{
    const uint64_t entries = min_of(divide_up(params.needle_count, policy.index_needles_per_entry),
                                    max_of(policy.index_max_bytes / sizeof(T), 1));
    const uint64_t stride = divide_up(params.count - 1, entries);
    const bool pays = sizeof(T) > 2 && params.needle_count >= policy.index_min_needles &&
                      stride >= policy.index_min_stride;
    return pays ? stride : 1;
}

template <class Index, class T>
sampled_plan<T, Index> plan_sampled(const search_params<T> &params, search_call &call,
                                    uint32_t blocks)
{
    const wg_search_policy &policy = call.policy;
    const uint64_t stride = index_stride(params, policy);
    const uint64_t last = divide_up(params.count - 1, stride);
    const bool shares_tree = stride > 1 || params.needle_count >= policy.shared_tree_min_needles;
    const uint64_t own_samples = min_of(
        divide_up(params.needle_count, blocks) * policy.samples_per_needle, policy.max_own_samples);
    const uint64_t samples =
        shares_tree ? policy.shared_tree_bytes / sizeof(code_t<T>) : own_samples;

    sampled_plan<T, Index> plan = {};
    plan.levels = min_of(max_of(log2_down(min_of(samples, last)), 1),
                         search_tree<code_t<T>>::levels_in(call.limits.shared_bytes));
    plan.index = stride > 1 ? call.scratch.take<T>(last + 1) : nullptr;
    plan.tree = shares_tree ? call.scratch.take<code_t<T>>((1U << plan.levels) + 1) : nullptr;
    plan.indexed = {static_cast<Index>(stride), static_cast<Index>(params.count - 1)};
    plan.sampled = {static_cast<Index>(divide_up(last, uint64_t{1} << plan.levels)),
                    static_cast<Index>(last)};
    plan.guesses = policy.guesses;
    /* Three standard deviations for independent random keys, plus a margin for a density that
     * changes slowly. */
    plan.unevenness = 0.03F + 2.1F / sqrtf(static_cast<float>((params.count >> plan.levels) + 1));
    plan.prefetch_bytes = bytes_to_prefetch(params, policy);
    return plan;
}

template <class Index, class T>
void run_sampled_as(const search_params<T> &params, search_call &call)
{
    launch_shape shape = sampled_shape(params.needle_count, call);
    const sampled_plan<T, Index> plan = plan_sampled<Index>(params, call, shape.blocks);
    if (plan.tree) {
        const uint64_t last =
            max_of<uint64_t>(plan.index ? plan.sampled.last : 0, 1U << plan.levels);
        const launch_shape gathering = {static_cast<uint32_t>(last / PLAIN_THREADS + 1),
                                        PLAIN_THREADS};
        call.launch(gather_samples<T, Index>, gathering, params.keys, plan);
    }
    shape.shared_bytes = search_tree<code_t<T>>::bytes(plan.levels);
    shape.overlaps_previous = plan.tree != nullptr;
    constexpr bool CAN_HAVE_INDEX = sizeof(T) > 2;
    call.note_path(plan.index ? "search/sampled with an index" : "search/sampled");
    call.note_path(plan.tree ? "search/sampled, shared tree" : "search/sampled, own tree");
    call.launch(plan.index ? search_sampled<CAN_HAVE_INDEX, T, Index>
                           : search_sampled<false, T, Index>,
                shape, params, plan);
}

template <class T>
void run_sampled(const search_params<T> &params, search_call &call)
{
    return params.count <= UINT32_MAX ? run_sampled_as<uint32_t>(params, call)
                                      : run_sampled_as<uint64_t>(params, call);
}

} // namespace wg

#endif
