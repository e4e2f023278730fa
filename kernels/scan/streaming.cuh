/* The streaming scan, for inputs of any size. Each tile gets its prefix by decoupled look-back. */
#ifndef WG_SCAN_STREAMING_CUH
#define WG_SCAN_STREAMING_CUH

#include "common/copy.cuh"
#include "scan/tiles.cuh"

namespace wg
{

template <class T>
WG_DEVICE uint32_t claim_tile(const scan_params<T> &params, uint32_t *next_tile, uint32_t &claimed)
{
    /* The claimed tile is seldom far from the block's index. Prefetching the tile at that index
     * therefore helps whichever block claims it. */
    const uint32_t packs = params.rows * block_threads();
    const uint64_t likely = uint64_t{block_index()} * packs;
    if (params.values.has_packs(likely, packs))
        prefetch_share(params.values.at(likely * PACK_ITEMS<T>), packs * PACK_BYTES, thread_index(),
                       block_threads());
    wait_for_previous_kernel();
    if (!next_tile)
        return 0;
    if (thread_index() == 0)
        claimed = atomic_add(next_tile, 1U);
    block_sync();
    return claimed;
}

/* A single tile has no state. */
template <class T, class Op>
WG_KERNEL(MAX_BLOCK_THREADS)
scan_streaming(scan_params<T> params, tile_state<sum_t<T>> state)
{
    const Op op;
    const sum_t<T> identity = params.identity;
    scan_header<sum_t<T>> &header = *block_shared<scan_header<sum_t<T>>>();
    const uint32_t tile = claim_tile(params, state.next_tile, header.tile);
    const wave_part<T> own = part_of_tile(params, &header + 1, tile);
    own.start_loading(params);
    const tile_sums<sum_t<T>> sums = add_tile(params, own, header.wave_totals, op);
    if (wave_index() == 0) {
        const sum_t<T> found = !state.next_tile
                                   ? identity
                                   : look_back_two_levels(state, tile, sums.total, identity, op);
        if (lane_index() == 0)
            header.prefix = found;
    }
    block_sync();
    own.scan_and_write(params, op(header.prefix, sums.before_strip), op);
}

/* Launches the kernel that clears the state, which must be the first thing in the scratch. */
template <class Sum>
tile_state<Sum> cleared_tile_state(uint64_t tiles, scan_call &call)
{
    tile_state<Sum> state = {};
    uint64_t *first_word = call.scratch.take<uint64_t>(1);
    state.next_tile = reinterpret_cast<uint32_t *>(first_word);
    state.tiles = call.scratch.take<tile_status<Sum>>(tiles);
    state.groups = call.scratch.take<tile_status<Sum>>(tiles / MIN_WAVE_WIDTH + 1);
    const uint64_t words = call.scratch.bytes / sizeof(uint64_t);
    call.launch(clear_words, plain_shape(words), first_word, words);
    return state;
}

/* With tiles of the usual size, a small input would leave some multiprocessors idle. So each gets
 * one or two equal tiles. So few blocks leave room for more threads, which makes the strips
 * shorter. */
inline strip_shape streaming_tile(uint64_t packs, uint32_t header_bytes, const scan_call &call)
{
    const wg_scan_policy &policy = call.policy;
    const uint64_t room = (call.limits.shared_bytes - header_bytes) / PACK_BYTES;
    const uint64_t usual = min_of(room, policy.tile_bytes / PACK_BYTES);
    const uint64_t share =
        max_of(divide_up(packs, call.limits.multiprocessors), policy.min_tile_bytes / PACK_BYTES);
    if (share <= 2 * usual) {
        const strip_shape even(divide_up(share, share > usual ? 2 : 1),
                               max_of(policy.few_tiles_threads, policy.threads), call);
        if (even.packs() <= room)
            return even;
    }
    const uint64_t rows = (max_of(usual / policy.threads, 1) - 1) | 1;
    return {rows * policy.threads, policy.threads, call};
}

template <class Op, class T>
void run_streaming(scan_params<T> params, scan_call &call)
{
    constexpr uint32_t HEADER_BYTES = sizeof(scan_header<sum_t<T>>);
    const strip_shape tile = streaming_tile(most_packs(params), HEADER_BYTES, call);
    params.rows = tile.rows;
    const uint64_t most_tiles = divide_up(most_packs(params), tile.packs());
    const tile_state<sum_t<T>> state =
        most_tiles > 1 ? cleared_tile_state<sum_t<T>>(most_tiles, call) : tile_state<sum_t<T>>{};
    const launch_shape shape = {
        static_cast<uint32_t>(divide_up(params.values.packs(), tile.packs())), tile.threads,
        HEADER_BYTES + tile.packs() * PACK_BYTES, most_tiles > 1};
    if (most_tiles == 1)
        call.note_path("scan/streaming, one tile");
    call.note_path("scan/streaming");
    call.launch(scan_streaming<T, Op>, shape, params, state);
}

} // namespace wg

#endif
