/* A plug-in: one more implementation in the shipped bench_scan, which is not built again.
 *     bench_scan --plugin=plugin_scan.so -a input_type=int32 -a elements=2^16 */
#include <warpgauge/kernel.h>
#include <warpgauge/plugin.h>
#include <warpgauge/scan.h>

/* One warp goes through the items, and carries its total from step to step. */
static __global__ void scan_in_one_warp(const uint32_t *in, uint32_t *out, uint64_t count)
{
    const auto width = static_cast<uint32_t>(warpSize);
    if (threadIdx.x >= width)
        return;
    uint32_t total = 0;
    for (uint64_t i = threadIdx.x; i - threadIdx.x < count; i += width) {
        const uint32_t own = i < count ? in[i] : 0;
        uint32_t sum = own;
        for (uint32_t distance = 1; distance < width; distance *= 2) {
            const uint32_t earlier = __shfl_up_sync(WG_ALL_LANES, sum, distance);
            sum += threadIdx.x >= distance ? earlier : 0;
        }
        if (i < count)
            out[i] = total + sum - own;
        total += __shfl_sync(WG_ALL_LANES, sum, warpSize - 1);
    }
}

static wg_error launch(const wg_call *call)
{
    const wg_scan_args &a = *static_cast<const wg_scan_args *>(call->args);
    if (a.mode != WG_EXCLUSIVE_SUM)
        return WG_UNSUPPORTED("it has only the exclusive sum");
    /* Enough threads for a warp of either width. */
    return wg_launch(scan_in_one_warp, 1, 64, call->stream, static_cast<const uint32_t *>(a.values),
                     static_cast<uint32_t *>(a.result), a.count);
}

static const wg_impl *my_rows()
{
    static const wg_impl rows[] = {{.name = "one_warp", .type = WG_INT32, .launch = launch}, {}};
    return rows;
}

WG_PLUGIN(WG_ROWS_FOR(wg_scan_args, my_rows))
