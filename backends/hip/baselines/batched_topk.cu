#include <warpgauge/topk.h>

#if __has_include(<rocprim/device/device_segmented_topk.hpp>)

#include "rocprim.cuh"

#include <rocprim/device/device_segmented_topk.hpp>

#include "baselines/batch_shape.cuh"
#include "baselines/float_codes.cuh"

namespace wg
{
namespace
{

/* rocPRIM needs k keys in every row. It is shown the others as empty, which it leaves alone. */
struct row_border {
    plain_segments rows;
    uint64_t k;
    bool is_end;

    WG_DEVICE uint32_t operator()(uint32_t row) const
    {
        return static_cast<uint32_t>(rows.begin(row + (is_end && rows.length(row) > k ? 1 : 0)));
    }
};

/* Where the rows are unequal, the index counts from the batch's start until finish_rows. */
struct index_in_row {
    uint32_t equal_length; /* or 0 */

    WG_DEVICE uint32_t operator()(uint32_t position) const
    {
        return equal_length ? position % equal_length : position;
    }
};

template <class Function>
auto mapped_counts(Function function)
{
    return rocprim::make_transform_iterator(rocprim::counting_iterator<uint32_t>(0), function);
}

template <bool LARGEST, class Keys, class T>
hipError_t select(const wg_batched_topk_args &a, Keys keys, T *result, void *scratch, size_t &bytes,
                  hipStream_t stream)
{
    constexpr bool IS_ORDERED = false;
    const plain_segments rows = {a.rows, a.count};
    const index_in_row indices = {has_equal_rows(a) ? static_cast<uint32_t>(longest_row(a)) : 0};
    return rocprim::segmented_topk_pairs<rocprim::default_config, LARGEST, IS_ORDERED>(
        scratch, bytes, keys, result, mapped_counts(indices), a.result_indices,
        static_cast<uint32_t>(a.count), static_cast<uint32_t>(a.k),
        static_cast<uint32_t>(a.rows.count), mapped_counts(row_border{rows, a.k, false}),
        mapped_counts(row_border{rows, a.k, true}), {}, stream);
}

template <class T>
hipError_t select_unsorted(const wg_batched_topk_args &a, void *scratch, size_t &bytes,
                           hipStream_t stream)
{
    using Bits = bits_t<T>;
    if (a.nans_last)
        return select<true>(
            a,
            rocprim::make_transform_iterator(static_cast<const Bits *>(a.keys),
                                             float_to_code<Bits>::of(a.type, a.smallest, true)),
            static_cast<Bits *>(a.result), scratch, bytes, stream);
    const T *keys = static_cast<const T *>(a.keys);
    T *result = static_cast<T *>(a.result);
    return a.smallest ? select<false>(a, keys, result, scratch, bytes, stream)
                      : select<true>(a, keys, result, scratch, bytes, stream);
}

/* Takes the short rows whole, and turns the others' codes and positions into keys and indices. */
template <class Bits>
WG_KERNEL(PLAIN_THREADS)
finish_rows(wg_batched_topk_args a, code_to_float<Bits> decode, bool are_rows_equal)
{
    const plain_segments rows = {a.rows, a.count};
    Bits *result = static_cast<Bits *>(a.result);
    for (uint64_t i = grid_thread_index(); i < a.rows.count * a.k; i += grid_threads()) {
        const uint64_t begin = rows.begin(i / a.k);
        const uint64_t length = rows.length(i / a.k);
        const uint64_t slot = i % a.k;
        if (length <= a.k) {
            result[i] = slot < length ? static_cast<const Bits *>(a.keys)[begin + slot] : Bits{0};
            a.result_indices[i] = slot < length ? static_cast<uint32_t>(slot) : UINT32_MAX;
            continue;
        }
        if (a.nans_last)
            result[i] = decode(result[i]);
        if (!are_rows_equal)
            a.result_indices[i] -= static_cast<uint32_t>(begin);
    }
}

/* For sorted results, rocPRIM's own call sorts whole rows too. */
bool sorts_rows(const wg_batched_topk_args &a)
{
    return (a.sorted && a.k > 1) || a.k == 0 || a.rows.count == 0;
}

bool needs_select(const wg_batched_topk_args &a)
{
    return a.k < longest_row(a) && a.count <= UINT32_MAX && a.rows.count <= UINT32_MAX;
}

template <class T>
uint64_t scratch_bytes(const wg_call *call)
{
    const wg_batched_topk_args &a = args_of<wg_batched_topk_args>(call);
    if (sorts_rows(a))
        return wg_batched_topk_sort_then_take()->scratch_bytes(call);
    return needs_select(a) ? two_phase_scratch_bytes<select_unsorted<T>>(call) : 0;
}

template <class T>
wg_error batched_topk(const wg_call *call)
{
    using Bits = bits_t<T>;
    const wg_batched_topk_args &a = args_of<wg_batched_topk_args>(call);
    if (sorts_rows(a))
        return wg_batched_topk_sort_then_take()->launch(call);
    if (a.count > UINT32_MAX || a.rows.count > UINT32_MAX)
        return WG_UNSUPPORTED("this baseline takes fewer than 2^32 keys and rows");
    const wg_error error = needs_select(a) ? launch_two_phase<select_unsorted<T>>(call) : nullptr;
    if (error || (needs_select(a) && has_equal_rows(a) && !a.nans_last))
        return error;
    return launch(finish_rows<Bits>, striding_shape(a.rows.count * a.k), call->stream, a,
                  code_to_float<Bits>{float_to_code<Bits>::of(a.type, a.smallest, true).flip},
                  has_equal_rows(a));
}

template <wg_type TYPE, class T>
wg_impl row()
{
    return vendor_row<wg_batched_topk_args_error, TYPE, batched_topk<T>, scratch_bytes<T>>(
        "rocprim::segmented_topk");
}

} // namespace
} // namespace wg

/* As on CUDA, only the types of language models have the vendor's row. */
const wg_impl *wg_batched_topk_vendor(void)
{
    static const wg_impl rows[] = {
        wg::row<WG_FLOAT, float>(),
        wg::row<WG_HALF, rocprim::half>(),
        wg::row<WG_BFLOAT16, rocprim::half>(),
        *wg_batched_topk_sort_then_take(),
        wg::on_request(*wg_batched_topk_sort_then_take(), "sort_then_take"),
        {}};
    return rows;
}

#else

const wg_impl *wg_batched_topk_vendor(void)
{
    return wg_batched_topk_sort_then_take();
}

#endif
