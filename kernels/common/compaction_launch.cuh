/* The host's side of a stream compaction (compaction.cuh): its strategy, tiles and launches. */
#ifndef WG_COMPACTION_LAUNCH_CUH
#define WG_COMPACTION_LAUNCH_CUH

#include "common/compaction.cuh"
#include "common/look_back.cuh"
#include "common/native.cuh"

namespace wg
{

/* Lays out a part's shared memory: the marks, room for the item before, and the arrays. Flags are
 * spent once they are marks, so the carried array takes their place. Returns the launch's shape. */
inline launch_shape shape_of_parts(compaction &c, uint32_t part_items, uint32_t parts,
                                   uint32_t header_bytes, uint32_t wave_width)
{
    c.part_items = part_items;
    c.tested.staged_at = part_items / WORD_MARKS * uint32_t{sizeof(mark_word)} + PACK_BYTES;
    c.carried.staged_at =
        c.tested.staged_at + (c.tests_flags ? 0 : part_items * c.tested.item_bytes);
    c.part_bytes = c.carried.staged_at + part_items * c.carried.item_bytes;
    const uint64_t tiles = max_of(divide_up(c.count, uint64_t{part_items} * parts), 1);
    return {static_cast<uint32_t>(tiles), (parts + 1) * wave_width,
            header_bytes + parts * c.part_bytes};
}

/* Parts are a multiple of this, which keeps their arrays aligned. */
constexpr uint32_t PART_UNIT = 2 * WORD_MARKS;
/* A smaller part would leave most lanes idle. */
constexpr uint32_t MIN_PART_BYTES = 512;

/* Chooses the strategy and the tiles, and takes the counts' scratch. The policy has the fields of
 * reduce/by_key_policy.h. */
template <class Kernel, class Policy>
launch_shape plan_compaction([[maybe_unused]] Kernel kernel, uint32_t header_bytes,
                             [[maybe_unused]] uint32_t cluster_max_bytes, compaction &c,
                             native_call<Policy> &call)
{
    const Policy &policy = call.policy;
    const uint32_t width = call.limits.wave_width;
    const uint32_t item_bytes = (c.tests_flags ? 0 : c.tested.item_bytes) + c.carried.item_bytes;
    const uint64_t bytes = c.count * item_bytes;
    const auto most_parts = [&](uint32_t threads) {
        return min_of(threads, MAX_BLOCK_THREADS - width) / width;
    };
    /* Spreads the input evenly over `tiles`. */
    const auto spread = [&](uint32_t tiles, uint32_t threads) {
        const uint64_t tile_items = max_of(divide_up(c.count, tiles), 1);
        const uint64_t part_items = round_up(
            max_of(divide_up(tile_items, most_parts(threads)), MIN_PART_BYTES / item_bytes),
            PART_UNIT);
        return shape_of_parts(c, static_cast<uint32_t>(part_items),
                              static_cast<uint32_t>(divide_up(tile_items, part_items)),
                              header_bytes, width);
    };

    c.step = compaction_step::counted;
    if (bytes <= policy.block_max_bytes) {
        const launch_shape shape = spread(1, policy.small_threads);
        if (shape.shared_bytes <= call.limits.shared_bytes)
            return shape;
    }
#if WG_HAS_CLUSTERS
    if (cluster_max_bytes > 0 && bytes <= cluster_max_bytes) {
        const uint32_t blocks =
            max_cluster_blocks(kernel, (most_parts(policy.small_threads) + 1) * width);
        const launch_shape shape = spread(max_of(blocks, 1), policy.small_threads);
        if (blocks > 0 && shape.shared_bytes <= MAX_CLUSTER_SHARED_BYTES) {
            c.step = compaction_step::in_cluster;
            return shape;
        }
    }
#endif
    /* Two blocks must fit a multiprocessor, so that one can load while the other waits. The marks
     * take another quarter of a byte for each item. */
    const uint32_t parts = most_parts(policy.threads);
    const uint32_t room = (call.limits.shared_bytes / 2 - header_bytes) / parts - PACK_BYTES;
    const uint32_t most_items = max_of(
        min_of(policy.tile_bytes / parts / item_bytes, 4 * room / (4 * item_bytes + 1)), PART_UNIT);
    /* Round numbers give whole rows of packs. */
    const uint32_t unit = min_of(max_of((1U << log2_down(most_items)) / 2, PART_UNIT), 512);
    const uint32_t min_tiles = policy.min_tiles * call.limits.multiprocessors;
    launch_shape shape =
        c.count < uint64_t{most_items / unit * unit} * parts * min_tiles
            ? spread(min_tiles, policy.threads)
            : shape_of_parts(c, most_items / unit * unit, parts, header_bytes, width);
    if (bytes <= policy.count_first_max_bytes) {
        c.counts = call.scratch.template take<uint32_t>(shape.blocks);
    } else {
        c.step = compaction_step::streaming;
        c.lead_tiles = policy.prefetch_bytes / (c.part_items * item_bytes) / parts;
        c.state.next_tile = call.scratch.template take<uint32_t>(1);
        c.state.tiles = call.scratch.template take<uint64_t>(shape.blocks);
        c.state.groups = call.scratch.template take<uint64_t>(shape.blocks / MIN_WAVE_WIDTH + 1);
    }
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
        call.note_path("compaction/streaming");
        const uint64_t words = call.scratch.bytes / sizeof(uint64_t);
        call.launch(clear_words, plain_shape(words), static_cast<uint64_t *>(call.scratch.scratch),
                    words);
        shape.overlaps_previous = true;
    } else if (shape.blocks > 1) {
        call.note_path("compaction/count first");
        Params counting = params;
        counting.step = compaction_step::counting;
        call.launch(kernel, {shape.blocks - 1, shape.threads, shape.shared_bytes}, counting);
        shape.overlaps_previous = true;
    } else {
        call.note_path("compaction/one block");
    }
    call.launch(kernel, shape, params);
}

} // namespace wg

#endif
