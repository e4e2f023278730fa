#include <cub/version.cuh>

#include <warpgauge/topk.h>

#include "cuda_error.h"
#include "gpu/two_phase.cuh"

/* CUB has a batched top-k from 3.5. Its long rows need the clusters of Hopper. */
#define WG_FIRST_OF(first, ...) first
#define WG_OLDEST_OF(archs) WG_FIRST_OF(archs, 0)
#if CUB_VERSION >= 300500 && WG_OLDEST_OF(__CUDA_ARCH_LIST__) >= 900

#include <cub/block/block_merge_sort.cuh>
#include <cub/device/device_batched_topk.cuh>
#include <cuda/iterator>
#include <cuda_bf16.h>

#include "baselines/batch_shape.cuh"
#include "baselines/float_codes.cuh"

namespace wg
{
namespace
{

constexpr uint32_t MAX_ROW_LENGTH = 1 << 21;
constexpr uint32_t MAX_SORTED_K = 4096;

/* CUB takes each row's iterator, and its length, from an iterator over the rows. */
template <class Iterator>
struct row_start {
    Iterator items;
    uint64_t stride;
    plain_segments rows; /* without offsets, rows are `stride` apart */

    __device__ Iterator operator()(int64_t row) const
    {
        const auto own = static_cast<uint64_t>(row);
        return items + static_cast<int64_t>(rows.segments.offsets ? rows.begin(own) : own * stride);
    }
};

template <class Iterator>
auto row_starts(Iterator items, uint64_t stride, plain_segments rows = {})
{
    return cuda::make_transform_iterator(cuda::counting_iterator<int64_t>{0},
                                         row_start<Iterator>{items, stride, rows});
}

struct row_length {
    plain_segments rows;

