/* What the three kernels of the partitioned search pass to each other. */
#ifndef WG_SEARCH_PARTITION_LAYOUT_CUH
#define WG_SEARCH_PARTITION_LAYOUT_CUH

#include "search/params.cuh"
#include "search/tree.cuh"

namespace wg
{

/* A needle's slot is its place in its tile after grouping. A needle beyond the ends of the
 * haystack needs no search. It is not grouped, and takes one of these slots after the tile's. */
enum outer_slot : uint32_t { BEFORE_FIRST_KEY, AT_FIRST_KEY, AFTER_LAST_KEY, OUTER_SLOTS };

/* A flag in an answer: the key at that position has the same word as the needle. */
constexpr uint32_t TIED = 1U << 31;

/* A thread takes a tile's needles in batches, and keeps one number for each in a register. */
constexpr uint32_t TILE_BATCH = 4;
constexpr uint32_t MAX_TILE_BATCHES = 8;

using slot_batch = pack<uint16_t, TILE_BATCH>;

/* What the device finds out about the needles. */
struct partition_state {
    struct summary {
        uint32_t was_local; /* set if answer_local_needles has done all the work */
        uint32_t helpers;
    };

    struct slice_load {
        uint32_t has_needles;
        uint32_t in_long_runs;
    };

    uint32_t slices;
    summary *overall;
    slice_load *loads;

    /* Waits for the previous kernel. */
    WG_DEVICE bool is_answered() const
    {
        wait_for_previous_kernel();
        return overall->was_local != 0;
    }

    /* The whole grid makes this call. */
    WG_DEVICE void reset(bool is_local) const
    {
        if (grid_thread_index() == 0)
            *overall = {is_local, 0};
        for (uint64_t slice = grid_thread_index(); slice < slices; slice += grid_threads())
            loads[slice] = {0, 0};
    }
};

/* The needles of a slice's long runs are cut into equal parts. The slice's own block takes part 0,
 * and a helper takes each of the others. */
struct slice_part {
    uint32_t slice;
    uint32_t part;
};

struct partition_plan {
    uint32_t word_bytes;
    uint32_t slice_levels; /* log2 of a slice's keys */
    uint32_t slices;
    uint32_t boundary_levels; /* log2 of the slices, rounded up */
    uint32_t tile_needles;
    uint32_t tiles;
    uint32_t max_short_run;
    uint32_t needles_per_helper;
    uint32_t slice_threads;
    uint32_t tiles_per_wave;
    void *words;       /* [tile][slot] */
    uint32_t *answers; /* [tile][slot]; they overwrite words of their own size */
    slot_batch *slots; /* [tile][batch][thread] */
    uint16_t *run_starts;
    slice_part *helpers;
    partition_state state;

    /* run_starts keeps one tile's starts in 16 neighbouring slices together, in one 32-byte
     * sector. A tile thus writes whole sectors, and a slice finds the tiles' sectors next to
     * each other. One more entry, after the last slice, holds the end of the last run. */
    static constexpr uint32_t GROUP = 16;

    WG_DEVICE uint16_t &run_start(uint32_t tile, uint32_t slice) const
    {
        return run_starts[(uint64_t{slice / GROUP} * tiles + tile) * GROUP + slice % GROUP];
    }
};

/* The code of the key before position `end`, which is clamped to the haystack. */
template <class T>
WG_DEVICE code_t<T> key_before(const search_params<T> &params, uint32_t end)
{
    const int32_t last = static_cast<int32_t>(params.count) - 1;
    return encode_key(params.keys[min_of(max_of(static_cast<int32_t>(end - 1), 0), last)]);
}

/* Within a slice, keys are compared as words. A word is the key's code, unless a haystack of 64-bit
 * keys is too large for that. It is then the top 32 bits of the code's distance from the slice's
 * lower boundary. Different keys can then tie, and restore_order settles that in device memory. */
template <class Key, class Word>
struct word_encoding {
    static constexpr bool SHORTENS = sizeof(Word) < sizeof(Key);

    Key base;
    uint32_t shift;

    WG_DEVICE word_encoding(Key low, Key high)
        : base(low), shift(SHORTENS ? max_of(bit_length(high - low), 32) - 32 : 0)
    {
    }

    WG_DEVICE Word word_of(Key key) const
    {
        return static_cast<Word>(SHORTENS ? (key - base) >> shift : key);
    }
};

/* A wave's batch is TILE_BATCH neighbouring rows of needles, with one for each lane in a row. */
template <class T>
struct needle_tile {
    uint64_t first;
    uint32_t size;
    const T *needles;
    slot_batch *slots;

    WG_DEVICE needle_tile(const search_params<T> &params, const partition_plan &plan,
                          uint32_t index)
        : first(uint64_t{index} * plan.tile_needles),
          size(static_cast<uint32_t>(min_of(params.needle_count - first, plan.tile_needles))),
          needles(params.needles + first), slots(plan.slots + first / TILE_BATCH)
    {
    }

    /* Where the slots of this thread's batch are. */
    static WG_DEVICE uint32_t place_of(uint32_t batch)
    {
        return batch * block_threads() + thread_index();
    }

    /* This thread's first needle in a batch. The others follow at the wave's width. */
    static WG_DEVICE uint32_t needle_of(uint32_t batch)
    {
        return (place_of(batch) - lane_index()) * TILE_BATCH + lane_index();
    }

    WG_DEVICE uint32_t slot_of(uint32_t needle) const
    {
        const uint32_t row = needle / wave_width();
        return slots[row / TILE_BATCH * wave_width() + needle % wave_width()].at[row % TILE_BATCH];
    }

    /* Needles past the end are zero. */
    WG_DEVICE void load(T (&loaded)[TILE_BATCH], uint32_t batch) const
    {
        const uint32_t own = needle_of(batch);
        WG_UNROLL
        for (uint32_t j = 0; j < TILE_BATCH; ++j)
            loaded[j] = own + j * wave_width() < size ? (needles + own)[j * wave_width()] : T{};
    }
};

} // namespace wg

#endif
