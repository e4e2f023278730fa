/* The kernels in which a block sorts a tile, or merges its pieces. */
#ifndef WG_SORT_MERGE_TILES_CUH
#define WG_SORT_MERGE_TILES_CUH

#include "sort/merge/buffers.cuh"

namespace wg
{

template <class Item>
WG_DEVICE void load_tile(const merge_pass<Item> &pass, const tile_pieces &pieces, Item *items)
{
    if constexpr (sizeof(Item) < PACK_BYTES)
        pieces.prefetch_array(pass.from.keys, pass.key_bytes, pass.thread_items);
    with_stored_type<Item>(pass.key_bytes, [&](auto zero) {
        pieces.stage(items, static_cast<const decltype(zero) *>(pass.from.keys), pass.thread_items);
    });
    if (pass.value_bytes > 0 && pass.from.values)
        pieces.prefetch_array(pass.from.values, pass.value_bytes, pass.thread_items);
    wait_for_copies();
    block_sync();
}

template <class Item>
WG_DEVICE void write_tile(const merge_pass<Item> &pass, const tile_pieces &pieces,
                          const merge_buffers<Item> &buffers)
{
    allow_next_kernel();
    with_stored_type<Item>(pass.key_bytes, [&](auto zero) {
        pieces.write(static_cast<decltype(zero) *>(pass.to.keys), [&](uint32_t i) {
            return pass.writing.key_of(buffers.items[buffers.from + i]);
        });
    });
    with_any_value_type(pass.value_bytes, [&](auto zero) {
        using Value = decltype(zero);
        Value *values = reinterpret_cast<Value *>(buffers.items);
        if (pass.from.values) {
            block_sync();
            pieces.stage(values, static_cast<const Value *>(pass.from.values), pass.thread_items);
            wait_for_copies();
            block_sync();
        }
        const uint64_t first = pieces.first_result;
        pieces.write(static_cast<Value *>(pass.to.values), [&](uint32_t i) {
            const uint32_t slot = buffers.slots[buffers.from + i];
            return pass.from.values ? values[slot] : static_cast<Value>(first + slot);
        });
    });
}

template <class Item>
WG_KERNEL(MAX_BLOCK_THREADS)
sort_tiles(merge_pass<Item> pass)
{
    constexpr uint32_t SHARE = FIRST_RUN_ITEMS<Item>;
    pass.thread_items = SHARE;
    tile_pieces &pieces = *block_shared<tile_pieces>();
    const uint64_t first = uint64_t{block_index()} * pass.shape.tile_items;
    const uint32_t count =
        static_cast<uint32_t>(min_of(pass.shape.count - first, pass.shape.tile_items));
    if (wave_index() == 0)
        pieces.fill(first, lane_index() == 0 ? count : 0, SHARE);
    if (thread_index() == 0)
        pieces.first_result = first;
    block_sync();
    merge_buffers<Item> buffers(pass);
    load_tile(pass, pieces, buffers.items);
    pass.precedes.specialize(
        [&](comparison<Item> precedes) { buffers.sort_first_run(precedes, pass.reading, count); });
    buffers.finish_step();
    WG_NO_UNROLL
    for (uint32_t run_threads = 1; run_threads * SHARE < count; run_threads *= 2) {
        const uint32_t member = thread_index() & (2 * run_threads - 1);
        const uint32_t begin = (thread_index() - member) * SHARE;
        buffers.merge(pass, begin, min_of(begin + run_threads * SHARE, count),
                      min_of(begin + 2 * run_threads * SHARE, count), member);
        buffers.finish_step();
    }
    write_tile(pass, pieces, buffers);
}

/* By the first wave. */
template <class Item>
WG_DEVICE void locate_pieces(const merge_pass<Item> &pass, tile_pieces &pieces)
{
    const merge_shape &shape = pass.shape;
    const uint32_t tile = block_index();
    const uint32_t way = lane_index();
    const uint64_t run_begin = shape.run_begin(tile, way);
    uint32_t begin = 0;
    uint32_t end = way < shape.ways() ? shape.run_length(tile, way) : 0;
    const uint64_t wanted = shape.wanted_rank(tile);
    const uint32_t *cuts = pass.cuts + (uint64_t{tile} << shape.way_bits);
    const bool ends_group = shape.ends_group(tile);
    wait_for_previous_kernel();
    if (way < shape.ways()) {
        begin = cuts[way];
        end = ends_group ? end : cuts[shape.ways() + way];
    }
    pieces.fill(run_begin + begin, end - begin, pass.thread_items);
    /* The tile's rank is so near the wanted one that its low word tells it. */
    const uint32_t excess = wave_total(begin) - static_cast<uint32_t>(wanted) + shape.tolerance;
    if (lane_index() == 0)
        pieces.first_result = run_begin + wanted + excess - shape.tolerance;
}

/* Whether any two neighbouring runs of this many pieces are not in order yet. */
template <class Item>
WG_DEVICE bool needs_merging(const merge_pass<Item> &pass, const tile_pieces &pieces,
                             const Item *items, uint32_t run_pieces)
{
    const uint32_t piece = 2 * run_pieces * lane_index() % MAX_WAYS;
    const uint32_t middle = pieces.begins[piece + run_pieces];
    return wave_ballot(pieces.begins[piece] < middle &&
                       middle < pieces.begins[piece + 2 * run_pieces] &&
                       pass.precedes(items[middle], items[middle - 1]));
}

template <class Item>
WG_KERNEL(MAX_BLOCK_THREADS)
merge_pieces(merge_pass<Item> pass)
{
    tile_pieces &pieces = *block_shared<tile_pieces>();
    if (wave_index() == 0)
        locate_pieces(pass, pieces);
    else
        wait_for_previous_kernel();
    block_sync();
    merge_buffers<Item> buffers(pass);
    if (buffers.slots)
        for (uint32_t i = thread_index(); i < pieces.count(); i += block_threads())
            buffers.slots[i] = static_cast<uint16_t>(i);
    load_tile(pass, pieces, buffers.items);
    const uint32_t own_piece = pieces.piece_of_thread();
    WG_NO_UNROLL
    for (uint32_t run_pieces = 1; run_pieces < pass.shape.ways(); run_pieces *= 2) {
        if (!needs_merging(pass, pieces, buffers.items + buffers.from, run_pieces)) {
            note_path("merge sort/level in order");
            continue;
        }
        const uint32_t piece = own_piece & (0 - 2 * run_pieces);
        buffers.merge(pass, pieces.begins[piece], pieces.begins[piece + run_pieces],
                      pieces.begins[piece + 2 * run_pieces],
                      thread_index() - pieces.first_threads[piece]);
        buffers.finish_step();
    }
    write_tile(pass, pieces, buffers);
}

} // namespace wg

#endif
