/* The native reduction by key: a stream compaction (common/compaction.cuh) that marks each tail,
 * which is an item whose key differs from the next. The keys are compacted as they are. For
 * the values, each tail yields the sum of its run.
 *
 * A part's first run may have begun in an earlier part or tile. So each passes on its open sum,
 * which runs from its last tail to its end, and the first sum is completed when it is written.
 *
 * Sums are always added in the same order, so floats have the same bits on every run. */
#include <warpgauge/reduce.h>

#include "common/compaction_launch.cuh"
#include "common/marks.cuh"
#include "common/pack_sums.cuh"
#include "reduce/by_key_policy.h"

namespace wg
{
namespace
{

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

template <class SumType>
struct by_key_steps {
    using Sum = SumType;
    static constexpr bool HAS_SUMS = true;
    const compaction &c;

    template <class T>
    static WG_DEVICE void add_to_slot(uint32_t address, Sum earlier)
    {
        shared_at<T>(address) = static_cast<T>(earlier + shared_at<T>(address));
    }

    /* Puts the sum of each run into its tail's slot, and returns the part's open sum. */
    template <class T>
    WG_DEVICE Sum sum_runs(const marked_part &part) const
    {
        Sum open = 0;
        part.rewrite<T>(c.carried, [&](const item_strip<T> &strip, uint32_t tails, bool is_own,
                                       uint32_t first_slot) {
            Sum sum = lane_index() == 0 ? open : Sum{0};
            uint32_t slot = first_slot;
            WG_UNROLL
            for (uint32_t j = 0; j < STRIP_ITEMS; ++j) {
                sum += strip.item(j);
                if (tails >> j & 1) {
                    shared_at<T>(slot) = static_cast<T>(sum);
                    slot += sizeof(T);
                    sum = 0;
                }
            }
            sum = is_own ? sum : Sum{0};
            const Sum before = scan_open_sums(sum, tails != 0);
            if (tails != 0)
                add_to_slot<T>(first_slot, before);
            open = last_lane_value(sum);
        });
        return open;
    }

    WG_DEVICE void start_loading(const marked_part &part) const
    {
        part.start_loading(c.tested);
        part.start_loading(c.carried);
        part.start_loading_after(c.tested);
    }

    WG_DEVICE mark_total<Sum> mark(const marked_part &part) const
    {
        const uint32_t last = part.left - 1;
        const uint32_t tails = with_item_bits(c.tested.item_bytes, [&](auto zero) {
            using Key = decltype(zero);
            return part.mark<Key>(c.tested, last, [&](const item_strip<Key> &keys, uint32_t item) {
                return mark_tails(keys, part.after_strip<Key>(c.tested, item));
            });
        });
        if (tails == part.items)
            return {tails, 0};
        return {tails, with_value_type<Sum>(c.carried.item_bytes, [&](auto zero) {
                    return sum_runs<decltype(zero)>(part);
                })};
    }

    WG_DEVICE void write(const marked_part &part, uint32_t tails, mark_total<Sum> prefix) const
    {
        if (lane_index() == 0)
            with_value_type<Sum>(c.carried.item_bytes, [&](auto zero) {
                add_to_slot<decltype(zero)>(part.front(c.carried, tails), prefix.open);
            });
        part.write(c.tested, prefix.marked, tails);
        wave_sync();
        part.write(c.carried, prefix.marked, tails);
    }
};

template <class Sum>
WG_KERNEL(MAX_COMPACTION_THREADS)
reduce_tiles_by_key(compaction c)
{
    hide_operands(c);
    compact_tiles(c, by_key_steps<Sum>{c});
}

template <class Sum>
void reduce_by_key(const wg_reduce_by_key_args &a, native_call<wg_reduce_by_key_policy> &call)
{
    if (a.count == 0 && !a.result_count)
        return;
    compaction c = {};
    c.count = a.count;
    c.tested = column_of(a.keys, a.result_keys, a.key_type);
    c.carried = column_of(a.values, a.result, a.type);
    c.result_count = a.result_count;
    const launch_shape shape = plan_compaction<Sum>(reduce_tiles_by_key<Sum>, 0, c, call);
    launch_compaction(reduce_tiles_by_key<Sum>, shape, c, call);
}

} // namespace
} // namespace wg

const wg_impl *wg_reduce_by_key_native(void)
{
#define ROW(id, T) WG_NATIVE_ROW(reduce_by_key, id, wg::reduce_by_key<wg::sum_t<wg::summand_t<T>>>),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
