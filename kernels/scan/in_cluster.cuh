/* The scan in one cluster, for small inputs. Each block has one tile, and sends its total straight
 * to the shared memory of the later ones. A meeting in device memory would take longer than all
 * the rest of such a scan. */
#ifndef WG_SCAN_IN_CLUSTER_CUH
#define WG_SCAN_IN_CLUSTER_CUH

#include "cluster.h"
#include "scan/tiles.cuh"

#if WG_HAS_CLUSTERS

namespace wg
{

template <class Sum>
struct alignas(PACK_BYTES) cluster_header {
    cluster_inbox inbox;
    Sum wave_totals[MAX_BLOCK_WAVES];
};

template <class T, class Op>
WG_KERNEL(MAX_BLOCK_THREADS)
scan_in_cluster(scan_params<T> params)
{
    using Sum = sum_t<T>;
    const Op op;
    cluster_header<Sum> &header = *block_shared<cluster_header<Sum>>();
    const wave_part<T> own = part_of_tile(params, &header + 1, block_index());
    own.start_loading(params);
    header.inbox.open();
    const tile_sums<Sum> sums = add_tile(params, own, header.wave_totals, op);
    header.inbox.exchange(bits_of(sums.total));
    Sum of_block = params.identity;
    if (lane_index() < block_index())
        of_block = bit_cast<Sum>(static_cast<bits_t<Sum>>(header.inbox.words[lane_index()]));
    own.scan_and_write(params, op(wave_reduce(of_block, op), sums.before_strip), op);
}

/* Returns false, and does nothing, if the input is not for a cluster or the device has none. */
template <class Op, class T>
bool run_in_cluster(scan_params<T> params, scan_call &call)
{
    constexpr uint32_t HEADER_BYTES = sizeof(cluster_header<sum_t<T>>);
    const wg_scan_policy &policy = call.policy;
    if (params.values.count * sizeof(T) >
        min_of(policy.cluster_max_bytes, policy.resident_max_bytes))
        return false;
    const uint32_t blocks = max_cluster_blocks(scan_in_cluster<T, Op>, policy.cluster_max_threads);
    if (blocks == 0)
        return false;
    const uint64_t packs = most_packs(params);
    const strip_shape tile(
        max_of(divide_up(packs, blocks), min_of(packs, policy.cluster_min_bytes / PACK_BYTES)),
        policy.cluster_max_threads, call);
    const launch_shape shape = {
        static_cast<uint32_t>(divide_up(params.values.packs(), tile.packs())), tile.threads,
        HEADER_BYTES + tile.packs() * PACK_BYTES};
    if (shape.shared_bytes > MAX_CLUSTER_SHARED_BYTES)
        return false;
    params.rows = tile.rows;
    call.note_path("scan/cluster");
    if (call.is_launching)
        call.error = launch_cluster(scan_in_cluster<T, Op>, shape, call.stream, params);
    return true;
}

} // namespace wg

#endif
#endif
