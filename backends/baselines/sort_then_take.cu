/* Top-k for a vendor that has none: sort all keys with its sort, and take the first k. */
#include <warpgauge/sort.h>
#include <warpgauge/topk.h>

#include "baselines/indices.cuh"
#include "baselines/row.cuh"
#include "baselines/vendor_step.cuh"
#include "common/scratch.cuh"

namespace wg
{
namespace
{

struct layout {
    void *indices;
    wg_sort_args sort;
    step_scratch for_sort;
    uint64_t bytes;
};

layout lay_out(const wg_call *call, void *scratch)
{
    const wg_topk_args &a = args_of<wg_topk_args>(call);
    scratch_carver carver = {scratch};
    layout l = {};
    l.sort.type = a.type;
    l.sort.value_type = a.with_indices ? wg_position_type(a.count) : WG_NO_TYPE;
    l.sort.descending = !a.smallest;
    l.sort.nans_last = a.nans_last;
    l.sort.keys = a.keys;
    l.sort.count = a.count;
    l.sort.result = carver.take<char>(a.count * wg_type_size(a.type));
    l.sort.values = l.indices = carver.take<char>(a.count * wg_type_size(l.sort.value_type));
    l.sort.result_values = carver.take<char>(a.count * wg_type_size(l.sort.value_type));
    l.for_sort.bytes = vendor_scratch_bytes(wg_sort_vendor, l.sort, call->stream);
    l.for_sort.memory = carver.take<char>(l.for_sort.bytes);
    l.bytes = carver.bytes;
    return l;
}

uint64_t scratch_bytes(const wg_call *call)
{
    return args_of<wg_topk_args>(call).k ? lay_out(call, nullptr).bytes : 0;
}

template <class T>
WG_KERNEL(PLAIN_THREADS)
take(T *to, const T *from, uint64_t count)
{
    for (uint64_t i = grid_thread_index(); i < count; i += grid_threads())
        to[i] = from[i];
}

wg_error take_first(void *to, const void *from, wg_type type, uint64_t count, wg_stream stream)
{
    return with_arithmetic_type(wg_is_16_bit_float(type) ? WG_UINT16 : type, [&](auto zero) {
        using Bits = bits_t<decltype(zero)>;
        return launch(take<Bits>, plain_shape(count), stream, static_cast<Bits *>(to),
                      static_cast<const Bits *>(from), count);
    });
}

wg_error sort_then_take(const wg_call *call)
{
    const wg_topk_args &a = args_of<wg_topk_args>(call);
    if (a.k == 0)
        return nullptr;
    const layout l = lay_out(call, call->scratch);
    wg_error error = a.with_indices ? write_indices(l.indices, a.count, call->stream) : nullptr;
    if (!error)
        error = launch_vendor(wg_sort_vendor, l.sort, l.for_sort, call->stream);
    if (!error)
        error = take_first(a.result, l.sort.result, a.type, a.k, call->stream);
    if (!error && a.with_indices)
        error = take_first(a.result_indices, l.sort.result_values, l.sort.value_type, a.k,
                           call->stream);
    return error;
}

} // namespace
} // namespace wg

const wg_impl *wg_topk_sort_then_take(void)
{
    static const wg_impl rows[] = {
        wg::stand_in_row<wg_topk_args_error, wg::sort_then_take, wg::scratch_bytes>(
            "sort-then-take"),
        {}};
    return rows;
}
