/* A stable merge sort in shared memory, whose time does not depend on how the keys are spread. */
#ifndef WG_SORT_SAMPLE_MERGES_CUH
#define WG_SORT_SAMPLE_MERGES_CUH

#include "sort/merge_strip.cuh"

namespace wg
{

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

/* Each thread sorts COUNT codes in a row. `slots` moves with them, if the sort is stable. */
template <uint32_t COUNT, bool IS_STABLE, class Bits, class Slot>
WG_DEVICE void sort_strip(Bits *codes, Slot *slots, uint32_t count)
{
    Bits own[COUNT];
    WG_UNROLL
    for (uint32_t i = 0; i < COUNT; ++i)
        own[i] = i < count ? codes[i] : ~Bits{0};
    if constexpr (IS_STABLE) {
        /* A byte for each rank, so that one addition serves several comparisons. */
        uint32_t ranks[(COUNT + 3) / 4] = {};
        WG_UNROLL
        for (uint32_t i = 0; i < COUNT; ++i) {
            WG_UNROLL
            for (uint32_t j = 0; j < i; ++j) {
                ranks[i / 4] += own[j] <= own[i] ? 1U << i % 4 * 8 : 0;
                ranks[j / 4] += own[j] <= own[i] ? 0 : 1U << j % 4 * 8;
            }
        }
        const auto rank_of = [&](uint32_t i) { return ranks[i / 4] >> i % 4 * 8 & 0xFF; };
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
            codes[i] = own[i];
    }
}

template <uint32_t COUNT, bool IS_STABLE, class Bits>
WG_DEVICE void merge_sort_by_strips(Bits *codes, uint16_t *slots, uint32_t count)
{
    const uint32_t first = thread_index() * COUNT;
    const uint32_t padded = (count + COUNT - 1) / COUNT * COUNT;
    const bool is_busy = first < count;
    if (is_busy)
        sort_strip<COUNT, IS_STABLE>(codes + first, slots + first, count - first);
    WG_NO_UNROLL
    for (uint32_t strips = 1; strips * COUNT < count; strips *= 2) {
        const auto sync = [&] { strips < wave_width() ? wave_sync() : block_sync(); };
        const uint32_t begin = (thread_index() & ~(2 * strips - 1)) * COUNT;
        const uint32_t middle = begin + strips * COUNT;
        const bool merges = is_busy && middle < padded;
        Bits merged[COUNT] = {};
        merge_path path = {};
        sync();
        if (merges)
            path = merge_strip(merged, codes, first, begin, middle,
                               min_of(middle + strips * COUNT, padded),
                               [](Bits code) { return code; });
        sync();
        if (merges) {
            WG_UNROLL
            for (uint32_t i = 0; i < COUNT; ++i) {
                codes[first + i] = merged[i];
                if constexpr (IS_STABLE)
                    merged[i] = slots[path.takes_b >> i & 1 ? path.b++ : path.a++];
            }
        }
        if constexpr (IS_STABLE) {
            sync();
            WG_UNROLL
            for (uint32_t i = 0; merges && i < COUNT; ++i)
                slots[first + i] = static_cast<uint16_t>(merged[i]);
        }
    }
    block_sync();
}

/* The whole block sorts up to MOST codes a thread. Long strips cost fewer instructions, and short
 * ones less time; all are odd, to spread over the banks. A barrier must precede it, and it ends
 * with one. */
template <uint32_t MOST, bool IS_STABLE, uint32_t COUNT = 5, class Bits>
WG_DEVICE void merge_sort(Bits *codes, uint16_t *slots, uint32_t count, uint32_t min_strip)
{
    if constexpr (COUNT < MOST) {
        if (COUNT < min_strip || COUNT * block_threads() < count)
            return merge_sort<MOST, IS_STABLE, 2 * COUNT - 1>(codes, slots, count, min_strip);
    }
    merge_sort_by_strips<COUNT, IS_STABLE>(codes, slots, count);
}

} // namespace wg

#endif
