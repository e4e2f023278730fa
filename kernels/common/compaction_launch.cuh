/* The host's side of a stream compaction (compaction.cuh): its strategy, tiles and launches. A
 * Policy has the fields of reduce/by_key_policy.h. */
#ifndef WG_COMPACTION_LAUNCH_CUH
#define WG_COMPACTION_LAUNCH_CUH

#include "common/compaction.cuh"
#include "common/native.cuh"

namespace wg
{

/* Flags are spent once they are marks, so the carried array takes their place. */
inline uint32_t staged_item_bytes(const compaction &c)
{
    return (c.tests_flags ? 0 : c.tested.item_bytes) + c.carried.item_bytes;
}

inline void lay_out_part(compaction &c, uint64_t items)
{
    const auto lines = [](uint64_t bytes) {
        return static_cast<uint32_t>(round_up(bytes, LINE_BYTES));
    };
    c.part_items = static_cast<uint32_t>(min_of(items, MAX_PART_ITEMS));
    c.tested.staged_at = lines(STRIP_MARKS_AT + c.part_items / STRIP_ITEMS * sizeof(strip_marks));
    c.carried.staged_at = c.tested.staged_at +
                          (c.tests_flags ? 0 : lines(uint64_t{c.part_items} * c.tested.item_bytes));
    c.part_bytes = c.carried.staged_at + lines(uint64_t{c.part_items} * c.carried.item_bytes);
}

/* A block for each tile. */
inline launch_shape shape_of_tiles(compaction &c, uint64_t parts, uint32_t wave_width)
{
    c.parts = static_cast<uint32_t>(parts);
    c.tiles = static_cast<uint32_t>(max_of(divide_up(c.count, parts * c.part_items), 1));
    c.tile_items = c.parts * c.part_items;
    c.last_tile_items = static_cast<uint32_t>(c.count - uint64_t{c.tiles - 1} * c.tile_items);
    return {c.tiles, (c.parts + 1) * wave_width, COMPACTION_HEADER_BYTES + c.parts * c.part_bytes};
}

inline uint32_t most_parts(uint32_t threads, uint32_t wave_width)
{
    return min_of(threads, MAX_COMPACTION_THREADS - wave_width) / wave_width;
}

/* Spreads the input evenly over `tiles`, or more if the parts would be too large. */
inline launch_shape spread_tiles(compaction &c, uint32_t tiles, uint32_t threads,
                                 uint32_t min_part_bytes, uint32_t wave_width)
{
    const uint32_t row_items = wave_width * STRIP_ITEMS;
    const uint64_t tile_items = max_of(divide_up(c.count, tiles), 1);
    const uint64_t items = max_of(divide_up(tile_items, most_parts(threads, wave_width)),
                                  min_part_bytes / staged_item_bytes(c));
    lay_out_part(c, round_up(items, items > row_items ? row_items : STRIP_ITEMS));
    return shape_of_tiles(
        c, min_of(divide_up(tile_items, c.part_items), most_parts(threads, wave_width)),
        wave_width);
}

/* The largest tiles that fit `room` bytes, in whole rows where items allow. */
template <class Policy>
launch_shape largest_tiles(compaction &c, const Policy &policy, uint32_t room, uint32_t wave_width)
{
    const uint32_t item_bytes = staged_item_bytes(c);
    const uint32_t parts = most_parts(policy.threads, wave_width);
    const uint32_t row_items = wave_width * STRIP_ITEMS;
    const uint32_t share = min_of(policy.tile_bytes, room) / parts / item_bytes;
    uint32_t items = max_of((share + row_items / 2) / row_items, 1) * row_items;
    lay_out_part(c, items);
    while (items > STRIP_ITEMS && (items > 2 * share || c.part_bytes > room)) {
        items = static_cast<uint32_t>(round_up(items / 2, STRIP_ITEMS));
        lay_out_part(c, items);
    }
    const uint32_t fitting =
        min_of(room / c.part_bytes, policy.tile_bytes / (c.part_items * item_bytes));
    return shape_of_tiles(c, max_of(min_of(parts, fitting), 1), wave_width);
}

/* An input of few tiles takes smaller ones, so that all multiprocessors have the same number. */
template <class Policy>
launch_shape choose_tiles(compaction &c, const Policy &policy, device_limits limits,
                          uint32_t stages)
{
    constexpr uint32_t MAX_EVEN_ROUNDS = 16;
    const uint32_t room = (limits.shared_bytes - COMPACTION_HEADER_BYTES) / stages;
    const launch_shape largest = largest_tiles(c, policy, room, limits.wave_width);
    const uint64_t rounds = max_of(divide_up(c.tiles, limits.multiprocessors), policy.min_tiles);
    if (rounds > MAX_EVEN_ROUNDS)
        return largest;
    compaction spread = c;
    const launch_shape even =
        spread_tiles(spread, static_cast<uint32_t>(rounds) * limits.multiprocessors,
                     stages > 1 ? c.parts * limits.wave_width : policy.threads,
                     policy.min_part_bytes, limits.wave_width);
    if (spread.tile_items > c.tile_items || spread.parts * spread.part_bytes > room)
        return largest;
    c = spread;
    return even;
}

template <class Policy>
launch_shape plan_streaming(compaction &c, const Policy &policy, device_limits limits)
{
    /* Of an unaligned array, whose loads wait, at least this much is prefetched. */
    constexpr uint32_t UNALIGNED_PREFETCH_BYTES = 2 << 20;
    launch_shape shape = choose_tiles(c, policy, limits, 1);
    if (c.tiles > limits.multiprocessors) {
        shape = choose_tiles(c, policy, limits, RING_STAGES);
        c.stage_bytes = c.parts * c.part_bytes;
        shape.blocks = min_of(c.tiles, limits.multiprocessors);
        shape.shared_bytes = COMPACTION_HEADER_BYTES + RING_STAGES * c.stage_bytes;
    }
    const uint32_t item_bytes = staged_item_bytes(c);
    const bool is_aligned = bytes_into_pack(c.tested.items) + bytes_into_pack(c.carried.items) == 0;
    c.step = compaction_step::streaming;
    c.evicts_first = c.count * item_bytes <= policy.evict_first_max_bytes;
    c.lead_tiles = max_of(policy.prefetch_bytes, is_aligned ? 0 : UNALIGNED_PREFETCH_BYTES) /
                   item_bytes / c.tile_items;
    c.first_prefetch_items =
        static_cast<uint32_t>(min_of(c.count, policy.first_prefetch_bytes / item_bytes));
    return shape;
}

/* A block of each launch must fit a multiprocessor, and so has half of what one could have. */
template <class Policy>
launch_shape plan_counting(compaction &c, Policy policy, device_limits limits)
{
    policy.threads = min_of(policy.threads, MAX_COMPACTION_THREADS / 2 - limits.wave_width);
    limits.shared_bytes /= 2;
    return choose_tiles(c, policy, limits, 1);
}

/* Chooses the strategy and the tiles, and takes the scratch. */
template <class Sum, class Kernel, class Policy>
launch_shape plan_compaction([[maybe_unused]] Kernel kernel,
                             [[maybe_unused]] uint32_t cluster_max_bytes, compaction &c,
                             native_call<Policy> &call)
{
    const Policy &policy = call.policy;
    const uint32_t width = call.limits.wave_width;
    const uint64_t bytes = c.count * staged_item_bytes(c);
    c.step = compaction_step::counted;
    if (bytes <= policy.block_max_bytes) {
        const launch_shape shape =
            spread_tiles(c, 1, policy.small_threads, policy.min_part_bytes, width);
        if (shape.blocks == 1 && shape.shared_bytes <= call.limits.shared_bytes)
            return shape;
    }
#if WG_HAS_CLUSTERS
    if (cluster_max_bytes > 0 && bytes <= cluster_max_bytes) {
        const uint32_t blocks =
            max_cluster_blocks(kernel, (most_parts(policy.small_threads, width) + 1) * width);
        const launch_shape shape =
            spread_tiles(c, max_of(blocks, 1), policy.small_threads, policy.min_part_bytes, width);
        if (shape.blocks <= blocks && shape.shared_bytes <= MAX_CLUSTER_SHARED_BYTES) {
            c.step = compaction_step::in_cluster;
            return shape;
        }
    }
#endif
    const bool streams = bytes > policy.count_first_max_bytes;
    const launch_shape shape =
        streams ? plan_streaming(c, policy, call.limits) : plan_counting(c, policy, call.limits);
    c.next_tile = call.scratch.template take<uint32_t>(streams ? 1 : 0);
    c.totals = call.scratch.template take<uint64_t>(uint64_t{c.tiles} * tile_status<Sum>::WORDS);
    return shape;
}

/* Params extends `compaction`. When streaming, all the scratch that was taken is cleared first. */
template <class Params, class Policy>
void launch_compaction(void (*kernel)(Params), launch_shape shape, const Params &params,
                       native_call<Policy> &call)
{
    if (params.step == compaction_step::in_cluster) {
        call.note_path("compaction/cluster");
#if WG_HAS_CLUSTERS
        if (call.is_launching)
            call.error = launch_cluster(kernel, shape, call.stream, params);
#endif
        return;
    }
    if (params.step == compaction_step::streaming) {
        call.note_path(params.has_ring() ? "compaction/ring" : "compaction/streaming");
        const uint64_t words = call.scratch.bytes / sizeof(uint64_t);
        call.launch(clear_words, plain_shape(words), static_cast<uint64_t *>(call.scratch.scratch),
                    words);
        shape.overlaps_previous = true;
    } else if (shape.blocks > 1) {
        call.note_path("compaction/count first");
        Params counting = params;
        counting.step = compaction_step::counting;
        /* No tile needs the total of the last. */
        call.launch(kernel, {shape.blocks - 1, shape.threads, shape.shared_bytes}, counting);
        shape.overlaps_previous = true;
    } else {
        call.note_path("compaction/one block");
    }
    call.launch(kernel, shape, params);
}

} // namespace wg

#endif
