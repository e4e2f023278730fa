/* The first launch of a reduction by key that counts first: each tile's tails and open sum.
 *
 * The second launch cannot write until this one has ended. So this does not stage the tile, but
 * gives each lane single items, which takes a fraction of the instructions for a small tile. */
#ifndef WG_REDUCE_COUNT_RUNS_CUH
#define WG_REDUCE_COUNT_RUNS_CUH

#include "common/compaction_tiles.cuh"

namespace wg
{

constexpr uint32_t MAX_COUNTING_THREADS = 512;

/* Calls `run` with a zero of the values' type. Those that are summed in 32 bits share a kernel. */
template <class Sum, class Run>
WG_DEVICE auto with_value_type(uint32_t item_bytes, Run run)
{
    if constexpr (std::is_same_v<Sum, uint32_t>) {
        if (item_bytes == 1)
            return run(uint8_t{0});
        if (item_bytes == 2)
            return run(uint16_t{0});
    }
    return run(Sum{0});
}

/* The lanes' totals, in their order, as one. */
template <class Sum>
WG_DEVICE mark_total<Sum> total_of_lanes(mark_total<Sum> own)
{
    const bool is_closed = wave_ballot(own.marked > 0) >> lane_index() > 1;
    return {wave_total(static_cast<uint32_t>(own.marked)), wave_sum(is_closed ? Sum{0} : own.open)};
}

/* Of `items` items from `first` on, which are not the input's last. */
template <class Sum>
WG_DEVICE mark_total<Sum> count_in_wave(const compaction &c, uint64_t first, uint32_t items)
{
    uint32_t marked = 0;
    Sum open = 0;
    WG_NO_UNROLL
    for (uint32_t row = 0; row < items; row += wave_width()) {
        const bool is_own = row + lane_index() < items;
        const uint64_t item = first + (is_own ? row + lane_index() : 0);
        const Sum value = with_value_type<Sum>(c.carried.item_bytes, [&](auto zero) -> Sum {
            return reinterpret_cast<const decltype(zero) *>(c.carried.items)[item];
        });
        const bool is_tail = with_item_bits(c.tested.item_bytes, [&](auto zero) {
            const auto *keys = reinterpret_cast<const decltype(zero) *>(c.tested.items);
            return keys[item] != keys[item + 1];
        });
        const uint64_t tails = wave_ballot(is_own && is_tail);
        marked += count_ones(tails);
        open = (tails ? Sum{0} : open) + (is_own && tails >> lane_index() == 0 ? value : Sum{0});
    }
    return {marked, wave_sum(open)};
}

/* A block for each tile but the last. A wave takes `wave_items`. */
template <class Sum>
WG_KERNEL(MAX_COUNTING_THREADS)
count_runs(compaction c, uint32_t wave_items)
{
    allow_next_kernel();
    mark_total<Sum> *of_waves = block_shared<mark_total<Sum>>();
    const uint32_t wave = wave_shuffle(wave_index(), 0);
    const uint32_t before = wave * wave_items;
    const mark_total<Sum> own =
        count_in_wave<Sum>(c, uint64_t{block_index()} * c.tile_items + before,
                           min_of(c.tile_items - before, wave_items));
    if (lane_index() == 0)
        of_waves[wave] = own;
    block_sync();
    if (wave > 0)
        return;
    const bool has_wave = lane_index() * wave_width() < block_threads();
    const mark_total<Sum> total =
        total_of_lanes(has_wave ? of_waves[lane_index()] : mark_total<Sum>{0, 0});
    if (lane_index() == 0)
        publish_total(reinterpret_cast<tile_status<Sum> *>(c.totals)[block_index()],
                      static_cast<uint32_t>(total.marked), total.open);
}

template <class Sum, class Call>
void launch_count_runs(const compaction &c, Call &call)
{
    const uint32_t width = call.limits.wave_width;
    const uint64_t wave_items = divide_up(c.tile_items, MAX_COUNTING_THREADS) * width;
    const uint32_t waves = static_cast<uint32_t>(divide_up(c.tile_items, wave_items));
    call.launch(count_runs<Sum>,
                {c.tiles - 1, waves * width, waves * uint32_t{sizeof(mark_total<Sum>)}}, c,
                static_cast<uint32_t>(wave_items));
}

} // namespace wg

#endif
