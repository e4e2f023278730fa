/* The first wave of a compaction's block (compaction.cuh). It claims tiles, publishes their totals
 * and finds their prefixes. */
#ifndef WG_COMPACTION_MESSENGER_CUH
#define WG_COMPACTION_MESSENGER_CUH

#include "common/compaction_tiles.cuh"
#include "common/run_sums.cuh"

namespace wg
{

/* A segmented scan of the lanes' open sums, as scan_lanes. Mostly each has a mark. */
template <class Sum>
WG_DEVICE Sum scan_open_sums(Sum &open, bool has_mark)
{
    if (!wave_ballot(!has_mark)) {
        const Sum before = wave_shuffle(open, lane_index() - 1);
        return lane_index() > 0 ? before : Sum{0};
    }
    run_sum<Sum> own = {open, has_mark};
    const Sum before = scan_lanes(own).sum;
    open = own.sum;
    return before;
}

/* Its lane i serves part i. */
template <class Sum, bool HAS_SUMS>
struct messenger {
    const compaction &c;
    prefix_finder<Sum, HAS_SUMS> finder = {};

    WG_DEVICE tile_status<Sum> *totals() const
    {
        return reinterpret_cast<tile_status<Sum> *>(c.totals);
    }

    WG_DEVICE uint32_t marked_in_part(queued_tile of) const
    {
        return lane_index() < c.parts ? summary_of<Sum>(c, of, lane_index()).marked : 0;
    }

    WG_DEVICE void publish(queued_tile of) const
    {
        const bool has_part = lane_index() < c.parts;
        part_summary<Sum> &own = summary_of<Sum>(c, of, has_part ? lane_index() : 0);
        const uint32_t marked = marked_in_part(of);
        const uint32_t total = wave_total(marked);
        Sum open = 0;
        if constexpr (HAS_SUMS) {
            open = own.open;
            const Sum before = scan_open_sums(open, marked > 0 || !has_part);
            if (has_part)
                own.open_before = before;
        }
        if (lane_index() + 1 == c.parts &&
            (c.step == compaction_step::counting || c.step == compaction_step::streaming))
            publish_total(totals()[of.tile], total, open);
        if (c.step == compaction_step::counting)
            return;
        const uint32_t before = wave_inclusive_sum(marked) - marked;
        if (has_part)
            own.marked_before = before;
    }

    /* The last tile also stores the result's count. */
    WG_DEVICE void store_prefix(queued_tile of, mark_total<Sum> found, mark_total<Sum> &to) const
    {
        if (lane_index() == 0)
            to = found;
        if (of.tile + 1 == c.tiles) {
            const uint32_t total = wave_total(marked_in_part(of));
            if (lane_index() == 0)
                *c.result_count = found.marked + total;
        }
    }

    WG_DEVICE void run_round(const tile_queue &queue, compaction_header<Sum> &header, uint32_t turn)
    {
        uint32_t claimed = NO_TILE;
        /* The index is 0. If nvcc knew that, it would wait for the answer here, to share it. */
        if (queue.loading.tile != NO_TILE && lane_index() == 0)
            claimed = atomic_add(&c.next_tile[thread_index()], 1U);
        if (queue.counted.tile != NO_TILE)
            publish(queue.counted);
        const queued_tile due = queue.due(c);
        if (due.tile != NO_TILE && c.step >= compaction_step::counted) {
            if (c.step == compaction_step::counted)
                wait_for_previous_kernel();
            store_prefix(due, finder.prefix_of(totals(), due.tile), header.prefixes[turn]);
        }
        if (lane_index() == 0)
            header.claimed[turn] = claimed < c.tiles ? claimed : NO_TILE;
    }

#if WG_HAS_CLUSTERS
    /* The whole block calls it. */
    WG_DEVICE void exchange(queued_tile of, compaction_header<Sum> &header, uint32_t turn,
                            bool is_messenger) const
    {
        header.inbox.exchange(is_messenger ? wave_total(marked_in_part(of)) : 0);
        if (is_messenger) {
            const uint64_t earlier = lane_index() < of.tile ? header.inbox.words[lane_index()] : 0;
            store_prefix(of, {wave_total(static_cast<uint32_t>(earlier)), 0},
                         header.prefixes[turn]);
        }
    }
#endif
};

} // namespace wg

#endif
