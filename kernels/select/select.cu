/* The native selection: a stream compaction (common/compaction.cuh) whose marks come from a limit,
 * from flags, or from the heads of runs.
 *
 * Flagged keys and the values of unique keys are loaded once the marks are known, while the
 * messenger finds the prefix. Packs without a marked item are left out.
 *
 * One kernel serves all modes and types. It chooses each step's code by the width of the items. */
#include <warpgauge/select.h>

#include "common/compaction_launch.cuh"
#include "select/policy.h"

namespace wg
{
namespace
{

/* With a marked item in every so many bytes, most of an array has to be read. */
constexpr uint32_t DENSE_BYTES = 64;

struct select_params : compaction {
    bool marks_heads;
    bool is_float;
    uint64_t limit; /* its bits */
    uint64_t flip;  /* for mark_less */
};

template <class T>
WG_DEVICE void mark_keys(const select_params &params, const marked_part &part)
{
    const T limit = bit_cast<T>(static_cast<bits_t<T>>(params.limit));
    const bits_t<T> flip = static_cast<bits_t<T>>(params.flip);
    if (params.marks_heads)
        part.mark<T>(params.tested, [](const item_strip<T> *at) { return mark_heads(at); });
    else
        part.mark<T>(params.tested,
                     [&](const item_strip<T> *at) { return mark_less(at, limit, flip); });
}

/* Returns the number of marked items. */
WG_DEVICE uint32_t load_and_mark(const select_params &params, const marked_part &part)
{
    part.start_loading(params.tested);
    if (params.marks_heads)
        part.load_item_before(params.tested);
    marked_part::finish_loading();
    if (params.tests_flags)
        part.mark<uint8_t>(params.tested,
                           [](const item_strip<uint8_t> *at) { return mark_flags(at); });
    else if (!params.is_float)
        with_item_bits(params.tested.item_bytes,
                       [&](auto zero) { mark_keys<decltype(zero)>(params, part); });
    else if (params.tested.item_bytes == sizeof(float))
        mark_keys<float>(params, part);
    else
        mark_keys<double>(params, part);
    return part.count_marks(params.marks_heads);
}

WG_KERNEL(MAX_BLOCK_THREADS) select_tiles(select_params params)
{
    compaction_header &header = *block_shared<compaction_header>();
    const wave_place at = start_tile(params, header);
    const marked_part part = part_of_wave(params, &header + 1, at.tile, max_of(at.wave, 1));
    const uint32_t marked = at.is_messenger() ? 0 : load_and_mark(params, part);
    if (lane_index() == 0)
        header.wave_counts[at.wave] = marked;
    block_sync();
    if (params.step == compaction_step::counting) {
        if (at.is_messenger())
            store_count(params, header);
        return;
    }

    const bool carries = marked > 0 && params.carried.item_bytes > 0;
    if (carries) {
        part.start_loading_marked(params.carried);
        /* Where the marks are dense, those of a later tile probably are too. */
        if (params.lead_tiles > 0 && marked * DENSE_BYTES >= part.items * params.carried.item_bytes)
            part_of_wave(params, &header, at.tile + params.lead_tiles, at.wave)
                .prefetch_all(params.carried);
    }
    if (!params.tests_flags)
        part.compact(params.tested, marked);
    if (carries) {
        marked_part::finish_loading();
        part.compact(params.carried, marked);
    }
    const uint32_t in_tile = marked_before(header, at.wave);
    const uint64_t place = find_prefix(params, header, at) + in_tile;
    if (marked > 0 && !params.tests_flags)
        part.write(params.tested, place, 0, marked);
    if (carries)
        part.write(params.carried, place, 0, marked);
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
    params.is_float = a.type == WG_FLOAT || a.type == WG_DOUBLE;
    params.limit = value_of<uint64_t>(a.limit);
    params.flip = a.type <= WG_INT64 ? uint64_t{1} << (8 * keys.item_bytes - 1) : 0;
    const launch_shape shape = plan_compaction(select_tiles, sizeof(compaction_header),
                                               call.policy.cluster_max_bytes, params, call);
    launch_compaction(select_tiles, shape, params, call);
}

} // namespace
} // namespace wg

const wg_impl *wg_select_native(void)
{
#define ROW(id, T) WG_NATIVE_ROW(select, id, wg::select),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW){}};
    return rows;
}
