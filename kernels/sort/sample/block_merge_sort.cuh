/* A stable merge sort in shared memory, whose time does not depend on how the keys are spread.
 *
 * Every second run is stored in reverse, so that two runs are merged from their outer ends inwards.
 * A run that is used up then leads into the other one's largest keys, and needs no test of its end.
 */
#ifndef WG_SORT_SAMPLE_BLOCK_MERGE_SORT_CUH
#define WG_SORT_SAMPLE_BLOCK_MERGE_SORT_CUH

#include "sort/params.cuh"

namespace wg
{

/* An array needs space for this many items after its end, because threads work in whole shares. */
constexpr uint32_t MERGE_SLACK = 40;

/* Batcher's odd-even merge sort, as a list of pairs to put in order. */
template <uint32_t COUNT>
struct sorting_network {
    uint8_t lows[8 * COUNT] = {};
    uint8_t highs[8 * COUNT] = {};
    uint32_t length = 0;

    WG_ANYWHERE constexpr sorting_network()
    {
        for (uint32_t width = 1; width < COUNT; width *= 2)
            for (uint32_t gap = width; gap > 0; gap /= 2)
                for (uint32_t low = 0; low + gap < COUNT; ++low) {
                    const bool is_low = (low / gap % 2 == 0) == (gap == width);
                    if (is_low && low / (2 * width) == (low + gap) / (2 * width)) {
                        lows[length] = static_cast<uint8_t>(low);
                        highs[length++] = static_cast<uint8_t>(low + gap);
                    }
                }
    }
};

/* One thread sorts up to COUNT consecutive codes, into reverse order if asked. A stable sort ranks
 * each code by comparing it with all others, and moves `slots` along. An unstable one uses a
 * sorting network. */
template <uint32_t COUNT, bool IS_STABLE, class Bits, class Slot>
WG_DEVICE void sort_thread_items(Bits *codes, Slot *slots, uint32_t count, bool reverses)
{
    const auto place_of = [&](uint32_t rank) { return reverses ? COUNT - 1 - rank : rank; };
    Bits own[COUNT];
    WG_UNROLL
    for (uint32_t i = 0; i < COUNT; ++i)
        own[i] = i < count ? codes[i] : ~Bits{0};
    if constexpr (IS_STABLE) {
        /* Four ranks share a word, so that the compiler can combine their additions. */
        uint32_t ranks[(COUNT + 3) / 4] = {};
        WG_UNROLL
        for (uint32_t i = 0; i < COUNT; ++i) {
            WG_UNROLL
            for (uint32_t j = 0; j < i; ++j) {
                ranks[i / 4] += own[j] <= own[i] ? 1U << i % 4 * 8 : 0;
                ranks[j / 4] += own[j] <= own[i] ? 0 : 1U << j % 4 * 8;
            }
        }
        const auto rank_of = [&](uint32_t i) { return place_of(ranks[i / 4] >> i % 4 * 8 & 0xFF); };
        WG_UNROLL
        for (uint32_t i = 0; i < COUNT; ++i) {
            codes[rank_of(i)] = own[i];
            own[i] = slots[i];
        }
        WG_UNROLL
        for (uint32_t i = 0; i < COUNT; ++i)
            slots[rank_of(i)] = static_cast<Slot>(own[i]);
    } else {
        constexpr sorting_network<COUNT> NETWORK;
        WG_UNROLL
        for (uint32_t i = 0; i < NETWORK.length; ++i) {
            const Bits a = own[NETWORK.lows[i]];
            const Bits b = own[NETWORK.highs[i]];
            own[NETWORK.lows[i]] = b < a ? b : a;
            own[NETWORK.highs[i]] = b < a ? a : b;
        }
        WG_UNROLL
        for (uint32_t i = 0; i < COUNT; ++i)
            codes[place_of(i)] = own[i];
    }
}

/* A thread's COUNT results of a merge. Two slots share a word, to save registers. */
template <uint32_t COUNT, bool IS_STABLE, class Bits>
struct merged_items {
    Bits codes[COUNT];
    uint32_t slot_pairs[(COUNT + 1) / 2];

