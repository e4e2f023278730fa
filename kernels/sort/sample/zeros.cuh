/* Keeps the sort of floats without values stable. Their splits are unstable, which only zeros
 * could reveal: -0 and +0 are equal but can be told apart. All zeros become +0 during the sort.
 * If any was -0, a last kernel reads the input again, and restores the signs in the order of the
 * input. */
#ifndef WG_SORT_SAMPLE_ZEROS_CUH
#define WG_SORT_SAMPLE_ZEROS_CUH

#include "sort/sample/layout.cuh"
#include "sort/signed_zeros.cuh"

namespace wg
{

struct zero_totals {
    uint32_t negatives; /* -0 included */
    uint32_t zeros;
    uint32_t negative_zeros;
};

/* What the first split counts. Both are null unless the keys are floats without values. */
struct zero_counts {
    zero_totals *totals;
    uint32_t *of_tiles;
};

/* Each wave counts its negative keys and zeros. After a barrier, publish_zeros adds them up for
 * the tile. */
template <class Bits, uint32_t ITEMS>
WG_DEVICE void count_zeros(const tile_rows<ITEMS> &rows, const Bits (&keys)[ITEMS],
                           sample_header &header)
{
    uint32_t negatives = 0;
    uint32_t zeros = 0;
    rows.for_rows([&](uint32_t row) {
        /* Padding has the bits of +0, so it is never negative. The high half of `zeros` counts
         * -0. */
        const uint32_t sign = static_cast<uint32_t>(keys[row] >> (8 * sizeof(Bits) - 1));
        negatives += sign;
        zeros += is_zero(keys[row]) && rows.has(row) ? (sign << 16) + 1 : 0;
    });
    const pack<uint64_t, 2> counts = {{wave_total(negatives), wave_total(zeros)}};
    if (lane_index() == 0)
        header.of_waves[wave_index()] = counts;
}

WG_DEVICE void publish_zeros(zero_counts counted_zeros, const sample_header &header)
{
    if (wave_index() > 0)
        return;
    const pack<uint64_t, 2> counts = lane_index() < block_threads() / wave_width()
                                         ? header.of_waves[lane_index()]
                                         : pack<uint64_t, 2>{};
    const uint32_t negatives = wave_total(static_cast<uint32_t>(counts.at[0]));
    const uint32_t zeros = wave_total(static_cast<uint32_t>(counts.at[1]));
    if (lane_index() > 0)
        return;
    counted_zeros.of_tiles[block_index()] = zeros & 0xFFFF;
    atomic_add(&counted_zeros.totals->negatives, negatives);
    if (zeros > 0) {
        atomic_add(&counted_zeros.totals->zeros, zeros & 0xFFFF);
        atomic_add(&counted_zeros.totals->negative_zeros, zeros >> 16);
    }
}

/* The whole grid calls this once the keys are sorted, if any was -0. Each block takes `tiles_each`
 * tiles of the input. */
template <class Bits>
WG_DEVICE void restore_signs(const sort_params<Bits> &params, zero_counts counted_zeros,
                             uint32_t tile_keys, uint32_t tiles_each)
{
    uint32_t *wave_totals = block_shared<uint32_t>();
    const uint32_t count = static_cast<uint32_t>(params.count);
    const zero_totals totals = *counted_zeros.totals;
    if (uint64_t{block_index()} * tiles_each * tile_keys >= count)
        return;

    const uint32_t below = totals.negatives - totals.negative_zeros;
    /* Where the zeros lie in the result depends on the direction of the sort. */
    const uint32_t first_zero =
        params.encoding.flip == SIGN_BIT<Bits> ? below : count - below - totals.zeros;
    uint32_t earlier_zeros = 0;
    for (uint32_t tile = thread_index(); tile < block_index() * tiles_each; tile += block_threads())
        earlier_zeros += counted_zeros.of_tiles[tile];
    const uint32_t begin = block_index() * tiles_each * tile_keys;
    copy_zeros(params.result.keys + first_zero + block_total(earlier_zeros, wave_totals),
               params.input.keys + begin, min_of(count - begin, tiles_each * tile_keys),
               wave_totals);
}

} // namespace wg

#endif
