/* -0 and +0 are equal, but can be told apart. If 16-bit floats hold both, the counting sort writes
 * its zeros again, in the order of the input. */
#ifndef WG_SORT_COUNTING_ZEROS_CUH
#define WG_SORT_COUNTING_ZEROS_CUH

#include "sort/counting/counts.cuh"
#include "sort/rows.cuh"

namespace wg
{

/* The whole block copies the zeros among `count` keys to `to`, in their order. `wave_totals` is
 * shared memory for MAX_BLOCK_WAVES items. */
WG_DEVICE void copy_zeros(uint16_t *to, const uint16_t *from, uint32_t count, uint32_t *wave_totals)
{
    constexpr uint32_t ITEMS = 16;
    note_path("sort/negative zeros");
    WG_NO_UNROLL
    for (uint32_t first = 0; first < count; first += ITEMS * block_threads()) {
        const tile_rows<ITEMS> rows(min_of(count - first, ITEMS * block_threads()));
        uint16_t keys[ITEMS];
        uint32_t zeros = 0;
        WG_UNROLL
        for (uint32_t row = 0; row < ITEMS; ++row)
            keys[row] =
                rows.has(row) ? (from + first + rows.first)[row * wave_width()] : uint16_t{1};
        rows.for_rows([&](uint32_t row) { zeros += is_zero(keys[row]); });
        zeros = wave_total(zeros);
        block_sync();
        if (lane_index() == 0)
            wave_totals[wave_index()] = zeros;
        block_sync();
        const uint32_t other =
            lane_index() * wave_width() < block_threads() ? wave_totals[lane_index()] : 0;
        uint32_t place = wave_total(lane_index() < wave_index() ? other : 0);
        rows.for_rows([&](uint32_t row) {
            const uint64_t lanes = wave_ballot(is_zero(keys[row]));
            if (is_zero(keys[row]))
                to[place + rank_in(lanes)] = keys[row];
            place += count_ones(lanes);
        });
        to += wave_total(other);
    }
}

/* A block for each chunk. In either direction, the zeros have the two codes in the middle. */
WG_KERNEL(MAX_BLOCK_THREADS)
order_zeros(sort_params<uint16_t> params, code_counts counted)
{
    constexpr uint32_t MIDDLE = WIDE_VALUES / 2;
    uint64_t *wave_totals = block_shared<uint64_t>();
    /* The counts can be read before the wait, since the previous kernel has waited for them. */
    uint64_t firsts = 0;
    uint64_t seconds = 0;
    uint64_t before = 0;
    for (uint32_t chunk = thread_index(); chunk < counted.chunks; chunk += block_threads()) {
        const uint32_t *zeros = counted.of_values + size_t{chunk} * WIDE_VALUES + MIDDLE - 1;
        firsts += zeros[0];
        seconds += zeros[1];
        /* The sum of the groups below counts the first kind of zero too. */
        before += (chunk < block_index() ? uint64_t{zeros[0]} + zeros[1] : 0) - zeros[0];
    }
    for (uint32_t i = thread_index(); i < counted.chunks * BYTE_VALUES; i += block_threads())
        before += i % BYTE_VALUES < BYTE_VALUES / 2 ? counted.of_groups[i] : 0;
    firsts = block_total(firsts, wave_totals);
    seconds = block_total(seconds, wave_totals + MAX_BLOCK_WAVES);
    before = block_total(before, wave_totals + size_t{2} * MAX_BLOCK_WAVES);
    wait_for_previous_kernel();
    const uint64_t first = block_index() * counted.chunk_keys;
    if (firsts > 0 && seconds > 0)
        copy_zeros(params.result.keys + before, params.input.keys + first,
                   static_cast<uint32_t>(min_of(params.count - first, counted.chunk_keys)),
                   block_shared<uint32_t>());
}

} // namespace wg

#endif