    __device__ int32_t operator()(int64_t row) const
    {
        return static_cast<int32_t>(rows.length(static_cast<uint64_t>(row)));
    }
};

/* CUB chooses its kernel by a bound on the rows that is known at compile time. */
template <int32_t BOUND, bool SMALLEST, class Keys, class Results>
cudaError_t select_within(const wg_batched_topk_args &a, Keys keys, Results result, void *scratch,
                          size_t &bytes, cudaStream_t stream)
{
    namespace execution = cuda::execution;
    namespace args = cuda::args;
    const auto env = cuda::std::execution::env{
        cuda::stream_ref{stream}, execution::require(execution::determinism::not_guaranteed,
                                                     execution::tie_break::unspecified,
                                                     execution::output_ordering::unsorted)};
    const auto longest = static_cast<int32_t>(longest_row(a));
    const plain_segments rows = {a.rows, a.count};
    const auto run = [&](auto lengths, plain_segments unequal_rows) {
        const auto from = row_starts(keys, longest_row(a), unequal_rows);
        const auto to = row_starts(result, a.k);
        const auto indices = cuda::make_constant_iterator(cuda::counting_iterator<uint32_t>{0});
        const auto chosen = row_starts(a.result_indices, a.k);
        const auto k = args::immediate{static_cast<int32_t>(min_of(a.k, longest_row(a))),
                                       args::bounds<1, BOUND>()};
        const auto count = args::immediate{static_cast<int64_t>(a.rows.count)};
        using topk = cub::DeviceBatchedTopK;
        if constexpr (SMALLEST)
            return topk::MinPairs(scratch, bytes, from, to, indices, chosen, lengths, k, count,
                                  env);
        else
            return topk::MaxPairs(scratch, bytes, from, to, indices, chosen, lengths, k, count,
                                  env);
    };
    if (has_equal_rows(a))
        return run(args::immediate{longest, args::bounds<1, BOUND>()}, {});
    const auto lengths =
        cuda::make_transform_iterator(cuda::counting_iterator<int64_t>{0}, row_length{rows});
    return run(args::deferred_sequence{lengths, args::bounds<0, BOUND>(), args::bounds(0, longest)},
               rows);
}

template <bool SMALLEST, class Keys, class Results>
cudaError_t select(const wg_batched_topk_args &a, Keys keys, Results result, void *scratch,
                   size_t &bytes, cudaStream_t stream)
{
    const auto within = longest_row(a) <= 256    ? select_within<256, SMALLEST, Keys, Results>
                        : longest_row(a) <= 1024 ? select_within<1024, SMALLEST, Keys, Results>
                        : longest_row(a) <= 4096
                            ? select_within<4096, SMALLEST, Keys, Results>
                            : select_within<MAX_ROW_LENGTH, SMALLEST, Keys, Results>;
    return within(a, keys, result, scratch, bytes, stream);
}

template <class T>
cudaError_t select_unsorted(const wg_batched_topk_args &a, void *scratch, size_t &bytes,
                            cudaStream_t stream)
{
    using Bits = bits_t<T>;
    const auto encode = float_to_code<Bits>::of(a.type, a.smallest, true);
    if (a.nans_last)
        return select<false>(
            a, cuda::make_transform_iterator(static_cast<const Bits *>(a.keys), encode),
            cuda::make_transform_output_iterator(static_cast<Bits *>(a.result),
                                                 code_to_float<Bits>{encode.flip}),
            scratch, bytes, stream);
    const T *keys = static_cast<const T *>(a.keys);
    T *result = static_cast<T *>(a.result);
    return a.smallest ? select<true>(a, keys, result, scratch, bytes, stream)
                      : select<false>(a, keys, result, scratch, bytes, stream);
}

/* CUB's top-k does not sort, and its segmented sort waits for the device. So a block sorts each
 * row's results with CUB's block sort. */
template <class Bits, uint32_t THREADS, uint32_t ITEMS>
WG_KERNEL(THREADS)
sort_rows(wg_batched_topk_args a, float_to_code<Bits> encode)
{
    using block_sort = cub::BlockMergeSort<Bits, THREADS, ITEMS, uint32_t>;
    __shared__ typename block_sort::TempStorage storage;
    const uint64_t count = min_of(plain_segments{a.rows, a.count}.length(block_index()), a.k);
    Bits *keys = static_cast<Bits *>(a.result) + block_index() * a.k;
    uint32_t *indices = a.result_indices + block_index() * a.k;
    Bits codes[ITEMS] = {};
    uint32_t own_indices[ITEMS] = {};
    WG_UNROLL
    for (uint32_t j = 0; j < ITEMS; ++j)
        if (const uint32_t i = thread_index() * ITEMS + j; i < count) {
            codes[j] = encode(keys[i]);
            own_indices[j] = indices[i];
        }
    /* The sort is stable, so the zeros beyond the count stay there. */
    block_sort(storage).StableSort(codes, own_indices, cuda::std::greater<Bits>{});
    WG_UNROLL
    for (uint32_t j = 0; j < ITEMS; ++j)
        if (const uint32_t i = thread_index() * ITEMS + j; i < count) {
            keys[i] = code_to_float<Bits>{encode.flip}(codes[j]);
            indices[i] = own_indices[j];
        }
}

template <class Bits>
wg_error sort_results(const wg_batched_topk_args &a, wg_stream stream)
{
    const auto run = [&](auto kernel, uint32_t threads) {
        return launch(kernel, {static_cast<uint32_t>(a.rows.count), threads}, stream, a,
                      float_to_code<Bits>::of(a.type, a.smallest, a.nans_last));
    };
    return a.k <= 64     ? run(sort_rows<Bits, 32, 2>, 32)
           : a.k <= 512  ? run(sort_rows<Bits, 128, 4>, 128)
           : a.k <= 2048 ? run(sort_rows<Bits, 512, 4>, 512)
                         : run(sort_rows<Bits, 512, MAX_SORTED_K / 512>, 512);
}

/* Why CUB cannot serve the call, or null. */
wg_error limit_of(const wg_batched_topk_args &a)
{
    if (longest_row(a) > MAX_ROW_LENGTH || a.rows.count > INT32_MAX)
        return WG_UNSUPPORTED(
            "cub::DeviceBatchedTopK takes up to 2^31 - 1 rows of up to 2^21 keys");
    if (a.sorted && a.k > MAX_SORTED_K)
        return WG_UNSUPPORTED("this baseline sorts a k of up to 4096");
    return nullptr;
}

/* A benchmark always says how long its rows are. It skips a case that CUB cannot serve, as it must
 * not time the stand-in under CUB's name. Any other caller gets the stand-in. */
bool needs_stand_in(const wg_batched_topk_args &a)
{
    return a.count == 0 || a.k == 0 || a.rows.count == 0 || (a.max_row_length == 0 && limit_of(a));
}

template <class T>
uint64_t scratch_bytes(const wg_call *call)
{
    const wg_batched_topk_args &a = args_of<wg_batched_topk_args>(call);
    if (needs_stand_in(a))
        return wg_batched_topk_sort_then_take()->scratch_bytes(call);
    return limit_of(a) ? 0 : two_phase_scratch_bytes<select_unsorted<T>>(call);
}

template <class T>
wg_error batched_topk(const wg_call *call)
{
    const wg_batched_topk_args &a = args_of<wg_batched_topk_args>(call);
    if (needs_stand_in(a))
        return wg_batched_topk_sort_then_take()->launch(call);
    wg_error error = limit_of(a);
    if (!error)
        error = launch_two_phase<select_unsorted<T>>(call);
    if (!error)
        error = pad_short_rows<bits_t<T>>(a, call->stream);
    return error || !a.sorted || a.k == 1 ? error : sort_results<bits_t<T>>(a, call->stream);
}

template <wg_type TYPE, class T>
wg_impl row()
{
    return vendor_row<wg_batched_topk_args_error, TYPE, batched_topk<T>, scratch_bytes<T>>(
        "cub::DeviceBatchedTopK");
}

} // namespace
} // namespace wg

/* Each type is slow to compile, so only those of language models have CUB's row. */
const wg_impl *wg_batched_topk_vendor(void)
{
    /* CUB selects by the bits of a float, so one of the 16-bit floats serves for both. */
    static const wg_impl rows[] = {
        wg::row<WG_FLOAT, float>(),
        wg::row<WG_HALF, __nv_bfloat16>(),
        wg::row<WG_BFLOAT16, __nv_bfloat16>(),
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
