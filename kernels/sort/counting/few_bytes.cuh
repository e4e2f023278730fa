/* The counting sort in one launch, for a few thousand keys of 8 bits. Every block counts all the
 * keys, which takes less time than a second launch, and writes its own part of the result. */
#ifndef WG_SORT_COUNTING_FEW_BYTES_CUH
#define WG_SORT_COUNTING_FEW_BYTES_CUH

#include "sort/histogram.cuh"

namespace wg
{

constexpr uint32_t FEW_BYTES_THREADS = 512;

struct few_bytes_counters {
    uint32_t of_keys[BYTE_VALUES];
    uint32_t starts[BYTE_VALUES]; /* of each code's keys in the result */
    uint32_t wave_totals[MAX_BLOCK_WAVES];
};

WG_KERNEL(FEW_BYTES_THREADS) count_and_fill_bytes(sort_params<uint8_t> params)
{
    few_bytes_counters &counters = *block_shared<few_bytes_counters>();
    const bool has_code = thread_index() < BYTE_VALUES;
    if (has_code)
        counters.of_keys[thread_index()] = 0;
    block_sync();
    visit_chunk(params.input.keys, params.count, params.count, 0, FEW_BYTES_THREADS,
                [&](uint8_t key) { atomic_add(&counters.of_keys[key], 1U); });
    block_sync();
    const uint32_t start =
        block_exclusive_sum(has_code ? counters.of_keys[thread_index() ^ params.encoding.flip] : 0,
                            counters.wave_totals);
    if (has_code)
        counters.starts[thread_index()] = start;
    block_sync();

    const uint32_t place = block_index() * FEW_BYTES_THREADS + thread_index();
    uint32_t code = 0;
    WG_UNROLL
    for (uint32_t step = BYTE_VALUES / 2; step > 0; step /= 2)
        code += counters.starts[code + step] <= place ? step : 0;
    if (place < params.count)
        params.result.keys[place] = static_cast<uint8_t>(code ^ params.encoding.flip);
}

/* Does nothing and returns false if there are values, or too many keys. */
inline bool sort_few_bytes(const sort_params<uint8_t> &params, sort_call &call)
{
    if (params.value_bytes > 0 || params.count > call.policy.max_few_bytes)
        return false;
    const auto blocks = static_cast<uint32_t>(divide_up(params.count, FEW_BYTES_THREADS));
    call.note_path("sort/counting in one launch");
    call.launch(count_and_fill_bytes, {blocks, FEW_BYTES_THREADS, sizeof(few_bytes_counters)},
                params);
    return true;
}

} // namespace wg

#endif
