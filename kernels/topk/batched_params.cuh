/* What the kernels of batched top-k share. */
#ifndef WG_TOPK_BATCHED_PARAMS_CUH
#define WG_TOPK_BATCHED_PARAMS_CUH

#include "common/native.cuh"
#include "common/offsets.cuh"
#include "topk/batched_policy.h"
#include "topk/sort_results.cuh"

namespace wg
{

using batched_call = native_call<wg_batched_topk_policy>;

constexpr uint32_t NO_INDEX = UINT32_MAX;

template <class Bits>
struct batched_params {
    packed_array<const Bits> keys;
    segment_offsets offsets;
    uint32_t rows;
    uint32_t mean_length; /* rounded down */
    uint32_t max_length;  /* as far as the host knows */
    bool are_rows_equal;
    topk_encoding<Bits> encoding;
    uint64_t k;
    Bits *result;
    uint32_t *result_indices;

    WG_DEVICE uint64_t begin(uint32_t row) const
    {
        return are_rows_equal ? uint64_t{row} * mean_length : offsets[row];
    }

    WG_DEVICE uint32_t length(uint32_t row) const
    {
        return are_rows_equal ? mean_length
                              : static_cast<uint32_t>(offsets[row + 1] - offsets[row]);
    }

    WG_DEVICE void store(uint32_t row, uint64_t slot, Bits key, uint32_t index) const
    {
        result[row * k + slot] = key;
        result_indices[row * k + slot] = index;
    }
};

/* Whether blocks would have to take turns. */
template <class Bits>
bool has_many_rows(const batched_params<Bits> &params, const batched_call &call)
{
    return params.rows > 4 * call.limits.multiprocessors;
}

template <class Bits>
WG_ANYWHERE result_rows<Bits> results_of(const batched_params<Bits> &params)
{
    return {params.result,
            params.result_indices,
            false,
            params.encoding,
            params.k,
            params.rows,
            params.are_rows_equal && params.k <= params.mean_length ? segment_offsets{}
                                                                    : params.offsets};
}

} // namespace wg

#endif
