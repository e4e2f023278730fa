/* Cuts a tile's pieces into runs, and lists them by length, so that a wave's teams are alike. */
#ifndef WG_SORT_SEGMENTED_RUNS_CUH
#define WG_SORT_SEGMENTED_RUNS_CUH

#include "sort/segmented/networks.cuh"

namespace wg
{

template <class Code>
WG_DEVICE void sort_tiny_run(Code *codes, uint32_t count)
{
    note_path("segmented sort/tiny run");
    Code own[TINY_KEYS];
    load_lane(own, codes, count);
    sort_within_lane(own);
    store_lane(codes, own, count);
}

/* The whole block calls this, and a barrier must follow. */
WG_DEVICE void clear_lists()
{
    if (thread_index() < RUN_CLASSES)
        shared_header().run_counts[thread_index()] = 0;
    if (thread_index() == 0)
        shared_header().large_piece_count = 0;
}

/* Lists a piece that is longer than a run, and its full runs unless it is to be counted. Returns
 * how many of its keys need no further run. */
template <class Code>
WG_DEVICE uint32_t list_large_piece(uint32_t first, uint32_t count, bool is_counted)
{
    block_header &header = shared_header();
    header.large_pieces[atomic_add(&header.large_piece_count, 1U)] = tile_part::of(first, count);
    if (is_counted)
        return count;
    const uint32_t full_runs = count / MAX_RUN_KEYS;
    tile_part *runs = shared_layout<Code>::runs_of(RUN_CLASSES - 1) +
                      atomic_add(&header.run_counts[RUN_CLASSES - 1], full_runs);
    WG_NO_UNROLL
    for (uint32_t i = 0; i < full_runs; ++i)
        runs[i] = tile_part::of(first + i * MAX_RUN_KEYS, MAX_RUN_KEYS);
    return full_runs * MAX_RUN_KEYS;
}

/* Each lane of the wave lists the runs of one piece of the tile, which may be empty. */
template <class Code>
WG_DEVICE void list_piece(uint32_t first, uint32_t count, bool is_counted)
{
    if (count > MAX_RUN_KEYS) {
        const uint32_t listed = list_large_piece<Code>(first, count, is_counted);
        first += listed;
        count -= listed;
    }
    if (count > 1 && count <= TINY_KEYS)
        sort_tiny_run(shared_layout<Code>::codes() + first, count);
    const bool has_run = count > TINY_KEYS;
    if (!wave_ballot(has_run))
        return;
    /* One lane reserves places for all that have the same class. */
    const uint32_t lane_bits = bit_length(has_run ? (count - 1) / THREAD_KEYS : 0);
    const uint32_t run_class =
        has_run ? 2 * lane_bits + (count > FEWER_KEYS << lane_bits) : RUN_CLASSES;
    const uint64_t peers = wave_match<4>(run_class);
    const uint32_t leader = bit_length(peers) - 1;
    uint32_t place = 0;
    if (has_run && lane_index() == leader)
        place = atomic_add(&shared_header().run_counts[run_class], count_ones(peers));
    place = wave_shuffle(place, leader) + rank_in(peers);
    if (has_run)
        shared_layout<Code>::runs_of(run_class)[place] = tile_part::of(first, count);
}

/* The waves take turns at the lists, the longest runs first. A barrier must precede and follow. */
template <class Code>
WG_DEVICE void sort_listed_runs()
{
    const uint32_t run_count =
        lane_index() < RUN_CLASSES ? shared_header().run_counts[lane_index()] : 0;
    /* Counts the lanes that the runs need, with each class padded to whole waves. */
    uint32_t wave_first = own_wave() * wave_width();
    WG_NO_UNROLL
    for (uint32_t waiting = static_cast<uint32_t>(wave_ballot(run_count > 0)); waiting;) {
        const uint32_t run_class = highest_bit(waiting);
        waiting ^= 1U << run_class;
        const uint32_t team_lanes = 1U << run_class / 2;
        const uint32_t lanes = wave_shuffle(run_count, run_class) * team_lanes;
        WG_NO_UNROLL
        for (; wave_first < lanes; wave_first += block_threads()) {
            const uint32_t lane = wave_first + lane_index();
            tile_part run = {};
            if (lane < lanes)
                run = shared_layout<Code>::runs_of(run_class)[lane >> run_class / 2];
            const uint32_t skipped = min_of(
                (lane & (team_lanes - 1)) * (run_class % 2 ? THREAD_KEYS : FEWER_KEYS), run.count);
            Code *codes = shared_layout<Code>::codes() + run.first + skipped;
            if (run_class % 2)
                sort_with_thread_keys(codes, run.count - skipped, team_lanes);
            else
                sort_with_fewer_keys(codes, run.count - skipped, team_lanes);
        }
        wave_first -= (lanes + wave_width() - 1) & ~(wave_width() - 1);
    }
}

} // namespace wg

#endif
