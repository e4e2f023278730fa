/* One thread's share of a stable merge in shared memory: a Merge Path search for its start, and
 * then a serial merge. */
#ifndef WG_SORT_SEGMENTED_SERIAL_MERGE_CUH
#define WG_SORT_SEGMENTED_SERIAL_MERGE_CUH

#include "common/basics.cuh"

namespace wg
{

/* Merges the runs [begin, middle) and [middle, end), and returns COUNT results from place
 * `first` on in `merged`. */
template <class Bits, uint32_t COUNT>
WG_DEVICE void serial_merge(Bits (&merged)[COUNT], const Bits *items, uint32_t first,
                            uint32_t begin, uint32_t middle, uint32_t end)
{
    const uint32_t mirror = first + middle - 1;
    uint32_t a = max_of(first + middle, begin + end) - end;
    for (uint32_t limit = min_of(first, middle); a < limit;) {
        const uint32_t probe = (a + limit) / 2;
        if (items[probe] <= items[mirror - probe])
            a = probe + 1;
        else
            limit = probe;
    }
    uint32_t b = mirror + 1 - a;
    Bits of_a = items[a];
    Bits of_b = items[min_of(b, end - 1)];
    WG_UNROLL
    for (uint32_t i = 0; i < COUNT; ++i) {
        const bool takes_b = (b < end) & ((a >= middle) | (of_b < of_a));
        merged[i] = takes_b ? of_b : of_a;
        const uint32_t next = (takes_b ? b : a) + 1;
        /* Never reads past the end, where another wave may be writing. */
        const Bits item = items[min_of(next, end - 1)];
        if (takes_b) {
            b = next;
            of_b = item;
        } else {
            a = next;
            of_a = item;
        }
    }
}

} // namespace wg

#endif
