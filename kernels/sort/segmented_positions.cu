/* The segmented sort of the widths that segmented_pairs.cu lacks. Keys are sorted with their
 * positions, by which the values are then fetched. Keys of 128 bits are sorted twice: by their low
 * halves, and then stably by their high ones. That is skipped if their segments turn out to be
 * short (segmented/short_segments.cuh). */
#include "sort/gather.cuh"
#include "sort/segmented/short_segments.cuh"

namespace wg
{
namespace
{

/* Counts each position from the start of the segment that holds it. */
WG_KERNEL(PLAIN_THREADS)
subtract_offsets(column to, column positions, uint64_t count, segment_offsets offsets,
                 uint64_t segments, const uint64_t *is_needed)
{
    if (is_needed && !*is_needed)
        return;
    for (uint64_t i = grid_thread_index(); i < count; i += grid_threads()) {
        uint64_t segment = 0;
        for (uint64_t left = segments; left > 1; left -= left / 2)
            segment += offsets[segment + left / 2] <= i ? left / 2 : 0;
        store_value(to.items, to.item_bytes, i,
                    load_value(positions.items, positions.item_bytes, i) - offsets[segment]);
    }
}

/* Sorts the keys of `pairs` with the positions, and returns where those are then. */
column sort_positions(wg_segmented_sort_args pairs, const uint64_t *is_needed, segmented_call &call)
{
    const wg_sort_args a = pairs.sort;
    pairs.sort.argsort = false;
    pairs.sort.value_type = wg_position_type(a.count);
    const column positions = take_column(pairs.sort.value_type, a.count, call);
    const column sorted = take_column(pairs.sort.value_type, a.count, call);
    pairs.sort.values = positions.items;
    pairs.sort.result_values = sorted.items;
    const auto fill = [&](column to, column from, column order, bool takes_high_halves = false) {
        gather({to, from, order, a.count, takes_high_halves, is_needed}, call);
    };
    fill(positions, {nullptr, positions.item_bytes}, {});
    if (!wg_is_128_bit(a.type)) {
        sort_segmented_pairs(pairs, is_needed, call);
        return sorted;
    }

    /* The result has room for the halves, before and after a sort. */
    const column keys = column_of(a.keys, a.type);
    const column halves = column_of(a.result, WG_UINT64);
    pairs.sort.type = WG_UINT64;
    pairs.sort.keys = a.result;
    pairs.sort.result = a.result ? static_cast<uint64_t *>(a.result) + a.count : nullptr;
    const scratch_carver shared_by_both = call.scratch;
    fill(halves, keys, {});
    sort_segmented_pairs(pairs, is_needed, call);

    call.scratch = shared_by_both;
    pairs.sort.type = a.type == WG_INT128 ? WG_INT64 : WG_UINT64;
    pairs.sort.values = sorted.items;
    pairs.sort.result_values = positions.items;
    fill(halves, keys, sorted, true);
    sort_segmented_pairs(pairs, is_needed, call);
    fill(column_of(a.result, a.type), keys, positions);
    return positions;
}

} // namespace

void sort_segments_of_any_width(const wg_segmented_sort_args &args, segmented_call &call)
{
    const wg_sort_args &a = args.sort;
    if (a.count == 0 || rank_merge_segments(args, call))
        return;
    if (!wg_is_128_bit(a.type) && !has_other_values(a))
        return sort_segmented_pairs(args, nullptr, call);
    call.note_path("segmented sort/by positions");
    const uint64_t *is_needed = guess_short_segments(args, call);
    const column positions = sort_positions(args, is_needed, call);
    const column result = column_of(a.result_values, a.value_type);
    if (a.argsort)
        call.launch(subtract_offsets, plain_shape(a.count), result, positions, a.count,
                    offsets_of(args.segments, a.count), args.segments.count, is_needed);
    else if (a.value_type != WG_NO_TYPE)
        gather({result, column_of(a.values, a.value_type), positions, a.count, false, is_needed},
               call);
}

} // namespace wg
