/* The native reduction. Threads stride over the input in packs, and each block combines its
 * threads' totals. The strategies differ in how the blocks' totals meet:
 *
 * - One block, for a tiny input.
 * - In a cluster, for a small input on a device that has clusters. The last block gets the others'
 *   totals in its shared memory.
 * - By atomics, for a sum of 32- or 64-bit integers, whose order does not matter. A tiny launch
 *   first clears the result. Where kernels can overlap, the blocks read their input meanwhile.
 * - Two launches, otherwise. The same kernel runs again with one block, on the totals. Where
 *   kernels can overlap, that block is already waiting when the first launch ends.
 *
 * The order of the operations depends only on the launch's shape and the input's alignment, so
 * float sums have the same bits on every run. */
#include <warpgauge/reduce.h>

#include "accesses.h"
#include "cluster.h"
#include "common/lowest.cuh"
#include "common/native.cuh"
#include "common/pack_sums.cuh"
#include "reduce/policy.h"

namespace wg
{
namespace
{

using reduce_call = native_call<wg_reduce_policy>;

template <class T>
struct reduce_params {
    packed_array<const T> values;
    T *totals; /* one for each block, or for the cluster */
    T identity;
    bool is_in_cluster;
    bool evicts_first;
    bool adds_atomically; /* to the one total */
};

template <class T, class Op>
constexpr bool HAS_ATOMICS = std::is_same_v<Op, add> &&
                             (std::is_same_v<T, uint32_t> || std::is_same_v<T, uint64_t>);

template <class T>
WG_KERNEL(MAX_BLOCK_THREADS)
clear_total(T *total)
{
    allow_next_kernel();
    if (thread_index() == 0)
        *total = 0;
}

#if WG_HAS_CLUSTERS
/* A cluster's blocks send each other one word. */
template <class T>
constexpr bool FITS_INBOX = sizeof(T) <= sizeof(uint64_t);
#endif

template <class Sum>
struct reduce_header {
#if WG_HAS_CLUSTERS
    cluster_inbox inbox;
#endif
    Sum wave_totals[MAX_BLOCK_WAVES];
};

/* A thread loads BATCH packs at once. */
template <uint32_t BATCH, class T, class Op>
WG_DEVICE sum_t<T> reduce_own_packs(const word_pack<T> *packs, uint64_t count, sum_t<T> total,
                                    Op op, hinted_loads loads)
{
    WG_NO_UNROLL
    for (uint64_t first = grid_thread_index(); first < count; first += BATCH * grid_threads()) {
        word_pack<T> batch[BATCH] = {};
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            if (first + j * grid_threads() < count)
                batch[j] = loads.load(packs + (first + j * grid_threads()));
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j) {
            const sum_t<T> with_pack = op(total, reduce_pack(batch[j], op));
            total = first + j * grid_threads() < count ? with_pack : total;
        }
    }
    return total;
}

template <class T, class Op>
WG_DEVICE sum_t<T> reduce_own_items(const packed_array<const T> values, sum_t<T> identity, Op op,
                                    hinted_loads loads)
{
    constexpr uint32_t WIDTH = PACK_ITEMS<T>;
    const uint64_t head = min_of(values.count, (WIDTH - values.misalignment()) % WIDTH);
    const uint64_t count = (values.count - head) / WIDTH;
    const word_pack<T> *packs = reinterpret_cast<const word_pack<T> *>(values.items + head);
    /* The items outside the whole packs go to the first threads. */
    const uint64_t thread = grid_thread_index();
    const uint64_t loose = thread < head ? thread : thread + count * WIDTH;
    const sum_t<T> loose_item = loose < values.count ? values.items[loose] : identity;
    return op(count <= grid_threads() ? reduce_own_packs<1>(packs, count, identity, op, loads)
                                      : reduce_own_packs<4>(packs, count, identity, op, loads),
              loose_item);
}

template <class T, class Op>
WG_KERNEL(MAX_BLOCK_THREADS)
reduce_blocks(reduce_params<T> params)
{
    using Sum = sum_t<T>;
    const Op op;
    const Sum identity = params.identity;
    reduce_header<Sum> &header = *block_shared<reduce_header<Sum>>();
    if (grid_blocks() > 1)
        allow_next_kernel();
    else
        wait_for_previous_kernel();
#if WG_HAS_CLUSTERS
    if (FITS_INBOX<T> && params.is_in_cluster)
        header.inbox.open();
#endif
    Sum total = wave_reduce(
        reduce_own_items(params.values, identity, op, hinted_loads(params.evicts_first)), op);
    if (lane_index() == 0)
        header.wave_totals[wave_index()] = total;
    block_sync();
    if (wave_index() == 0)
        total = wave_reduce(lane_index() < block_threads() / wave_width()
                                ? header.wave_totals[lane_index()]
                                : identity,
                            op);
#if WG_HAS_CLUSTERS
    if (FITS_INBOX<T> && params.is_in_cluster) {
        header.inbox.exchange(static_cast<uint64_t>(bits_of(total)));
        if (block_index() + 1 < grid_blocks() || wave_index() > 0)
            return;
        Sum of_block = lane_index() == block_index() ? total : identity;
        if (lane_index() < block_index())
            of_block = bit_cast<Sum>(static_cast<bits_t<Sum>>(header.inbox.words[lane_index()]));
        total = wave_reduce(of_block, op);
    }
#endif
    if (thread_index() > 0)
        return;
    if constexpr (HAS_ATOMICS<T, Op>) {
        if (params.adds_atomically) {
            wait_for_previous_kernel();
            atomic_add(params.totals, total);
            return;
        }
    }
    params.totals[params.is_in_cluster ? 0 : block_index()] = static_cast<T>(total);
}

/* A thread for each pack, but no more than `most`. */
uint32_t threads_for(uint64_t packs, uint32_t most, const reduce_call &call)
{
    return static_cast<uint32_t>(min_of(round_up(max_of(packs, 1), call.limits.wave_width), most));
}

/* A thread has one pack until each multiprocessor has a few blocks, and then more. */
uint32_t blocks_for(uint64_t packs, const reduce_call &call)
{
    const wg_reduce_policy &policy = call.policy;
    const uint64_t rows = max_of(divide_up(packs, policy.threads), 1);
    const uint64_t spread = min_of(rows, uint64_t{policy.min_blocks} * call.limits.multiprocessors);
    return static_cast<uint32_t>(min_of(max_of(spread, divide_up(rows, policy.thread_packs)),
                                        uint64_t{policy.max_blocks} * call.limits.multiprocessors));
}

template <class T, class Op>
void reduce_with(const wg_reduce_args &a, T identity, reduce_call &call)
{
    constexpr uint32_t SHARED_BYTES = sizeof(reduce_header<sum_t<T>>);
    const wg_reduce_policy &policy = call.policy;
    const uint64_t packs = a.count / PACK_ITEMS<T>;
    reduce_params<T> params = {{static_cast<const T *>(a.values), a.count},
                               static_cast<T *>(a.result),
                               identity,
                               false,
                               false,
                               false};
    if (a.count * sizeof(T) <= policy.block_max_bytes) {
        call.note_path("reduce/one block");
        call.launch(reduce_blocks<T, Op>,
                    {1, threads_for(packs, policy.small_threads, call), SHARED_BYTES}, params);
        return;
    }
#if WG_HAS_CLUSTERS
    const uint32_t cluster_blocks =
        FITS_INBOX<T> && a.count * sizeof(T) <= policy.cluster_max_bytes
            ? max_cluster_blocks(reduce_blocks<T, Op>, policy.small_threads)
            : 0;
    if (cluster_blocks > 0) {
        params.is_in_cluster = true;
        const uint32_t threads =
            threads_for(divide_up(packs, cluster_blocks), policy.small_threads, call);
        call.note_path("reduce/cluster");
        if (call.is_launching)
            call.error = launch_cluster(
                reduce_blocks<T, Op>, {cluster_blocks, threads, SHARED_BYTES}, call.stream, params);
        return;
    }
#endif
    const uint32_t blocks = blocks_for(packs, call);
    reduce_params<T> of_totals = params;
    params.evicts_first = a.count * sizeof(T) <= policy.evict_first_max_bytes;
    if constexpr (HAS_ATOMICS<T, Op>) {
        if (a.count * sizeof(T) <= policy.atomics_max_bytes) {
            params.adds_atomically = true;
            call.note_path("reduce/atomics");
            call.launch(clear_total<T>, {1, call.limits.wave_width}, params.totals);
            call.launch(reduce_blocks<T, Op>, {blocks, policy.threads, SHARED_BYTES, true}, params);
            return;
        }
    }
    params.totals = call.scratch.take<T>(blocks);
    of_totals.values = {params.totals, blocks};
    call.note_path("reduce/two launches");
    call.launch(reduce_blocks<T, Op>, {blocks, policy.threads, SHARED_BYTES}, params);
    call.launch(
        reduce_blocks<T, Op>,
        {1, threads_for(blocks / PACK_ITEMS<T>, MAX_BLOCK_THREADS, call), SHARED_BYTES, true},
        of_totals);
}

template <class T>
void reduce(const wg_reduce_args &a, reduce_call &call)
{
    if (a.count == 0 && !a.result)
        return;
    if (a.mode == WG_REDUCE_SUM)
        reduce_with<summand_t<T>, add>(a, 0, call);
    else
        reduce_with<T, larger>(a, lowest_of<T>(), call);
}

} // namespace
} // namespace wg

const wg_impl *wg_reduce_native(void)
{
#define ROW(id, T) WG_NATIVE_ROW(reduce, id, wg::reduce<T>),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
