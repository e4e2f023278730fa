/* What the host knows of a batch's rows, and the padding that a vendor's top-k leaves out. */
#ifndef WG_BASELINES_BATCH_SHAPE_CUH
#define WG_BASELINES_BATCH_SHAPE_CUH

#include <warpgauge/topk.h>

#include "baselines/indices.cuh"
#include "common/plain_segments.cuh"

namespace wg
{

inline uint64_t longest_row(const wg_batched_topk_args &a)
{
    return a.max_row_length > 0 ? min_of(a.max_row_length, a.count) : a.count;
}

inline bool has_equal_rows(const wg_batched_topk_args &a)
{
    return a.count % a.rows.count == 0 && longest_row(a) == a.count / a.rows.count;
}

template <class Bits>
WG_KERNEL(PLAIN_THREADS)
pad_rows(wg_batched_topk_args a)
{
    const plain_segments rows = {a.rows, a.count};
    for (uint64_t i = grid_thread_index(); i < a.rows.count * a.k; i += grid_threads())
        if (i % a.k >= rows.length(i / a.k)) {
            static_cast<Bits *>(a.result)[i] = 0;
            a.result_indices[i] = UINT32_MAX;
        }
}

template <class Bits>
wg_error pad_short_rows(const wg_batched_topk_args &a, wg_stream stream)
{
    if (has_equal_rows(a) && a.k <= longest_row(a))
        return nullptr;
    return launch(pad_rows<Bits>, striding_shape(a.rows.count * a.k), stream, a);
}

} // namespace wg

#endif
