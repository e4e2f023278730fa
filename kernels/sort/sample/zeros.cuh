/* Keeps the sort of floats without values stable. Their splits are unstable, which only zeros
 * could reveal: -0 and +0 are equal but can be told apart. All zeros become +0 during the sort.
 * The first split records their signs, and if any was -0, a last kernel restores the signs in the
 * order of the input. */
#ifndef WG_SORT_SAMPLE_ZEROS_CUH
#define WG_SORT_SAMPLE_ZEROS_CUH

#include "sort/sample/runs.cuh"

namespace wg
{

struct zero_totals {
    uint32_t negatives; /* -0 included */
    uint32_t zeros;
    uint32_t negative_zeros;
};

/* What the first split records. All are null unless the keys are floats without values. */
struct zero_counts {
    zero_totals *totals;
    uint32_t *of_tiles;
    /* The zeros in the low half, and those of them that are -0 in the high half. */
    uint32_t *of_waves;
    /* A bit for each zero of a wave that has a -0, in room for all its keys. */
    uint32_t *signs;
    uint32_t tiles;
    uint32_t tile_waves;
};

template <class Bits>
zero_counts take_zero_counts(sort_call &call, uint32_t tiles, uint32_t tile_threads)
{
    const uint32_t tile_waves = tile_threads / call.limits.wave_width;
    return {call.scratch.take<zero_totals>(1),
            call.scratch.take<uint32_t>(tiles),
            call.scratch.take<uint32_t>(uint64_t{tiles} * tile_waves),
            call.scratch.take<uint32_t>(uint64_t{tiles} * tile_threads * SAMPLE_ITEMS<Bits, false> /
                                        32),
            tiles,
            tile_waves};
}

template <class Bits>
WG_DEVICE uint32_t sign_words()
{
    return SAMPLE_ITEMS<Bits, false> * wave_width() / 32;
}

/* The wave packs the signs of its zeros in `shared`, and stores them. The masks have a bit for each
 * of a lane's rows. */
template <class Bits>
WG_DEVICE void store_signs(const zero_counts &counted_zeros, uint32_t zeros,
                           uint32_t negative_zeros, uint32_t *shared)
{
    const bool has_word = lane_index() < sign_words<Bits>();
    shared += wave_index() * sign_words<Bits>();
    if (has_word)
        shared[lane_index()] = 0;
    wave_sync();
    uint32_t before = 0;
    WG_NO_UNROLL
    for (uint32_t row = 0; row < SAMPLE_ITEMS<Bits, false>; row += GROUP_ROWS) {
        WG_UNROLL
        for (uint32_t i = 0; i < GROUP_ROWS; ++i) {
            const uint64_t lanes = wave_ballot(zeros >> i & 1);
            if (const uint32_t rank = before + rank_in(lanes); negative_zeros >> i & 1)
                atomic_or(&shared[rank / 32], 1U << rank % 32);
            before += count_ones(lanes);
        }
        zeros >>= GROUP_ROWS;
        negative_zeros >>= GROUP_ROWS;
    }
    wave_sync();
    if (has_word)
        counted_zeros
            .signs[grid_thread_index() / wave_width() * sign_words<Bits>() + lane_index()] =
            shared[lane_index()];
}

/* Each wave counts its negative keys and zeros. After a barrier, publish_zeros adds them up for
 * the tile. */
template <class Bits, uint32_t ITEMS>
WG_DEVICE void mark_zeros(const zero_counts &counted_zeros, const tile_rows<ITEMS> &rows,
                          const Bits (&keys)[ITEMS], sample_header &header)
{
    static_assert(ITEMS <= 32);
    uint32_t negatives = 0;
    uint32_t zeros = 0;
    rows.for_rows([&](uint32_t row) {
        /* Padding has the bits of +0, so it is never negative. */
        negatives |= keys[row] >= SIGN_BIT<Bits> ? 1U << row : 0;
        zeros |= is_zero(keys[row]) && rows.has(row) ? 1U << row : 0;
    });
    const uint32_t of_wave = wave_total(count_ones(zeros & negatives) << 16 | count_ones(zeros));
    const pack<uint64_t, 2> counts = {{wave_total(count_ones(negatives)), of_wave}};
    if (high_half(of_wave) > 0)
        store_signs<Bits>(counted_zeros, zeros, zeros & negatives, header.run_heads);
    if (lane_index() == 0) {
        header.of_waves[wave_index()] = counts;
        counted_zeros.of_waves[grid_thread_index() / wave_width()] = of_wave;
    }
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

/* The wave writes the -0 among `count` zeros, whose signs a wave of the split has stored. */
template <class Bits>
WG_DEVICE void write_negative_zeros(Bits *to, uint32_t count, const uint32_t *signs)
{
    const uint32_t word = lane_index() < sign_words<Bits>() ? signs[lane_index()] : 0;
    WG_NO_UNROLL
    for (uint32_t i = lane_index(); i - lane_index() < count; i += wave_width())
        if (wave_shuffle(word, i / 32) >> i % 32 & 1)
            to[i] = SIGN_BIT<Bits>;
}

/* The whole grid calls this once the keys are sorted, if any was -0. Each block takes some
 * consecutive tiles of the first split. */
template <class Bits>
WG_DEVICE void restore_signs(const sort_params<Bits> &params, const zero_counts &counted_zeros)
{
    note_path("sort/negative zeros");
    const uint32_t tiles_each = (counted_zeros.tiles + grid_blocks() - 1) / grid_blocks();
    const uint32_t begin = block_index() * tiles_each;
    if (begin >= counted_zeros.tiles)
        return;
    const zero_totals totals = *counted_zeros.totals;
    const uint32_t below = totals.negatives - totals.negative_zeros;
    uint32_t earlier_zeros = 0;
    for (uint32_t tile = thread_index(); tile < begin; tile += block_threads())
        earlier_zeros += counted_zeros.of_tiles[tile];
    /* Where the zeros lie in the result depends on the direction of the sort. */
    Bits *to =
        params.result.keys + block_total(earlier_zeros, block_shared<uint32_t>()) +
        (params.encoding.flip == SIGN_BIT<Bits> ? below : params.count - below - totals.zeros);

    /* Every wave scans the counts, and takes its turns at the signs. */
    const uint32_t waves = block_threads() / wave_width();
    const uint32_t end = min_of(begin + tiles_each, counted_zeros.tiles) * counted_zeros.tile_waves;
    WG_NO_UNROLL
    for (uint32_t first = begin * counted_zeros.tile_waves; first < end; first += wave_width()) {
        const uint32_t counts =
            first + lane_index() < end ? counted_zeros.of_waves[first + lane_index()] : 0;
        const uint32_t up_to = wave_inclusive_sum(low_half(counts));
        for_each_lane(high_half(counts) > 0 && lane_index() % waves == wave_index(),
                      [&](uint32_t lane) {
                          write_negative_zeros(to + wave_shuffle(up_to - low_half(counts), lane),
                                               wave_shuffle(low_half(counts), lane),
                                               counted_zeros.signs +
                                                   size_t{first + lane} * sign_words<Bits>());
                      });
        to += last_lane_value(up_to);
    }
}

} // namespace wg

#endif