    /* The results from place `first` on, of the run [begin, middle) and the reversed [middle, end).
     */
    WG_DEVICE void merge(const Bits *items, const uint16_t *slots, uint32_t first, uint32_t begin,
                         uint32_t middle, uint32_t end)
    {
        constexpr uint32_t SIZE = sizeof(Bits);
        /* What is left to merge lies between the two runs' next keys. Merge Path finds those. */
        const uint32_t left = end - first;
        uint32_t start = max_of(middle, begin + left) - left;
        for (uint32_t limit = min_of(first, middle); start < limit;) {
            const uint32_t probe = (start + limit) / 2;
            if (items[probe] <= items[probe + left])
                start = probe + 1;
            else
                limit = probe;
        }
        /* These count bytes. The second run's next key is i places short of `gap` from `a`. */
        uint32_t a = start * SIZE;
        const uint32_t gap = (left - 1) * SIZE;
        Bits of_a = item_at_byte(items, a);
        Bits of_b = item_at_byte(items, a + gap);
        WG_UNROLL
        for (uint32_t i = 0; i < COUNT; ++i) {
            /* Among equal keys, it matters to a stable sort which end they are taken from. */
            const bool takes_a = (of_a <= of_b) & (!IS_STABLE || a < middle * SIZE);
            const uint32_t taken = takes_a ? a : a + gap - i * SIZE;
            codes[i] = takes_a ? of_a : of_b;
            if constexpr (IS_STABLE) {
                const uint32_t slot = item_at_byte(slots, taken / (SIZE / 2));
                slot_pairs[i / 2] = i % 2 ? (slot << 16) + slot_pairs[i / 2] : slot;
            }
            a += takes_a ? SIZE : 0;
            const Bits next = i + 1 < COUNT ? item_at_byte(items, takes_a ? a : taken - SIZE) : 0;
            of_a = takes_a ? next : of_a;
            of_b = takes_a ? of_b : next;
        }
    }

    WG_DEVICE void store(Bits *items, uint16_t *slots, uint32_t place, uint32_t step) const
    {
        WG_UNROLL
        for (uint32_t i = 0; i < COUNT; ++i, place += step) {
            items[place] = codes[i];
            if constexpr (IS_STABLE)
                slots[place] = static_cast<uint16_t>(slot_pairs[i / 2] >> i % 2 * 16);
        }
    }
};

/* Each thread sorts COUNT codes. Each round then merges pairs of runs of `run_threads` threads. */
template <uint32_t COUNT, bool IS_STABLE, class Bits>
WG_DEVICE void merge_sort_with(Bits *codes, uint16_t *slots, uint32_t count)
{
    const uint32_t first = thread_index() * COUNT;
    const uint32_t padded = (count + COUNT - 1) / COUNT * COUNT;
    const bool is_busy = first < count;
    if (is_busy)
        sort_thread_items<COUNT, IS_STABLE>(codes + first, slots + first, count - first,
                                            thread_index() % 2 == 1);
    WG_NO_UNROLL
    for (uint32_t run_threads = 1; run_threads * COUNT < count; run_threads *= 2) {
        const auto sync = [&] { run_threads < wave_width() ? wave_sync() : block_sync(); };
        const uint32_t begin = (thread_index() & ~(2 * run_threads - 1)) * COUNT;
        const uint32_t middle = min_of(begin + run_threads * COUNT, padded);
        const uint32_t end = min_of(middle + run_threads * COUNT, padded);
        const bool reverses = (thread_index() & 2 * run_threads) != 0;
        merged_items<COUNT, IS_STABLE, Bits> merged = {};
        sync();
        if (is_busy)
            merged.merge(codes, slots, first, begin, middle, end);
        sync();
        if (is_busy)
            merged.store(codes, slots, reverses ? begin + end - 1 - first : first,
                         reverses ? ~0U : 1);
    }
    block_sync();
}

/* The whole block sorts `count` codes, with at most MOST for each thread. It takes the smallest
 * of 5, 9, 17 and 33 codes a thread that covers them and reaches `min_thread_items`. More codes
 * a thread cost fewer instructions in all, while fewer finish sooner. The numbers are odd to
 * spread the threads over the banks.
 *
 * A barrier must precede it, and it ends with one. */
template <uint32_t MOST, bool IS_STABLE, uint32_t COUNT = 5, class Bits>
WG_DEVICE void block_merge_sort(Bits *codes, uint16_t *slots, uint32_t count,
                                uint32_t min_thread_items)
{
    if constexpr (COUNT < MOST) {
        if (COUNT < min_thread_items || COUNT * block_threads() < count)
            return block_merge_sort<MOST, IS_STABLE, 2 * COUNT - 1>(codes, slots, count,
                                                                    min_thread_items);
    }
    merge_sort_with<COUNT, IS_STABLE>(codes, slots, count);
}

} // namespace wg

#endif
