/* The counting sort's first kernels, which count how often each code occurs in each chunk. */
#ifndef WG_SORT_COUNTING_COUNTS_CUH
#define WG_SORT_COUNTING_COUNTS_CUH

#include "sort/histogram.cuh"

namespace wg
{

constexpr uint32_t WIDE_VALUES = BYTE_VALUES * BYTE_VALUES;

struct code_counts {
    uint32_t *of_values; /* [chunk][code] */
    uint32_t *of_groups; /* [chunk][group]; only for 16-bit keys */
    uint32_t chunks;
    uint64_t chunk_keys;
};

/* Each byte value has a counter in every bank of shared memory, so no two lanes ever conflict. */
constexpr uint32_t BANKS = 32;

WG_KERNEL(MAX_BLOCK_THREADS)
count_bytes(sort_params<uint8_t> params, code_counts counted)
{
    allow_next_kernel();
    uint32_t *counters = block_shared<uint32_t>();
    for (uint32_t i = thread_index(); i < BYTE_VALUES * BANKS; i += block_threads())
        counters[i] = 0;
    block_sync();
    const uint32_t bank = thread_index() % BANKS;
    visit_chunk(params.input.keys, params.count, counted.chunk_keys, block_index(), block_threads(),
                [&](uint8_t key) { atomic_add(&counters[key * BANKS + bank], 1U); });
    block_sync();
    if (thread_index() >= BYTE_VALUES)
        return;
    uint32_t total = 0;
    WG_UNROLL
    for (uint32_t i = 0; i < BANKS; ++i)
        total += counters[(thread_index() ^ params.encoding.flip) * BANKS + (bank ^ i)];
    counted.of_values[block_index() * BYTE_VALUES + thread_index()] = total;
}

/* The counter of a 16-bit code. The multiplier leaves a gap about every 31 counters, so codes
 * that differ only in their high bits fall into different banks. */
WG_ANYWHERE constexpr uint32_t counter_of(uint32_t value)
{
    return value * 33827 >> 15;
}

constexpr uint32_t slice_bytes(uint32_t values)
{
    return 4 * (counter_of(values) + 1);
}

/* Between a float and a signed integer of the same order, in either direction. -0 becomes -1. */
WG_DEVICE uint16_t fold_half(uint16_t bits)
{
    return bits & SIGN_BIT<uint16_t> ? bits ^ 0x7FFF : bits;
}

/* Shared memory cannot hold counters for all 16-bit codes. The codes are therefore cut into
 * slices, and each chunk is read by one block for each slice. */
template <bool IS_FLOAT>
WG_KERNEL(MAX_BLOCK_THREADS)
count_slices(sort_params<uint16_t> params, uint32_t slice_values, code_counts counted)
{
    allow_next_kernel();
    uint32_t *counters = block_shared<uint32_t>();
    const uint32_t slices = WIDE_VALUES / slice_values;
    const uint32_t chunk = block_index() / slices;
    const uint32_t first = block_index() % slices * slice_values;
    for (uint32_t i = thread_index(); i < counter_of(slice_values); i += block_threads())
        counters[i] = 0;
    block_sync();
    const uint32_t to_slice = params.encoding.flip ^ first;
    /* Keys of other slices go to one spare counter, which costs less than a branch. */
    visit_chunk(params.input.keys, params.count, counted.chunk_keys, chunk, block_threads(),
                [&](uint16_t key) {
                    key = IS_FLOAT ? fold_half(params.nans(key)) : key;
                    atomic_add(&counters[counter_of(min_of(key ^ to_slice, slice_values))], 1U);
                });
    block_sync();
    for (uint32_t group = wave_index(); group < slice_values / BYTE_VALUES;
         group += block_threads() / wave_width()) {
        uint32_t total = 0;
        for (uint32_t column = 0; column < BYTE_VALUES; column += wave_width()) {
            const uint32_t value = group * BYTE_VALUES + column + lane_index();
            const uint32_t count = counters[counter_of(value)];
            counted.of_values[chunk * WIDE_VALUES + first + value] = count;
            total += count;
        }
        total = wave_total(total);
        if (lane_index() == 0)
            counted.of_groups[chunk * BYTE_VALUES + first / BYTE_VALUES + group] = total;
    }
}

inline code_counts count_values(const sort_params<uint8_t> &params, sort_call &call)
{
    const uint64_t chunk_keys =
        chunk_keys_for(params.count, call.limits.multiprocessors, call.policy.min_count_block_keys);
    const uint32_t chunks = static_cast<uint32_t>(divide_up(params.count, chunk_keys));
    const code_counts counted = {call.scratch.take<uint32_t>(uint64_t{chunks} * BYTE_VALUES),
                                 nullptr, chunks, chunk_keys};
    call.launch(count_bytes,
                {chunks, call.policy.count_threads, BYTE_VALUES * BANKS * sizeof(uint32_t)}, params,
                counted);
    return counted;
}

inline code_counts count_values(const sort_params<uint16_t> &params, sort_call &call)
{
    const uint32_t multiprocessors = call.limits.multiprocessors;
    uint32_t slice_values = call.policy.max_slice_values;
    while (slice_bytes(slice_values) > call.limits.shared_bytes)
        slice_values /= 2;
    /* The counts of one chunk take 256 KB, so a chunk pays only if it has many keys. */
    const uint64_t chunk_keys =
        chunk_keys_for(params.count, max_of(multiprocessors * slice_values / WIDE_VALUES, 1),
                       2 * call.policy.min_count_block_keys);
    const uint32_t chunks = static_cast<uint32_t>(divide_up(params.count, chunk_keys));
    while (slice_values > BYTE_VALUES &&
           2 * chunks * (WIDE_VALUES / slice_values) <= multiprocessors)
        slice_values /= 2;
    const code_counts counted = {call.scratch.take<uint32_t>(uint64_t{chunks} * WIDE_VALUES),
                                 call.scratch.take<uint32_t>(uint64_t{chunks} * BYTE_VALUES),
                                 chunks, chunk_keys};
    call.launch(params.encoding.is_float() ? count_slices<true> : count_slices<false>,
                {chunks * (WIDE_VALUES / slice_values), call.policy.count_threads,
                 slice_bytes(slice_values)},
                params, slice_values, counted);
    return counted;
}

} // namespace wg

#endif
