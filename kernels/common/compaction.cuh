/* The tiles of a stream compaction, and how each learns where its marked items go.
 *
 * A block takes one tile. Its first wave is the messenger, and each other wave has a part
 * (marked_part.cuh). While those compact their parts, the messenger finds the tile's prefix: the
 * number of marked items in all earlier tiles. The strategies differ in how:
 *
 * - In a cluster, for a small input on a device that has clusters. Blocks send their counts to each
 *   other's shared memory.
 * - Count first, for an input that stays in L2. The kernel is launched twice, and the first time
 *   only stores each tile's count. Where kernels can overlap, the two run side by side until the
 *   second needs the counts.
 * - Streaming, otherwise. Tiles use decoupled look-back (count_look_back.cuh). A tile holds its
 *   shared memory until all earlier ones are loaded, so each block prefetches a later one into L2.
 *
 * None needs a cooperative launch. */
#ifndef WG_COMPACTION_CUH
#define WG_COMPACTION_CUH

#include "cluster.h"
#include "common/count_look_back.cuh"
#include "common/marked_part.cuh"

namespace wg
{

enum class compaction_step : uint32_t { in_cluster, counting, counted, streaming };

struct compaction {
    uint64_t count;
    column tested; /* the array that decides the marks */
    column carried;
    uint64_t *result_count;
    bool tests_flags;       /* the tested array has no result */
    bool reads_all_carried; /* not only its marked items */

    /* plan_compaction sets these. */
    compaction_step step;
    uint32_t part_items;
    uint32_t part_bytes; /* of shared memory */
    uint32_t lead_tiles; /* when streaming, how far the prefetches run ahead */
    uint32_t *counts;    /* of each tile, when counting first */
    count_state state;   /* when streaming */
};

/* Shared memory starts with this, or a struct that extends it, and the parts follow. */
struct alignas(PACK_BYTES) compaction_header {
#if WG_HAS_CLUSTERS
    cluster_inbox inbox;
#endif
    uint32_t wave_counts[MAX_BLOCK_WAVES]; /* of marked items; 0 for the messenger */
    uint64_t prefix;
    uint32_t tile;
};

WG_DEVICE uint32_t block_waves()
{
    return block_threads() / wave_width();
}

/* The part of a wave other than the messenger. `parts` is the shared memory after the header. */
WG_DEVICE marked_part part_of_wave(const compaction &c, void *parts, uint32_t tile, uint32_t wave)
{
    const uint64_t first =
        min_of((uint64_t{tile} * (block_waves() - 1) + wave - 1) * c.part_items, c.count);
    return {static_cast<char *>(parts) + size_t{wave - 1} * c.part_bytes, first,
            static_cast<uint32_t>(min_of(c.count - first, c.part_items)), c.count};
}

/* Where the calling wave stands. Both numbers come from a shuffle, which tells the compiler that
 * the wave's lanes agree on them, and on every branch that follows from them. */
struct wave_place {
    uint32_t tile;
    uint32_t wave;

    WG_DEVICE bool is_messenger() const
    {
        return wave == 0;
    }
};

/* The whole block calls it first. */
WG_DEVICE wave_place start_tile(const compaction &c, compaction_header &header)
{
    const uint32_t wave = wave_shuffle(wave_index(), 0);
    if (c.step == compaction_step::counting)
        allow_next_kernel();
#if WG_HAS_CLUSTERS
    if (c.step == compaction_step::in_cluster)
        header.inbox.open();
#endif
    if (c.step != compaction_step::streaming)
        return {block_index(), wave};
    if (wave == 0) {
        wait_for_previous_kernel();
        if (thread_index() == 0)
            header.tile = atomic_add(c.state.next_tile, 1U);
    } else {
        /* A block seldom claims a tile that is far from its index. The first ones have nobody
         * before them, and prefetch for themselves too. */
        const uint32_t ahead = block_index() + c.lead_tiles;
        WG_NO_UNROLL
        for (uint32_t turn = block_index() < c.lead_tiles ? 0 : 1; turn < 2; ++turn) {
            const marked_part part = part_of_wave(c, &header, turn ? ahead : block_index(), wave);
            part.prefetch_all(c.tested);
            if (c.reads_all_carried)
                part.prefetch_all(c.carried);
        }
    }
    block_sync();
    return {wave_shuffle(header.tile, 0), wave};
}

/* The marked items in the tile's waves before `wave`. A barrier must have followed wave_counts. */
WG_DEVICE uint32_t marked_before(const compaction_header &header, uint32_t wave)
{
    return wave_total(lane_index() < wave ? header.wave_counts[lane_index()] : 0);
}

WG_DEVICE uint64_t add_earlier_counts(const uint32_t *counts, uint32_t tile)
{
    constexpr uint32_t BATCH = 8;
    uint32_t sum = 0;
    WG_NO_UNROLL
    for (uint32_t first = lane_index(); first < tile; first += BATCH * wave_width()) {
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            sum += first + j * wave_width() < tile ? counts[first + j * wave_width()] : 0;
    }
    return wave_total(sum);
}

/* The whole block calls it once, in any step but `counting`; the messenger may come early. The last
 * tile also stores the result's count. */
WG_DEVICE uint64_t find_prefix(const compaction &c, compaction_header &header, wave_place at)
{
    const uint32_t tile = at.tile;
    const uint32_t total = at.is_messenger() ? marked_before(header, block_waves()) : 0;
    uint64_t prefix = 0;
    if (c.step == compaction_step::in_cluster) {
#if WG_HAS_CLUSTERS
        header.inbox.exchange(total);
        prefix = wave_total(
            lane_index() < tile ? static_cast<uint32_t>(header.inbox.words[lane_index()]) : 0);
#endif
    } else {
        if (at.is_messenger()) {
            if (c.step == compaction_step::counted) {
                wait_for_previous_kernel();
                prefix = add_earlier_counts(c.counts, tile);
            } else {
                prefix = look_back_counts(c.state, tile, total);
            }
            if (lane_index() == 0)
                header.prefix = prefix;
        }
        block_sync();
        prefix = header.prefix;
    }
    if (thread_index() == 0 && tile + 1 == grid_blocks())
        *c.result_count = prefix + total;
    return prefix;
}

/* One wave calls it, in the step `counting`. */
WG_DEVICE void store_count(const compaction &c, const compaction_header &header)
{
    const uint32_t total = marked_before(header, block_waves());
    if (lane_index() == 0)
        c.counts[block_index()] = total;
}

} // namespace wg

#endif
