/* What a block of the segmented sort keeps in shared memory. */
#ifndef WG_SORT_SEGMENTED_SHARED_LAYOUT_CUH
#define WG_SORT_SEGMENTED_SHARED_LAYOUT_CUH

#include "common/sums.cuh"
#include "sort/segmented/pieces.cuh"

namespace wg
{

/* A run is what a team of 2^0 to 2^5 lanes sorts in its registers. A lane holds THREAD_KEYS or
 * FEWER_KEYS, so that less of a team is padding. A run's class is twice the exponent, plus 1 if the
 * lanes hold THREAD_KEYS. */
constexpr uint32_t FEWER_KEYS = 11;
constexpr uint32_t RUN_CLASSES = 12;
constexpr uint32_t MAX_RUN_KEYS = THREAD_KEYS * MIN_WAVE_WIDTH;
/* Up to this many keys are sorted on the spot, and never listed as a run. */
constexpr uint32_t TINY_KEYS = 4;
constexpr uint32_t LARGEST_TILE = THREAD_KEYS * MAX_BLOCK_THREADS;
constexpr uint32_t BYTE_CODES = 256;
/* Counting a piece of 16-bit codes in a tile takes a table of this many words. */
constexpr uint32_t CODE_TABLE_ENTRIES = 4096;

/* Consecutive keys of a tile. */
struct alignas(4) tile_part {
    uint16_t first;
    uint16_t count;

    static WG_DEVICE tile_part of(uint32_t first, uint32_t count)
    {
        return {static_cast<uint16_t>(first), static_cast<uint16_t>(count)};
    }
};

/* As many whole segments as fit `count` keys, or one piece. */
struct window {
    piece_border start;
    uint32_t count;
    uint32_t passes; /* the merge passes that will follow */
    bool is_one_piece;
};

struct alignas(16) block_header {
    /* Windows take turns at these, so that the next can be planned while one is written out. */
    window windows[2];
    piece_border next; /* the first piece that is not sorted yet */
    piece_border end;  /* the first piece of the next range */
    uint32_t most_passes;
    uint32_t stretch_count;
    uint32_t fullest_bin;
    uint32_t have_bins_failed;
    uint32_t is_sample_crowded;
    uint32_t run_counts[RUN_CLASSES];
    /* The tile's pieces that have several runs. */
    uint32_t large_piece_count;
    tile_part large_pieces[LARGEST_TILE / MAX_RUN_KEYS];
    uint32_t wave_totals[MAX_BLOCK_WAVES + 1];
    uint32_t wave_votes[MAX_BLOCK_WAVES];
    uint64_t wave_bits[MAX_BLOCK_WAVES];
    uint32_t zero_signs[LARGEST_TILE / 32 + 2]; /* a bit for each zero */
};

/* Merges and bins touch this many codes beyond the tile. */
constexpr uint32_t SPARE_CODES = 64;
constexpr uint32_t MAX_THREAD_BINS = 8;

/* The header, a tile of codes, and the lists of runs. Bins or code tables take the lists' place. */
template <class Code>
struct shared_layout {
    static WG_ANYWHERE uint32_t list_entries(uint32_t threads)
    {
        return 6 * threads + THREAD_KEYS * threads / (TINY_KEYS + 1);
    }

    static uint32_t bytes(uint32_t threads, uint32_t code_tables = 0)
    {
        const uint32_t tile = THREAD_KEYS * threads;
        static_assert(6 + THREAD_KEYS / (TINY_KEYS + 1) >= MAX_THREAD_BINS);
        return static_cast<uint32_t>(
            sizeof(block_header) + (tile + SPARE_CODES) * sizeof(Code) +
            sizeof(uint32_t) * max_of(list_entries(threads), code_tables * CODE_TABLE_ENTRIES));
    }

    static WG_DEVICE Code *codes()
    {
        return reinterpret_cast<Code *>(block_shared<block_header>() + 1);
    }

    template <class T>
    static WG_DEVICE T *after_codes()
    {
        return reinterpret_cast<T *>(codes() + tile_keys() + SPARE_CODES);
    }

    /* A run in a team of 2^e > 1 lanes has more than 8 keys for each, so a tile has fewer than
     * 2 threads / 2^e of them. Their list starts at that same index, in one of two areas. The
     * shortest runs have the longest list, which comes last. */
    static WG_DEVICE tile_part *runs_of(uint32_t run_class)
    {
        return after_codes<tile_part>() + (run_class % 2 ? 0 : 4 * block_threads()) +
               (2 * block_threads() >> run_class / 2);
    }
};

WG_DEVICE block_header &shared_header()
{
    return *block_shared<block_header>();
}

/* A thread's share of a part of the tile is this many consecutive keys. The number is odd, which
 * spreads the threads over the banks. */
constexpr uint32_t SHARE_KEYS = THREAD_KEYS + 1;

/* A part is shared among the threads t whose key THREAD_KEYS * t lies in it. These are enough if
 * it starts the tile or is longer than a run. Returns where this thread's share begins. */
WG_DEVICE uint32_t share_of_part(uint32_t part_first)
{
    return part_first +
           SHARE_KEYS * (thread_index() - (part_first + THREAD_KEYS - 1) / THREAD_KEYS);
}

/* How many keys the share has, if its part ends at `end`. */
WG_DEVICE uint32_t share_length(uint32_t first, uint32_t end)
{
    return min_of(end - min_of(first, end), SHARE_KEYS);
}

template <class Code>
WG_DEVICE void store_share(Code *to, const Code (&share)[SHARE_KEYS], uint32_t length)
{
    optimization_barrier(length);
    WG_UNROLL
    for (uint32_t i = 0; i < SHARE_KEYS; ++i)
        if (i < length)
            to[i] = share[i];
}

} // namespace wg

#endif
