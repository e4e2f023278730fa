/* The standard library's stable sort, on one segment after another. It has the same passes around
 * it as the GPUs' vendors, so that those are tested without a GPU. */
#include <warpgauge/sort.h>

#include "baselines/adapted_sort.cuh"
#include "baselines/vendor_step.cuh"
#include "items.h"

namespace
{

uint64_t scratch_bytes(const wg_call *call)
{
    const wg_sort_args &whole = wg::args_of<wg_segmented_sort_args>(call).sort;
    return wg::vendor_scratch_bytes(wg_sort_vendor, whole, call->stream);
}

wg_error segmented_sort(const wg_call *call)
{
    const wg_segmented_sort_args &a = wg::args_of<wg_segmented_sort_args>(call);
    if (a.sort.count == 0)
        return nullptr;
    const auto offset = [&](uint64_t i) -> uint64_t {
        return a.sort.count > UINT32_MAX ? static_cast<const uint64_t *>(a.segments.offsets)[i]
                                         : static_cast<const uint32_t *>(a.segments.offsets)[i];
    };
    wg_error error = nullptr;
    for (uint64_t i = 0; !error && i < a.segments.count; ++i) {
        wg_sort_args segment = a.sort;
        segment.keys = wg::item_at(a.sort.keys, a.sort.type, offset(i));
        segment.result = wg::item_at(a.sort.result, a.sort.type, offset(i));
        segment.values = wg::item_at(a.sort.values, a.sort.value_type, offset(i));
        segment.result_values = wg::item_at(a.sort.result_values, a.sort.value_type, offset(i));
        segment.count = offset(i + 1) - offset(i);
        error = wg::launch_vendor(wg_sort_vendor, segment, {call->scratch, call->scratch_bytes},
                                  call->stream);
    }
    return error;
}

wg::plain_sort plain()
{
    return {scratch_bytes, segmented_sort, false};
}

} // namespace

const wg_impl *wg_segmented_sort_vendor(void)
{
    static const wg_impl rows[] = {
        wg::segmented_sort_row<wg_segmented_sort_args_error, WG_NO_TYPE, plain>::of(
            "std::stable_sort"),
        {}};
    return rows;
}
