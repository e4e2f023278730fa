/* Batched top-k for a vendor that has none. Its flat sort orders all items by key and then, stably,
 * by row, and the first k of each row are taken. Its segmented radix sort would be simpler, but
 * gives each row one block, which leaves most of a GPU idle when there are a few long rows. */
#include <warpgauge/sort.h>
#include <warpgauge/topk.h>

#include "baselines/indices.cuh"
#include "baselines/row.cuh"
#include "baselines/vendor_step.cuh"
#include "common/plain_segments.cuh"
#include "common/scratch.cuh"

namespace wg
{
namespace
{

struct layout {
    wg_sort_args by_key; /* its values are the items' positions */
    wg_sort_args by_row; /* reuses the first sort's buffers */
    void *positions;
    void *row_numbers;
    step_scratch for_sorts;
    uint64_t bytes;
};

layout lay_out(const wg_call *call, void *scratch)
{
    const wg_batched_topk_args &a = args_of<wg_batched_topk_args>(call);
    const wg_type position_type = wg_position_type(a.count);
    const wg_type row_type = a.rows.count <= 1U << 8    ? WG_UINT8
                             : a.rows.count <= 1U << 16 ? WG_UINT16
                                                        : wg_position_type(a.rows.count);
    scratch_carver carver = {scratch};
    layout l = {};
    l.positions = carver.take<char>(a.count * wg_type_size(position_type));
    l.row_numbers = carver.take<char>(a.count * wg_type_size(row_type));
    void *keys = carver.take<char>(a.count * max_of(wg_type_size(a.type), wg_type_size(row_type)));
    void *ranked = carver.take<char>(a.count * wg_type_size(position_type));
    l.by_key = {a.type,  position_type, !a.smallest, a.keys,     l.positions,
                a.count, keys,          ranked,      a.nans_last};
    l.by_row = {row_type, position_type, false, l.row_numbers, ranked, a.count, keys, l.positions};
    l.for_sorts.bytes = max_of(vendor_scratch_bytes(wg_sort_vendor, l.by_key, call->stream),
                               vendor_scratch_bytes(wg_sort_vendor, l.by_row, call->stream));
    l.for_sorts.memory = carver.take<char>(l.for_sorts.bytes);
    l.bytes = carver.bytes;
    return l;
}

bool has_results(const wg_batched_topk_args &a)
{
    return a.k > 0 && a.rows.count > 0;
}

uint64_t scratch_bytes(const wg_call *call)
{
    return has_results(args_of<wg_batched_topk_args>(call)) ? lay_out(call, nullptr).bytes : 0;
}

WG_DEVICE uint64_t position_at(const void *positions, uint64_t count, uint64_t i)
{
    return plain_segments{{positions, count}, count}.begin(i);
}

template <class Row>
WG_KERNEL(PLAIN_THREADS)
find_rows(Row *numbers, const void *positions, plain_segments rows)
{
    for (uint64_t i = grid_thread_index(); i < rows.items; i += grid_threads())
        numbers[i] = static_cast<Row>(rows.holding(position_at(positions, rows.items, i)));
}

template <class Bits>
WG_KERNEL(PLAIN_THREADS)
take(wg_batched_topk_args a, const void *positions)
{
    const plain_segments rows = {a.rows, a.count};
    for (uint64_t i = grid_thread_index(); i < a.rows.count * a.k; i += grid_threads()) {
        const uint64_t begin = rows.begin(i / a.k);
        const bool exists = i % a.k < rows.length(i / a.k);
        const uint64_t item = exists ? position_at(positions, a.count, begin + i % a.k) : 0;
        static_cast<Bits *>(a.result)[i] = exists ? static_cast<const Bits *>(a.keys)[item] : 0;
        a.result_indices[i] = exists ? static_cast<uint32_t>(item - begin) : UINT32_MAX;
    }
}

wg_error rank_keys(const wg_batched_topk_args &a, const layout &l, wg_stream stream)
{
    const wg_error error = write_indices(l.positions, a.count, stream);
    return error ? error : launch_vendor(wg_sort_vendor, l.by_key, l.for_sorts, stream);
}

wg_error group_by_row(const wg_batched_topk_args &a, const layout &l, wg_stream stream)
{
    const wg_error error = with_type(l.by_row.type, [&](auto zero) {
        using Row = bits_t<decltype(zero)>;
        return launch(find_rows<Row>, plain_shape(a.count), stream,
                      static_cast<Row *>(l.row_numbers), l.by_row.values,
                      plain_segments{a.rows, a.count});
    });
    return error ? error : launch_vendor(wg_sort_vendor, l.by_row, l.for_sorts, stream);
}

wg_error sort_then_take(const wg_call *call)
{
    const wg_batched_topk_args &a = args_of<wg_batched_topk_args>(call);
    if (!has_results(a))
        return nullptr;
    const layout l = lay_out(call, call->scratch);
    const bool has_rows = a.rows.count > 1;
    wg_error error = rank_keys(a, l, call->stream);
    if (!error && has_rows)
        error = group_by_row(a, l, call->stream);
    return error
               ? error
               : with_arithmetic_type(
                     wg_is_16_bit_float(a.type) ? WG_UINT16 : a.type, [&](auto zero) {
                         return launch(take<bits_t<decltype(zero)>>,
                                       plain_shape(a.rows.count * a.k), call->stream, a,
                                       has_rows ? l.by_row.result_values : l.by_key.result_values);
                     });
}

} // namespace
} // namespace wg

const wg_impl *wg_batched_topk_sort_then_take(void)
{
    static const wg_impl rows[] = {
        wg::stand_in_row<wg_batched_topk_args_error, wg::sort_then_take, wg::scratch_bytes>(
            "sort-then-take"),
        {}};
    return rows;
}
