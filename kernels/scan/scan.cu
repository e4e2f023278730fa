/* The native scan. It reads the input once and writes the result once.
 *
 * Each block copies a tile into shared memory, reduces it, learns the total of all earlier
 * tiles, and scans the tile from there (tiles.cuh). The strategies differ in how it learns that
 * total:
 *
 * - In a cluster (in_cluster.cuh), for a small input on a device that has clusters. Blocks send
 *   their totals to each other's shared memory.
 * - Resident (resident.cuh), if the device has cooperative launches and enough shared memory. The
 *   blocks stay for the whole input, and read each other's totals round by round.
 * - Streaming (streaming.cuh), otherwise. Tiles use decoupled look-back (common/look_back.cuh).
 *   128-bit items always take this.
 *
 * Merrill and Garland, "Single-pass Parallel Prefix Scan with Decoupled Look-back", NVIDIA,
 * 2016. */
#include <warpgauge/scan.h>

#include "common/lowest.cuh"
#include "scan/in_cluster.cuh"
#include "scan/resident.cuh"
#include "scan/streaming.cuh"

namespace wg
{
namespace
{

template <class T, class Op>
void scan_with(const wg_scan_args &a, T identity, scan_call &call)
{
    scan_params<T> params = {};
    params.values = {static_cast<const T *>(a.values), a.count};
    params.result = static_cast<T *>(a.result);
    params.is_exclusive = a.mode == WG_EXCLUSIVE_SUM || a.mode == WG_EXCLUSIVE_MAX;
    params.identity = identity;
    if constexpr (sizeof(T) < 16) {
#if WG_HAS_CLUSTERS
        if (run_in_cluster<Op>(params, call))
            return;
#endif
        if (run_resident<Op>(params, call))
            return;
    }
    run_streaming<Op>(params, call);
}

template <class T>
void scan(const wg_scan_args &a, scan_call &call)
{
    if (a.count == 0)
        return;
    if (a.mode == WG_EXCLUSIVE_SUM || a.mode == WG_INCLUSIVE_SUM)
        scan_with<summand_t<T>, add>(a, 0, call);
    else
        scan_with<T, larger>(a, lowest_of<T>(), call);
}

} // namespace
} // namespace wg

const wg_impl *wg_scan_native(void)
{
#define ROW(id, T) WG_NATIVE_ROW(scan, id, wg::scan<T>),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
