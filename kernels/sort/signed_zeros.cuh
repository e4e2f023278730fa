/* -0 and +0 are equal, but can be told apart. A sort that is not stable in itself therefore writes
 * the zeros again, in the order of the input. */
#ifndef WG_SORT_SIGNED_ZEROS_CUH
#define WG_SORT_SIGNED_ZEROS_CUH

#include "sort/rows.cuh"

namespace wg
{

template <class Bits>
WG_DEVICE bool is_zero(Bits key)
{
    return static_cast<Bits>(key << 1) == 0;
}

/* The whole block copies the zeros among `count` keys to `to`, in their order. `wave_totals` is
 * shared memory for MAX_BLOCK_WAVES items. */
template <class Bits>
WG_DEVICE void copy_zeros(Bits *to, const Bits *from, uint32_t count, uint32_t *wave_totals)
{
    constexpr uint32_t ITEMS = 16;
    note_path("sort/negative zeros");
    WG_NO_UNROLL
    for (uint32_t first = 0; first < count; first += ITEMS * block_threads()) {
        const tile_rows<ITEMS> rows(min_of(count - first, ITEMS * block_threads()));
        Bits keys[ITEMS];
        uint32_t zeros = 0;
        WG_UNROLL
        for (uint32_t row = 0; row < ITEMS; ++row)
            keys[row] = rows.has(row) ? (from + first + rows.first)[row * wave_width()] : Bits{1};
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

/* The sum of `value` over the block. `wave_totals` is as above, and a barrier must precede its
 * reuse. */
template <class T>
WG_DEVICE T block_total(T value, T *wave_totals)
{
    value = wave_sum(value);
    if (lane_index() == 0)
        wave_totals[wave_index()] = value;
    block_sync();
    return wave_sum(lane_index() * wave_width() < block_threads() ? wave_totals[lane_index()] : 0);
}

} // namespace wg

#endif
