/* The kernel of a stream compaction.
 *
 * A block's first wave is the messenger, and each other wave has a part (marked_part.cuh) of the
 * block's tile. Those load, mark and compact their parts. The messenger then finds the tile's
 * prefix, the number of marked items in all earlier tiles, and the others write their items there.
 * The strategies differ in where the prefix comes from:
 *
 * - In a cluster, for a small input on a device that has clusters. Blocks send their counts to each
 *   other's shared memory.
 * - Count first, for a small input without one. The first of two launches only stores each
 *   tile's total. Where kernels can overlap, they run side by side until the second needs those.
 * - Streaming, otherwise. Blocks stay, and claim a tile from a counter in each round. Shared memory
 *   is a ring of stages, so that a block loads one tile, marks the one before, and writes an
 *   earlier one, whose prefix (count_look_back.cuh) has had two rounds to arrive.
 *
 * None needs a cooperative launch. */
#ifndef WG_COMPACTION_CUH
#define WG_COMPACTION_CUH

#include "common/compaction_messenger.cuh"

namespace wg
{

/* The round of a wave that has a part. `prefix` is that of the tile that it writes. */
template <class Steps, class Sum>
WG_DEVICE void work_on_parts(const compaction &c, const Steps &steps, const tile_queue &queue,
                             uint32_t part, const mark_total<Sum> &prefix)
{
    wait_for_copies();
    wave_sync();
    const bool follows_marks =
        !Steps::HAS_SUMS && c.carried.item_bytes > 0 && c.step != compaction_step::counting;
    if (follows_marks && queue.counted.tile != NO_TILE &&
        summary_of<Sum>(c, queue.counted, part).marked > 0)
        part_of(c, queue.counted, part).start_loading_marked(c.carried);
    if (queue.writing.tile != NO_TILE) {
        const part_summary<Sum> own = summary_of<Sum>(c, queue.writing, part);
        if (own.marked > 0)
            steps.write(part_of(c, queue.writing, part), own.marked,
                        mark_total<Sum>{own.marked_before, own.open_before}.after(prefix));
        wave_sync();
    }
    if (queue.loading.tile != NO_TILE) {
        steps.start_loading(part_of(c, queue.loading, part));
        if (c.lead_tiles > 0 && c.lead_tiles < c.tiles - queue.loading.tile) {
            const marked_part ahead = part_of(c, {queue.loading.tile + c.lead_tiles, 0}, part);
            ahead.prefetch_all(c.tested);
            if (Steps::HAS_SUMS)
                ahead.prefetch_all(c.carried);
        }
    }
    /* A lone tile is compacted a round after it is marked, while the messenger finds its prefix. */
    const bool marks = queue.marking.tile != NO_TILE;
    const queued_tile tested = choose(marks || c.has_ring(), queue.marking, queue.counted);
    if (tested.tile != NO_TILE) {
        const marked_part items = part_of(c, tested, part);
        part_summary<Sum> &own = summary_of<Sum>(c, tested, part);
        const mark_total<Sum> total =
            marks ? steps.mark(items) : mark_total<Sum>{wave_shuffle(own.marked, 0), 0};
        const uint32_t marked = static_cast<uint32_t>(total.marked);
        if (marks && lane_index() == 0) {
            own.marked = marked;
            own.open = total.open;
        }
        if ((!marks || c.has_ring()) && !c.tests_flags && c.step != compaction_step::counting)
            items.compact(c.tested, marked);
    }
    const queued_tile due = queue.due(c);
    if (follows_marks && due.tile != NO_TILE) {
        if (!c.has_ring()) {
            wait_for_copies();
            wave_sync();
        }
        part_of(c, due, part).compact(c.carried, summary_of<Sum>(c, due, part).marked);
    }
}

/* The whole block calls these two. */
WG_DEVICE uint32_t claim_tile(const compaction &c, uint32_t &claimed)
{
    if (thread_index() == 0)
        claimed = atomic_add(c.next_tile, 1U);
    block_sync();
    return claimed < c.tiles ? claimed : NO_TILE;
}

WG_DEVICE uint32_t first_tile(const compaction &c, bool prefetches_carried, uint32_t &claimed)
{
    if (c.step == compaction_step::counting)
        allow_next_kernel();
    if (c.step != compaction_step::streaming)
        return block_index();
    /* The memory would be idle until the counter is cleared and has answered. */
    const uint32_t thread = static_cast<uint32_t>(grid_thread_index());
    const uint32_t threads = static_cast<uint32_t>(grid_threads());
    prefetch_share(c.tested.items, c.first_prefetch_items * c.tested.item_bytes, thread, threads);
    if (prefetches_carried)
        prefetch_share(c.carried.items, c.first_prefetch_items * c.carried.item_bytes, thread,
                       threads);
    wait_for_previous_kernel();
    return claim_tile(c, claimed);
}

/* The body of the kernel. Steps says what a wave does with its part:
 *
 *   Sum, HAS_SUMS               the type of the sums that run from mark to mark, if there are any
 *   start_loading(part)
 *   mark(part)                  marks what was loaded, and returns its mark_total
 *   write(part, marked, prefix)
 *
 * Without sums, the carried array is loaded and compacted here, once the marks are known. */
template <class Steps>
WG_DEVICE void compact_tiles(const compaction &c, const Steps &steps)
{
    using Sum = typename Steps::Sum;
    static_assert(sizeof(compaction_header<Sum>) <= 2 * LINE_BYTES);
    compaction_header<Sum> &header = *block_shared<compaction_header<Sum>>();
#if WG_HAS_CLUSTERS
    if (!Steps::HAS_SUMS && c.step == compaction_step::in_cluster)
        header.inbox.open();
#endif
    /* A shuffle tells the compiler that the wave's lanes agree on a number, and on every branch
     * that follows from it. */
    const uint32_t wave = wave_shuffle(wave_index(), 0);
    const auto stage = [&](uint32_t index) {
        return (shared_address(&header) + 3 * LINE_BYTES) / LINE_BYTES * LINE_BYTES +
               index * c.stage_bytes;
    };
    const queued_tile first = {wave_shuffle(first_tile(c, Steps::HAS_SUMS, header.first_claim), 0),
                               stage(1)};
    if (wave > 0 && first.tile != NO_TILE)
        steps.start_loading(part_of(c, first, wave - 1));
    const uint32_t second = c.has_ring() ? claim_tile(c, header.second_claim) : NO_TILE;
    tile_queue queue = {{wave_shuffle(second, 0), stage(0)},
                        first,
                        {NO_TILE, stage(2)},
                        {NO_TILE, stage(3)},
                        {NO_TILE, stage(0)}};
    messenger<Sum, Steps::HAS_SUMS> first_wave = {c};
    WG_NO_UNROLL
    for (uint32_t turn = 0;; turn ^= 1) {
        if (wave == 0)
            first_wave.run_round(queue, header, turn);
        else
            work_on_parts(c, steps, queue, wave - 1, header.prefixes[turn ^ 1]);
        const bool has_counted = queue.counted.tile != NO_TILE;
        if (queue.ends_with_writing(c) || (has_counted && c.step == compaction_step::counting))
            return;
#if WG_HAS_CLUSTERS
        if (!Steps::HAS_SUMS && has_counted && c.step == compaction_step::in_cluster)
            first_wave.exchange(queue.counted, header, turn, wave == 0);
#endif
        block_sync();
        queue.advance(c, c.has_ring() ? wave_shuffle(header.claimed[turn], 0) : NO_TILE);
    }
}

} // namespace wg

#endif
