/* The direct search, for a haystack of a few keys. Each thread bisects it where it lies. Any table
 * or sample would take longer to build than those few steps. With 128-bit keys a sample saves so
 * little that far larger haystacks are searched this way. */
#ifndef WG_SEARCH_DIRECT_CUH
#define WG_SEARCH_DIRECT_CUH

#include "search/key_sample.cuh"

namespace wg
{

constexpr uint32_t DIRECT_ROWS = 2;

template <class T>
WG_KERNEL(PLAIN_THREADS)
search_directly(search_params<T> params, uint32_t prefetch_bytes)
{
    const uint64_t own = uint64_t{block_index()} * PLAIN_THREADS * DIRECT_ROWS + thread_index();
    const uint32_t count = static_cast<uint32_t>(params.count);
    T needles[DIRECT_ROWS];
    load_needles(needles, params, own, PLAIN_THREADS);
    prefetch_all(params.keys, prefetch_bytes);
    code_t<T> targets[DIRECT_ROWS];
    WG_UNROLL
    for (uint32_t j = 0; j < DIRECT_ROWS; ++j)
        targets[j] = target_of(needles[j], params.mode);
    uint32_t positions[DIRECT_ROWS] = {};
    bisect(params.keys, targets, positions, count);
    store_answers(params, own, PLAIN_THREADS, needles, positions);
}

template <class T>
bool suits_direct(const search_params<T> &params, const search_call &call)
{
    const wg_search_policy &policy = call.policy;
    if (params.count <= policy.direct_max_keys && params.needle_count <= policy.direct_max_needles)
        return true;
    /* A sample pays sooner in a larger haystack. */
    return params.count <= UINT32_MAX && params.needle_count < policy.index_min_needles &&
           static_cast<double>(params.count) * static_cast<double>(params.needle_count) <=
               policy.unindexed_direct_max_keys * static_cast<double>(policy.index_min_needles);
}

template <class T>
void run_direct(const search_params<T> &params, search_call &call)
{
    const uint64_t blocks = divide_up(params.needle_count, uint64_t{PLAIN_THREADS} * DIRECT_ROWS);
    call.note_path("search/direct");
    call.launch(search_directly<T>, {static_cast<uint32_t>(blocks), PLAIN_THREADS}, params,
                bytes_to_prefetch(params, call.policy));
}

} // namespace wg

#endif
