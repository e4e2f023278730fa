/* Sorted results from a vendor's top-k that does not sort. It then writes to scratch, and the
 * vendor's sort follows. */
#ifndef WG_BASELINES_SELECT_THEN_SORT_CUH
#define WG_BASELINES_SELECT_THEN_SORT_CUH

#include <warpgauge/sort.h>
#include <warpgauge/topk.h>

#include "baselines/row.cuh"
#include "baselines/vendor_step.cuh"
#include "common/scratch.cuh"

namespace wg
{

/* SCRATCH_BYTES and SELECT are the top-k's. With nans_last it must give only the greatest NaN, so
 * that the sort need not replace any. */
template <auto SCRATCH_BYTES, auto SELECT>
struct select_then_sort {
    struct layout {
        wg_topk_args select;
        wg_sort_args sort;
        step_scratch for_steps;
        uint64_t bytes;
    };

    static layout lay_out(const wg_call *call, void *scratch)
    {
        const wg_topk_args &a = args_of<wg_topk_args>(call);
        scratch_carver carver = {scratch};
        layout l = {};
        l.select = a;
        l.sort.type = a.type;
        l.sort.value_type = a.with_indices ? wg_position_type(a.count) : WG_NO_TYPE;
        l.sort.descending = !a.smallest;
        l.sort.count = a.k;
        l.sort.keys = l.select.result = carver.take<char>(a.k * wg_type_size(a.type));
        l.sort.values = l.select.result_indices =
            carver.take<char>(a.k * wg_type_size(l.sort.value_type));
        l.sort.result = a.result;
        l.sort.result_values = a.result_indices;
        l.for_steps.bytes =
            max_of(SCRATCH_BYTES(call), vendor_scratch_bytes(wg_sort_vendor, l.sort, call->stream));
        l.for_steps.memory = carver.take<char>(l.for_steps.bytes);
        l.bytes = carver.bytes;
        return l;
    }

    static uint64_t scratch_bytes(const wg_call *call)
    {
        const wg_topk_args &a = args_of<wg_topk_args>(call);
        return a.k == 0 ? 0 : a.sorted ? lay_out(call, nullptr).bytes : SCRATCH_BYTES(call);
    }

    static wg_error launch(const wg_call *call)
    {
        const wg_topk_args &a = args_of<wg_topk_args>(call);
        if (a.k == 0)
            return nullptr;
        if (!a.sorted)
            return SELECT(call);
        const layout l = lay_out(call, call->scratch);
        const wg_call select = {&l.select, nullptr, l.for_steps.memory, l.for_steps.bytes,
                                call->stream};
        const wg_error error = SELECT(&select);
        return error ? error : launch_vendor(wg_sort_vendor, l.sort, l.for_steps, call->stream);
    }
};

} // namespace wg

#endif
