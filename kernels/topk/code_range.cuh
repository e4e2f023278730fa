/* A radix select within one block. Its bins divide whatever range the codes are known to lie in, so
 * one or two passes usually settle it. */
#ifndef WG_TOPK_CODE_RANGE_CUH
#define WG_TOPK_CODE_RANGE_CUH

#include "common/sums.cuh"
#include "topk/encoding.cuh"

namespace wg
{

/* The codes from `low` to `low` + `span`, among which the k-th best lies. There are `keys` keys in
 * this range, and the result needs `needed` of them besides all that lie above it. */
template <class Bits>
struct code_range {
    static constexpr uint32_t UNCOUNTED = UINT32_MAX;

    code_t<Bits> low;
    code_t<Bits> span;
    uint32_t keys;
    uint32_t needed;

    /* Whether all its keys may be taken, by a caller that can use `slack` more than k. */
    WG_DEVICE bool fits(uint32_t slack) const
    {
        return keys - needed <= slack;
    }
};

constexpr uint32_t THREAD_BINS = 4;
using thread_bins = pack<uint32_t, THREAD_BINS>;

WG_ANYWHERE uint32_t bins_for(uint32_t threads)
{
    return min_of(THREAD_BINS * threads, 2048);
}

template <class Bits>
struct alignas(PACK_BYTES) range_header {
    uint32_t wave_totals[MAX_BLOCK_WAVES];
    code_range<Bits> range;
};

/* The histogram is clear between passes. Keys outside the range go to a word after its bins, which
 * is faster than a branch. */
template <class Bits>
struct range_narrower {
    range_header<Bits> &header;
    uint32_t *histogram;
    uint32_t bins = bins_for(block_threads());

    /* A barrier must follow. */
    WG_DEVICE void clear() const
    {
        if (thread_index() * THREAD_BINS < bins)
            reinterpret_cast<thread_bins *>(histogram)[thread_index()] = {};
    }

    /* Narrows the range to the bin that holds the needed-th best key. Threads take the bins from
     * the top. */
    WG_DEVICE void choose_bin(code_range<Bits> &range, uint32_t shift) const
    {
        const bool has_bins = thread_index() * THREAD_BINS < bins;
        const uint32_t first = bins - (thread_index() + 1) * THREAD_BINS;
        thread_bins own = {};
        uint32_t own_total = 0;
        uint32_t of_wave = 0;
        if (has_bins) {
            thread_bins &shared = *reinterpret_cast<thread_bins *>(histogram + first);
            own = shared;
            shared = {};
            own_total = own.at[0] + own.at[1] + own.at[2] + own.at[3];
            of_wave = wave_total(own_total);
            if (lane_index() == 0)
                header.wave_totals[wave_index()] = of_wave;
        }
        block_sync();
        if (has_bins) {
            uint32_t needed =
                range.needed -
                wave_total(lane_index() < wave_index() ? header.wave_totals[lane_index()] : 0);
            /* `needed` wraps around past the bin that is sought. */
            if (needed - 1 < of_wave) {
                needed -= wave_inclusive_sum(own_total) - own_total;
                if (needed - 1 < own_total) {
                    uint32_t bin = first + THREAD_BINS - 1;
                    uint32_t keys = own.at[THREAD_BINS - 1];
                    WG_UNROLL
                    for (uint32_t j = THREAD_BINS - 1; j-- > 0;)
                        if (needed > keys) {
                            needed -= keys;
                            keys = own.at[j];
                            --bin;
                        }
                    const code_t<Bits> start = code_t<Bits>{bin} << shift;
                    header.range = {range.low + start,
                                    min_of((code_t<Bits>{1} << shift) - 1, range.span - start),
                                    keys, needed};
                }
            }
        }
        block_sync();
        range = header.range;
    }

    /* Goes on until the range fits or is a single code. for_each(visit) calls visit(code, anything)
     * for this thread's keys. */
    template <class ForEach>
    WG_DEVICE void narrow(code_range<Bits> &range, uint32_t slack, ForEach for_each) const
    {
        WG_NO_UNROLL
        while (range.span > 0 && !range.fits(slack)) {
            const uint32_t shift =
                max_of(bit_length(range.span), highest_bit(bins)) - highest_bit(bins);
            for_each([&](code_t<Bits> code, uint32_t /*unused*/) {
                const code_t<Bits> offset = code - range.low;
                atomic_add(&histogram[offset <= range.span ? static_cast<uint32_t>(offset >> shift)
                                                           : bins],
                           1U);
            });
            block_sync();
            choose_bin(range, shift);
        }
    }
};

} // namespace wg

#endif
