/* The parameters of a stream compaction (compaction.cuh), and where its tiles lie in the input and
 * in shared memory. */
#ifndef WG_COMPACTION_TILES_CUH
#define WG_COMPACTION_TILES_CUH

#include "cluster.h"
#include "common/count_look_back.cuh"
#include "common/marked_part.cuh"

namespace wg
{

/* 512 threads and a messenger of any width. That leaves each the registers for a whole strip. */
constexpr uint32_t MAX_COMPACTION_THREADS = 576;

/* Count first is `counting` and then `counted`. One block is `counted` alone. */
enum class compaction_step : uint32_t { in_cluster, counting, counted, streaming };

struct compaction {
    uint64_t count;
    column tested; /* the array that decides the marks */
    column carried;
    uint64_t *result_count;
    bool tests_flags; /* the tested array has no result */

    /* plan_compaction sets these. */
    compaction_step step;
    uint32_t tiles;
    uint32_t tile_items;
    uint32_t last_tile_items;
    uint32_t parts; /* of a tile */
    uint32_t part_items;
    uint32_t part_bytes; /* of shared memory */
    uint64_t *totals;    /* a tile_status for each tile */

    /* And these, when streaming. A block waits only for tiles that others have claimed. */
    uint32_t *next_tile;
    uint32_t stage_bytes; /* 0 if each block has one tile, and needs no ring */
    bool evicts_first;
    uint32_t lead_tiles; /* how far the prefetches run ahead */
    uint32_t first_prefetch_items;

    WG_ANYWHERE bool has_ring() const
    {
        return stage_bytes > 0;
    }
};

/* The rounds use more of these than AMD has scalar registers. */
WG_DEVICE void hide_operands(compaction &c)
{
    hide(c.result_count, c.totals, c.next_tile, c.part_bytes, c.tile_items);
    hide(c.first_prefetch_items, c.parts);
    hide(c.tested.result, c.tested.items, c.tested.swizzle, c.tested.staged_at);
    hide(c.carried.result, c.carried.items, c.carried.swizzle, c.carried.staged_at);
}

/* Shared memory starts with this. Each round reads one of a pair, while the other is written. */
template <class Sum>
struct compaction_header {
    mark_total<Sum> prefixes[2];
    uint32_t claimed[2];
    uint32_t first_claim; /* these two precede the rounds */
    uint32_t second_claim;
#if WG_HAS_CLUSTERS
    cluster_inbox inbox;
#endif
};

/* With room to start the stages at a whole line, and to read a word past their end. */
constexpr uint32_t COMPACTION_HEADER_BYTES = 3 * LINE_BYTES + PACK_BYTES;

/* A part's wave sets `marked` and `open`, and the messenger those of the tile's earlier parts. */
template <class Sum>
struct part_summary {
    Sum open;
    Sum open_before;
    uint32_t marked;
    uint32_t marked_before;
};

constexpr uint32_t RING_STAGES = 4;
constexpr uint32_t NO_TILE = UINT32_MAX;

/* A tile, and the address of its stage. */
struct queued_tile {
    uint32_t tile;
    uint32_t stage;
};

/* What a block works on in a round. A tile moves one place down in each. */
struct tile_queue {
    queued_tile loading;
    queued_tile marking;
    queued_tile counted; /* its total is published */
    queued_tile spare;   /* in a ring, the totals get another round to arrive */
    queued_tile writing;

    /* The tile whose prefix the messenger finds. */
    WG_DEVICE queued_tile due(const compaction &c) const
    {
        return choose(c.has_ring(), spare, counted);
    }

    /* A new tile takes the stage of the one that is written in the same round. */
    WG_DEVICE void advance(const compaction &c, uint32_t claimed)
    {
        writing = due(c);
        spare = counted;
        counted = marking;
        marking = loading;
        loading = {claimed, writing.stage};
    }

    WG_DEVICE bool ends_with_writing(const compaction &c) const
    {
        return (loading.tile & marking.tile & counted.tile & due(c).tile) == NO_TILE;
    }
};

WG_DEVICE marked_part part_of(const compaction &c, queued_tile of, uint32_t part)
{
    const uint32_t before = part * c.part_items;
    const uint32_t in_sight = min_of(c.tiles - 1 - of.tile, 2) * c.tile_items + c.last_tile_items;
    const uint32_t left = max_of(in_sight, before) - before;
    return {of.stage + part * c.part_bytes, min_of(left, c.part_items),
            uint64_t{of.tile} * c.tile_items + before, left, hinted_loads(c.evicts_first)};
}

template <class Sum>
WG_DEVICE part_summary<Sum> &summary_of(const compaction &c, queued_tile of, uint32_t part)
{
    static_assert(SUMMARY_AT + sizeof(part_summary<Sum>) <= STRIP_MARKS_AT);
    return shared_at<part_summary<Sum>>(of.stage + part * c.part_bytes + SUMMARY_AT);
}

} // namespace wg

#endif
