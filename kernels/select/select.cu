/* The native selection: a stream compaction (common/compaction.cuh) whose marks come from a limit,
 * from flags, or from the heads of runs.
 *
 * Flagged keys and the values of unique keys are loaded once the marks are known, while the
 * messenger finds the prefix. Packs without a marked item are left out.
 *
 * One kernel serves all modes and types. It chooses each step's code by the width of the items. */
#include <warpgauge/select.h>

#include "common/compaction_launch.cuh"
#include "common/marks.cuh"
#include "select/policy.h"

namespace wg
{
namespace
{

struct select_params : compaction {
    bool marks_heads;
    bool is_float;
    uint32_t is_signed;
    uint128_t limit; /* its bits */
};

struct select_steps {
    using Sum = uint32_t;
    static constexpr bool HAS_SUMS = false;
    const select_params &params;

    template <class T>
    WG_DEVICE uint32_t mark_keys(const marked_part &part) const
    {
        const column &keys = params.tested;
        if (params.marks_heads)
            return part.mark<T>(keys, part.first == 0 ? 0 : NO_ITEM,
                                [&](const item_strip<T> &strip, uint32_t item) {
                                    return mark_heads(strip, part.before_strip<T>(keys, item));
                                });
        using Bits = bits_t<T>;
        Bits limit = static_cast<Bits>(params.limit);
        Bits sign = static_cast<Bits>(params.is_signed);
        /* Or each type's forms of them would be kept in registers through all rounds. */
        hide(limit, sign);
        const Bits flip = static_cast<Bits>(sign << (8 * sizeof(T) - 1));
        return part.mark<T>(keys, NO_ITEM, [&](const item_strip<T> &strip, uint32_t /*item*/) {
            return mark_less(strip, bit_cast<T>(limit), flip);
        });
    }

    template <class Bits>
    WG_DEVICE uint32_t mark_of_width(const marked_part &part) const
    {
        if constexpr (sizeof(Bits) == sizeof(float) || sizeof(Bits) == sizeof(double))
            if (params.is_float)
                return mark_keys<std::conditional_t<sizeof(Bits) == sizeof(float), float, double>>(
                    part);
        return mark_keys<Bits>(part);
    }

    WG_DEVICE void start_loading(const marked_part &part) const
    {
        part.start_loading(params.tested);
        if (params.marks_heads)
            part.start_loading_before(params.tested);
    }

    WG_DEVICE mark_total<Sum> mark(const marked_part &part) const
    {
        if (params.tests_flags)
            return {part.mark<uint8_t>(params.tested, NO_ITEM,
                                       [](const item_strip<uint8_t> &flags, uint32_t /*item*/) {
                                           return mark_flags(flags);
                                       }),
                    0};
        return {with_item_bits(params.tested.item_bytes,
                               [&](auto zero) { return mark_of_width<decltype(zero)>(part); }),
                0};
    }

    WG_DEVICE void write(const marked_part &part, uint32_t marked, mark_total<Sum> prefix) const
    {
        if (!params.tests_flags)
            part.write(params.tested, prefix.marked, marked);
        if (params.carried.item_bytes > 0)
            part.write(params.carried, prefix.marked, marked);
    }
};

WG_KERNEL(MAX_COMPACTION_THREADS) select_tiles(select_params params)
{
    hide_operands(params);
    hide(params.limit, params.is_signed);
    compact_tiles(params, select_steps{params});
}

void select(const wg_select_args &a, native_call<wg_select_policy> &call)
{
    if (a.count == 0 && !a.result_count)
        return;
    select_params params = {};
    params.count = a.count;
    params.result_count = a.result_count;
    params.tests_flags = a.mode == WG_SELECT_FLAGGED;
    const column keys = column_of(a.keys, a.result, a.type);
    params.tested = params.tests_flags ? column_of(a.flags, nullptr, WG_UINT8) : keys;
    if (params.tests_flags)
        params.carried = keys;
    else if (a.mode == WG_SELECT_UNIQUE_BY_KEY)
        params.carried = column_of(a.values, a.result_values, a.value_type);
    params.marks_heads = a.mode == WG_SELECT_UNIQUE || a.mode == WG_SELECT_UNIQUE_BY_KEY;
    params.is_float = wg_is_float(a.type);
    params.limit = value_of<uint128_t>(a.limit, a.limit_high);
    params.is_signed = !wg_is_unsigned(a.type);
    const launch_shape shape = plan_compaction<select_steps::Sum>(
        select_tiles, call.policy.cluster_max_bytes, params, call);
    launch_compaction(select_tiles, shape, params, call);
}

} // namespace
} // namespace wg

const wg_impl *wg_select_native(void)
{
#define ROW(id, T) WG_NATIVE_ROW(select, id, wg::select),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
