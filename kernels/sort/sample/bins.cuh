/* Sorts evenly spread keys in shared memory: into about as many bins as there are keys, after which
 * each key compares itself with the few others of its bin. */
#ifndef WG_SORT_SAMPLE_BINS_CUH
#define WG_SORT_SAMPLE_BINS_CUH

#include "sort/sample/layout.cuh"

namespace wg
{

template <class Bits>
struct bins {
    using quad = pack<uint32_t, 4>;

    workspace space;
    uint32_t quads;
    linear_map<Bits> map;

    /* Clears the counters, so a barrier must follow. */
    WG_DEVICE bins(workspace shared, uint32_t count, Bits low, Bits high)
        : space(shared), quads(min_of(count / 4 + 1, shared.counter_count / 4 - 2)),
          map(linear_map<Bits>::onto(4 * quads, low, high))
    {
        for (uint32_t i = thread_index(); i <= quads; i += block_threads())
            reinterpret_cast<quad *>(space.counters())[i] = {};
        if (thread_index() == 0)
            space.header().is_crowded = 0;
    }

    /* A zero precedes them. Once all places are claimed, they are the ends of the bins. */
    WG_DEVICE uint32_t *counters() const
    {
        return space.counters() + 4;
    }

    /* The padding has a counter behind the bins. */
    WG_DEVICE uint32_t *counter_of(Bits code, bool is_item) const
    {
        return counters() + (is_item ? map.bin_of(code) : 4 * quads);
    }

    /* The whole block turns counts into starts. False if a bin has more than `most`. */
    WG_DEVICE bool find_starts(uint32_t most) const
    {
        quad *all = reinterpret_cast<quad *>(counters());
        const uint32_t each = (quads + block_threads() - 1) >> trailing_zeros(block_threads()) | 1;
        const uint32_t begin = thread_index() * each;
        const uint32_t end = min_of(begin + each, quads);
        uint32_t total = 0;
        uint32_t largest = 0;
        block_sync();
        WG_NO_UNROLL
        for (uint32_t i = begin; i < end; ++i) {
            const quad counts = all[i];
            total += counts.at[0] + counts.at[1] + counts.at[2] + counts.at[3];
            largest = max_of(max_of(max_of(counts.at[0], counts.at[1]), largest),
                             max_of(counts.at[2], counts.at[3]));
        }
        if (largest > most)
            atomic_or(&space.header().is_crowded, 1);
        uint32_t start = block_exclusive_sum(total, space.header().wave_totals);
        if (space.header().is_crowded)
            return false;
        WG_NO_UNROLL
        for (uint32_t i = begin; i < end; ++i) {
            const quad counts = all[i];
            const uint32_t third = start + counts.at[0] + counts.at[1];
            all[i] = {{start, start + counts.at[0], third, third + counts.at[2]}};
            start = third + counts.at[2] + counts.at[3];
        }
        block_sync();
        return true;
    }

    /* The rank of the code that was staged at `place`. Ties go by slot if the sort is stable. */
    template <bool IS_STABLE>
    WG_DEVICE uint32_t rank_of(Bits code, uint32_t place) const
    {
        const Bits *codes = space.staged<Bits>();
        const uint16_t *slots = space.slots();
        const uint32_t *end = &counters()[map.bin_of(code)];
        const uint32_t slot = IS_STABLE ? slots[place] : place;
        uint32_t rank = end[-1];
        WG_NO_UNROLL
        for (uint32_t i = rank, stop = *end; i < stop; ++i)
            rank += codes[i] < code || (codes[i] == code && (IS_STABLE ? slots[i] : i) < slot);
        return rank;
    }
};

} // namespace wg

#endif
