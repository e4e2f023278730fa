/* The native reduction by key: a stream compaction (common/compaction.cuh) that marks each head,
 * which is an item whose key differs from the one before. The keys are compacted as they are. For
 * the values, each head yields the sum of the run that ends just before it.
 *
 * A wave knows all of those sums but its first, whose run may have begun in an earlier wave or
 * tile. So each wave and tile first finds its open sum, which runs from its last head to its end.
 * Wave 1 adds those of earlier tiles up to the carry. The messenger then writes the first sum of
 * every wave, and the input's last, while the waves write the others.
 *
 * Sums are always added in the same order, so floats have the same bits on every run. */
#include <warpgauge/reduce.h>

#include "common/compaction_launch.cuh"
#include "common/pack_sums.cuh"
#include "common/run_sums.cuh"
#include "reduce/by_key_policy.h"

namespace wg
{
namespace
{

template <class Sum>
struct by_key_params : compaction {
    /* Of each tile. One is inclusive if it needs no carry. */
    tile_status<Sum> *open_sums;
};

template <class Sum>
struct by_key_header : compaction_header {
    Sum open_sums[MAX_BLOCK_WAVES];
    Sum carry;
};

/* Puts the sum before each head into the slot of the head's rank. The first is counted from the
 * part's start. */
template <class T>
WG_DEVICE void sum_runs(const marked_part &part, T *slots)
{
    using Sum = sum_t<T>;
    Sum open = 0;
    part.for_each_row(slots, true, [&](const item_strip<T> &strip, lane_marks heads) {
        run_sum<Sum> own = {lane_index() == 0 ? open : Sum{0}, heads.marks != 0};
        T *to = slots + heads.rank;
        WG_UNROLL
        for (uint32_t j = 0; j < item_strip<T>::ITEMS; ++j) {
            if (heads.marks >> j & 1) {
                *to++ = static_cast<T>(own.sum);
                own.sum = 0;
            }
            own.sum += strip.item(j);
        }
        const Sum before = scan_lanes(own).sum;
        if (heads.marks)
            slots[heads.rank] = static_cast<T>(before + slots[heads.rank]);
        open = last_lane_value(own.sum);
    });
}

template <class T>
WG_DEVICE sum_t<T> open_sum_of(const marked_part &part, const T *slots)
{
    uint32_t last_head = 0;
    WG_NO_UNROLL
    for (uint32_t item = lane_index() * WORD_MARKS; item < part.items;
         item += wave_width() * WORD_MARKS)
        if (const uint32_t marks = part.mark_words()[item / WORD_MARKS].marks)
            last_head = item + highest_bit(marks);
    sum_t<T> sum = 0;
    for (uint32_t item = wave_max(last_head) + lane_index(); item < part.items;
         item += wave_width())
        sum += slots[item];
    return wave_sum(sum);
}

/* The carry, if all earlier tiles have published their open sums. */
template <class Sum>
WG_DEVICE Sum add_open_sums(const tile_status<Sum> *open_sums, uint32_t tile)
{
    Sum carry = 0;
    for (uint32_t end = tile; end > 0; end -= min_of(end, wave_width())) {
        Sum own = 0;
        const uint64_t heads =
            wave_ballot(lane_index() < end &&
                        open_sums[end - 1 - lane_index()].read(own) == status_flag::inclusive);
        carry += wave_sum((heads ^ (heads - 1)) >> lane_index() & 1 ? own : Sum{0});
        if (heads)
            break;
    }
    return carry;
}

template <class Sum>
WG_DEVICE void publish_open_sum(tile_status<Sum> &status, run_sum<Sum> open)
{
    if (lane_index() == 0)
        status.publish(open.has_head ? status_flag::inclusive : status_flag::aggregate, open.sum);
}

/* A wave's view of its tile, in which lane i stands for wave i. */
template <class Sum>
struct wave_runs {
    uint32_t heads;
    run_sum<Sum> before; /* the open sum of the tile's earlier waves */
    run_sum<Sum> of_tile;
};

template <class Sum>
WG_DEVICE wave_runs<Sum> runs_of_waves(const by_key_header<Sum> &header)
{
    const bool has_part = lane_index() < block_waves();
    const uint32_t heads = has_part ? header.wave_counts[lane_index()] : 0;
    run_sum<Sum> own = {has_part ? header.open_sums[lane_index()] : Sum{0}, heads > 0};
    const run_sum<Sum> before = scan_lanes(own);
    return {heads, before, {last_lane_value(own.sum), wave_ballot(heads > 0) != 0}};
}

/* One wave calls it. When streaming, it must have published the tile's open sum. */
template <class Sum>
WG_DEVICE void store_carry(const by_key_params<Sum> &params, by_key_header<Sum> &header,
                           uint32_t tile)
{
    Sum carry = 0;
    if (params.step == compaction_step::counted) {
        wait_for_previous_kernel();
        carry = add_open_sums(params.open_sums, tile);
    } else {
        carry = look_back_one_level(params.open_sums, tile);
        if (marked_before(header, block_waves()) == 0)
            publish_open_sum(params.open_sums[tile],
                             runs_of_waves(header).of_tile.after({carry, true}));
    }
    if (lane_index() == 0)
        header.carry = carry;
}

template <class T>
WG_DEVICE void write_first_sums(const compaction &c, by_key_header<sum_t<T>> &header, uint32_t tile,
                                uint64_t prefix)
{
    using Sum = sum_t<T>;
    T *sums = reinterpret_cast<T *>(c.carried.result);
    const wave_runs<Sum> runs = runs_of_waves(header);
    const run_sum<Sum> carry = {header.carry, true};
    const uint64_t with_wave = prefix + wave_inclusive_sum(runs.heads);
    const uint64_t earlier_heads = with_wave - runs.heads;
    if (runs.heads > 0 && earlier_heads > 0) {
        const marked_part part = part_of_wave(c, &header + 1, tile, lane_index());
        sums[earlier_heads - 1] = static_cast<T>(
            runs.before.after(carry).sum + *reinterpret_cast<const T *>(part.staged(c.carried)));
    }
    if (tile + 1 == grid_blocks() && lane_index() == wave_width() - 1 && with_wave > 0)
        sums[with_wave - 1] = static_cast<T>(runs.of_tile.after(carry).sum);
}

/* Returns the number of heads. */
WG_DEVICE uint32_t load_and_mark(const compaction &c, const marked_part &part)
{
    part.start_loading(c.tested);
    part.start_loading(c.carried);
    part.load_item_before(c.tested);
    marked_part::finish_loading();
    with_item_bits(c.tested.item_bytes, [&](auto zero) {
        using Key = decltype(zero);
        part.mark<Key>(c.tested, [](const item_strip<Key> *at) { return mark_heads(at); });
    });
    return part.count_marks(true);
}

template <class T>
WG_KERNEL(MAX_BLOCK_THREADS)
reduce_tiles_by_key(by_key_params<sum_t<T>> params)
{
    using Sum = sum_t<T>;
    by_key_header<Sum> &header = *block_shared<by_key_header<Sum>>();
    const wave_place at = start_tile(params, header);
    const marked_part part = part_of_wave(params, &header + 1, at.tile, max_of(at.wave, 1));
    T *slots = reinterpret_cast<T *>(part.staged(params.carried));
    const uint32_t heads = at.is_messenger() ? 0 : load_and_mark(params, part);
    const Sum open = at.is_messenger() ? Sum{0} : open_sum_of(part, slots);
    if (lane_index() == 0) {
        header.wave_counts[at.wave] = heads;
        header.open_sums[at.wave] = open;
    }
    block_sync();
    if (at.wave == 1 && params.step != compaction_step::counted)
        publish_open_sum(params.open_sums[at.tile], runs_of_waves(header).of_tile);
    if (params.step == compaction_step::counting) {
        if (at.is_messenger())
            store_count(params, header);
        return;
    }

    if (heads > 0) {
        sum_runs(part, slots);
        part.compact(params.tested, heads);
    }
    if (at.wave == 1)
        store_carry(params, header, at.tile);
    const uint32_t in_tile = marked_before(header, at.wave);
    const uint64_t place = find_prefix(params, header, at) + in_tile;
    if (at.is_messenger()) {
        write_first_sums<T>(params, header, at.tile, place);
    } else if (heads > 0) {
        part.write(params.tested, place, 0, heads);
        part.write(params.carried, place, 1, heads - 1);
    }
}

template <class T>
void reduce_by_key(const wg_reduce_by_key_args &a, native_call<wg_reduce_by_key_policy> &call)
{
    using Sum = sum_t<T>;
    if (a.count == 0 && !a.result_count)
        return;
    by_key_params<Sum> params = {};
    params.count = a.count;
    params.tested = column_of(a.keys, a.result_keys, a.key_type);
    params.carried = column_of(a.values, a.result, a.type);
    params.result_count = a.result_count;
    params.reads_all_carried = true;
    const launch_shape shape =
        plan_compaction(reduce_tiles_by_key<T>, sizeof(by_key_header<Sum>), 0, params, call);
    if (params.step == compaction_step::streaming || shape.blocks > 1)
        params.open_sums = call.scratch.take<tile_status<Sum>>(shape.blocks);
    launch_compaction(reduce_tiles_by_key<T>, shape, params, call);
}

} // namespace
} // namespace wg

const wg_impl *wg_reduce_by_key_native(void)
{
#define ROW(id, T) WG_NATIVE_ROW(reduce_by_key, id, wg::reduce_by_key<wg::summand_t<T>>),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW){}};
    return rows;
}
