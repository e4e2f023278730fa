/* What a block that sorts pairs keeps in shared memory.
 *
 * A key's slot is its place in the tile as it was loaded. The stage holds a key or a value for
 * each slot, and stays in that order. What gets sorted are items: words that have a few bits of a
 * code above its slot. They take the place of the tile of 32-bit codes in shared_layout.cuh. */
#ifndef WG_SORT_SEGMENTED_PAIRS_LAYOUT_CUH
#define WG_SORT_SEGMENTED_PAIRS_LAYOUT_CUH

#include "sort/segmented/pairs/params.cuh"
#include "sort/segmented/shared_layout.cuh"
#include "sort/stable_ranks.cuh"

namespace wg
{

using item_layout = shared_layout<uint32_t>;
using pair_rows = tile_rows<THREAD_KEYS>;

/* Where the parts of a tile end, as seen from THREAD_KEYS consecutive places. */
struct alignas(8) part_index {
    uint32_t ends; /* a bit for each place that is the last of a part */
    uint16_t earlier_parts;
    uint16_t first_start; /* of the part that has the first of the places */
};

/* For a pass over a long segment. Each has an entry for each digit. */
struct digit_tables {
    uint64_t next_places[BYTE_CODES];
    uint64_t tile_origins[BYTE_CODES]; /* where place 0 of the sorted tile would go */
    uint32_t counts[BYTE_CODES];
};

/* The header, the items, a work area, two tables with an entry for each thread, and the stage. The
 * work area has the lists of runs, or the counters of a ranking and the digit tables. */
template <class Code>
struct pairs_layout {
    const pairs_params<Code> &params;

    static WG_ANYWHERE uint32_t counter_words(uint32_t threads, uint32_t digit_bits)
    {
        return threads / MIN_WAVE_WIDTH << (digit_bits - 1);
    }

    static uint32_t work_words(uint32_t threads, uint32_t digit_bits)
    {
        const uint32_t for_passes =
            counter_words(threads, 8) + sizeof(digit_tables) / sizeof(uint32_t);
        const uint32_t for_windows =
            max_of(item_layout::list_entries(threads), counter_words(threads, digit_bits));
        return static_cast<uint32_t>(round_up(max_of(for_passes, for_windows), 4));
    }

    static uint32_t bytes(uint32_t threads, uint32_t digit_bits, uint32_t value_bytes)
    {
        const size_t tile = size_t{THREAD_KEYS} * threads;
        const size_t words = tile + SPARE_CODES + work_words(threads, digit_bits) + threads;
        return static_cast<uint32_t>(sizeof(block_header) + words * sizeof(uint32_t) +
                                     threads * sizeof(part_index) +
                                     tile * max_of(sizeof(Code), value_bytes));
    }

    static WG_DEVICE uint32_t *items()
    {
        return item_layout::codes();
    }

    static WG_DEVICE uint32_t *counters()
    {
        return item_layout::after_codes<uint32_t>();
    }

    static WG_DEVICE digit_tables &tables()
    {
        return *reinterpret_cast<digit_tables *>(counters() + counter_words(block_threads(), 8));
    }

    /* The `ends` of the window's segments. */
    WG_DEVICE uint32_t *segment_ends() const
    {
        return counters() + params.work_words;
    }

    /* The index of the window's segments, without the empty ones. */
    WG_DEVICE part_index *segment_index() const
    {
        return reinterpret_cast<part_index *>(segment_ends() + block_threads());
    }

    template <class T>
    WG_DEVICE T *stage() const
    {
        return reinterpret_cast<T *>(segment_index() + block_threads());
    }
};

template <class Code>
WG_DEVICE pairs_layout<Code> layout_of(const pairs_params<Code> &params)
{
    return {params};
}

} // namespace wg

#endif
