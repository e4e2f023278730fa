/* Merges sorted runs by ranks. Each code bisects the other runs of its group, and the sum of its
 * ranks in them is its place. That is more work than a serial merge, but the bisections overlap,
 * few rounds are needed, and nothing depends on how the codes are spread. */
#ifndef WG_SORT_SORTED_RUNS_CUH
#define WG_SORT_SORTED_RUNS_CUH

#include "sort/params.cuh"

namespace wg
{

template <class Code>
struct sorted_runs {
    Code *codes; /* the last run is padded with the largest code */
    uint32_t *positions;
    uint32_t count;
    uint32_t run_bits; /* a run has 2^run_bits codes */

    /* How many codes precede the one at `index` in RUNS runs, of which run i starts at begin_of(i).
     * Its own run and those past the end add nothing. Of equal codes, the earlier precedes. */
    template <uint32_t RUNS, class Begin>
    WG_DEVICE uint32_t count_preceding_in(Code code, uint32_t index, Begin begin_of) const
    {
        const uint32_t own = index >> run_bits << run_bits;
        /* In a later run, nothing precedes a code of 0. */
        const uint32_t end = code == 0 ? own : count;
        /* These count bytes, which saves an instruction in each step. */
        constexpr uint32_t SIZE = sizeof(Code);
        uint32_t at[RUNS];
        Code limits[RUNS];
        const auto counts = [&](uint32_t i) { return begin_of(i) < end && begin_of(i) != own; };
        const uint32_t length = 1U << run_bits;
        WG_UNROLL
        for (uint32_t i = 0; i < RUNS; ++i) {
            at[i] = ((counts(i) ? begin_of(i) : own) + (length - 1) / 2) * SIZE;
            limits[i] = code - (begin_of(i) > own);
        }
        /* Each probe leads to the middle of a half. The last two only step past a preceding code.
         */
        WG_NO_UNROLL
        for (uint32_t left = length; left > 0; left /= 2) {
            const uint32_t up = max_of(left / 4, 1) * SIZE;
            const uint32_t down = 0 - left / 4 * SIZE;
            Code probes[RUNS];
            WG_UNROLL
            for (uint32_t i = 0; i < RUNS; ++i)
                probes[i] = item_at_byte(codes, at[i]);
            WG_UNROLL
            for (uint32_t i = 0; i < RUNS; ++i)
                at[i] += probes[i] <= limits[i] ? up : down;
        }
        uint32_t preceding = 0;
        WG_UNROLL
        for (uint32_t i = 0; i < RUNS; ++i)
            preceding += counts(i) ? at[i] / SIZE - begin_of(i) : 0;
        return preceding;
    }

    /* The same for the runs whose numbers differ from that of its own by an exclusive or with
     * `way`, way + 1, and so on. */
    template <uint32_t RUNS>
    WG_DEVICE uint32_t count_preceding(Code code, uint32_t index, uint32_t way) const
    {
        return count_preceding_in<RUNS>(
            code, index, [&](uint32_t i) { return (index >> run_bits ^ (way + i)) << run_bits; });
    }

    /* The place of a code once its run is merged with the others of its group. */
    WG_DEVICE uint32_t merged_place(uint32_t index, uint32_t group_bits, uint32_t preceding) const
    {
        return (index >> group_bits << group_bits) + (index & ((1U << run_bits) - 1)) + preceding;
    }
};

/* The whole block sorts a tile of one code for each thread, and each gets its code's place. Threads
 * from `count` on have the largest code, and keep their places. `codes` is shared memory. */
template <class Code>
WG_DEVICE uint32_t place_in_tile(Code code, Code *codes, uint32_t count)
{
    constexpr uint32_t WAY_BITS = 2;
    sorted_runs<Code> runs = {codes, nullptr, count, 0};
    uint32_t place = thread_index();
    WG_NO_UNROLL
    for (; 1U << runs.run_bits < count; runs.run_bits += WAY_BITS) {
        codes[place] = code;
        block_sync();
        if (thread_index() < count)
            place = runs.merged_place(
                place, runs.run_bits + WAY_BITS,
                runs.template count_preceding<(1U << WAY_BITS) - 1>(code, place, 1));
        block_sync();
    }
    return place;
}

} // namespace wg

#endif
