/* Sorts one window: chooses among the ways to do so, and takes the tile through their steps. */
#ifndef WG_SORT_SEGMENTED_WINDOWS_CUH
#define WG_SORT_SEGMENTED_WINDOWS_CUH

#include "sort/segmented/counting.cuh"
#include "sort/segmented/one_piece.cuh"
#include "sort/segmented/ranges.cuh"
#include "sort/segmented/runs.cuh"
#include "sort/segmented/staging.cuh"
#include "sort/segmented/tile_counting.cuh"
#include "sort/segmented/tile_merge.cuh"

namespace wg
{

/* The whole block finishes the pieces that are longer than a run. Ends with a barrier. */
template <class Code>
WG_DEVICE void sort_large_pieces(const segmented_params<Code> &params)
{
    const block_header &header = shared_header();
    const uint32_t place = thread_index() * THREAD_KEYS;
    tile_part merged = {};
    uint32_t longest_merged = 0;
    counted_piece counted = {};
    uint32_t counted_pieces = 0;
    WG_NO_UNROLL
    for (uint32_t i = 0; i < header.large_piece_count; ++i) {
        const tile_part piece = header.large_pieces[i];
        const bool is_own = place - piece.first < piece.count;
        if (params.is_counted(piece.count)) {
            const bool is_earlier = place >= uint32_t{piece.first} + piece.count;
            counted = {is_own ? piece : counted.part, counted.earlier_pieces + is_earlier,
                       counted.earlier_keys + (is_earlier ? piece.count : 0U)};
            ++counted_pieces;
        } else {
            merged = is_own ? piece : merged;
            longest_merged = max_of(longest_merged, piece.count);
        }
    }
    merge_runs<Code>(merged, longest_merged);
    if (counted_pieces > 0)
        count_pieces(counted, counted_pieces, params.key_bytes() == 1);
}

/* The whole block asks for what follows the window in its range. Any earlier, that would hold up
 * the window's own loads. */
template <class Code>
WG_DEVICE void prefetch_after(const segmented_params<Code> &params, const window &own)
{
    if (own.passes > 0 || !params.deals_segments)
        prefetch_between(params, {own.start.segment, own.start.position + own.count},
                         shared_header().end);
}

/* The whole block sorts the window in the tile, whatever its keys. Returns how many keys its pieces
 * have. Ends with a barrier. */
template <class Code>
WG_DEVICE uint32_t sort_by_runs(const segmented_params<Code> &params, const window &own,
                                staged_tile<Code> &tile)
{
    block_header &header = shared_header();
    clear_lists();
    const char *keys = params.key_at(params.keys, own.start.position);
    tile.load(own.count, [&](uint32_t /*i*/) { return keys; });
    const auto list = [&](uint32_t first, uint32_t length) {
        list_piece<Code>(first, length, params.is_counted(length));
    };
    if (!own.is_one_piece)
        visit_segments(params, own.start, own.count, list);
    else if (own_wave() == 0)
        list(0, lane_index() == 0 ? own.count : 0);
    block_sync();
    prefetch_after(params, own);
    const uint32_t count = own.is_one_piece
                               ? own.count
                               : static_cast<uint32_t>(header.next.position - own.start.position);
    const bool has_large_pieces = header.large_piece_count > 0;
    sort_listed_runs<Code>();
    block_sync();
    if (has_large_pieces)
        sort_large_pieces(params);
    return count;
}

/* The whole block calls this, and meets at a barrier. */
template <class Code>
WG_DEVICE void sort_window(const segmented_params<Code> &params, const window &own)
{
    const char *from = params.key_at(params.keys, own.start.position);
    const auto to = [&] {
        return params.key_at(params.array_before(own.passes), own.start.position);
    };
    if (own.is_one_piece && own.count <= min_of(MAX_RANKED_KEYS, block_threads()))
        return rank_piece(params, from, to(), own.count, block_threads());
    if constexpr (sizeof(Code) == 4) {
        if (own.is_one_piece && own.count > tile_keys() / 2 * params.key_bytes()) {
            prefetch_after(params, own);
            return count_piece(params, from, to(), own.count);
        }
    }
    staged_tile<Code> tile = {params};
    uint32_t count = own.count;
    if (own.is_one_piece && sort_quickly(params, from, count))
        prefetch_after(params, own);
    else
        count = sort_by_runs(params, own, tile);
    tile.store(to(), count);
}

} // namespace wg

#endif
