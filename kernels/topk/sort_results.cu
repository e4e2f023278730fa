/* The kernels that sort results apart from the select. Blocks sort tiles, and a bitonic network
 * merges those. Its steps between tiles are a launch each, and sorting the tiles again does the
 * rest.
 *
 * Each merge starts by comparing its two runs from opposite ends, so every comparison moves the
 * better key to the front. Places beyond a row's end can then simply be left out. */
#include "topk/sort_results.cuh"

namespace wg
{
namespace
{

constexpr uint32_t MAX_TILE_KEYS = 2048;

template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
sort_result_tiles(result_rows<Bits> results, uint64_t row_tiles)
{
    wait_for_previous_kernel();
    allow_next_kernel();
    WG_NO_UNROLL
    for (uint64_t tile = block_index(); tile < results.rows * row_tiles; tile += grid_blocks()) {
        const uint64_t row = tile / row_tiles;
        const uint64_t first = tile % row_tiles * MAX_TILE_KEYS;
        const uint64_t count = min_of(max_of(results.length(row), first) - first, MAX_TILE_KEYS);
        sort_tile(results, row * results.k + first, static_cast<uint32_t>(count));
    }
}

/* Each row has 2^row_shift comparisons. */
template <class Bits>
WG_KERNEL(PLAIN_THREADS)
order_distant_results(result_rows<Bits> results, uint32_t row_shift, uint64_t distance,
                      uint64_t to_partner)
{
    wait_for_previous_kernel();
    allow_next_kernel();
    WG_NO_UNROLL
    for (uint64_t i = grid_thread_index(); i >> row_shift < results.rows; i += grid_threads()) {
        const uint64_t row = i >> row_shift;
        const uint64_t pair = i - (row << row_shift);
        const uint64_t place = 2 * pair - (pair & (distance - 1));
        if ((place ^ to_partner) >= results.length(row))
            continue;
        const uint64_t low = row * results.k + place;
        const uint64_t high = row * results.k + (place ^ to_partner);
        const Bits keys[] = {results.keys[low], results.keys[high]};
        const uint64_t indices[] = {results.index_at(low), results.index_at(high)};
        if (results.encoding.encode(keys[0]) < results.encoding.encode(keys[1])) {
            results.store(low, keys[1], indices[1]);
            results.store(high, keys[0], indices[0]);
        }
    }
}

} // namespace

template <class Bits>
wg_error launch_result_sort(const result_rows<Bits> &results, wg_stream stream)
{
    constexpr uint64_t MAX_BLOCKS = 1 << 16;
    const uint32_t row_shift = log2_up(results.k) - 1;
    const uint64_t row_tiles = divide_up(results.k, MAX_TILE_KEYS);
    const auto tile_keys = static_cast<uint32_t>(min_of(results.k, MAX_TILE_KEYS));
    const launch_shape tiles = {
        static_cast<uint32_t>(min_of(results.rows * row_tiles, MAX_BLOCKS)),
        max_of((1U << log2_up(tile_keys)) / TILE_ITEMS, current_limits().wave_width),
        tile_bytes<Bits>(tile_keys), true};
    const uint64_t pair_blocks = divide_up(uint64_t{results.rows} << row_shift, PLAIN_THREADS);
    const launch_shape pairs = {static_cast<uint32_t>(min_of(pair_blocks, MAX_BLOCKS)),
                                PLAIN_THREADS, 0, true};

    wg_error error = launch(sort_result_tiles<Bits>, tiles, stream, results, row_tiles);
    for (uint64_t run = MAX_TILE_KEYS; run < results.k && !error; run *= 2) {
        note_path("top-k/sort across tiles");
        for (uint64_t distance = run; distance >= MAX_TILE_KEYS && !error; distance /= 2)
            error = launch(order_distant_results<Bits>, pairs, stream, results, row_shift, distance,
                           distance == run ? 2 * run - 1 : distance);
        if (!error)
            error = launch(sort_result_tiles<Bits>, tiles, stream, results, row_tiles);
    }
    return error;
}

template wg_error launch_result_sort(const result_rows<uint8_t> &, wg_stream);
template wg_error launch_result_sort(const result_rows<uint16_t> &, wg_stream);
template wg_error launch_result_sort(const result_rows<uint32_t> &, wg_stream);
template wg_error launch_result_sort(const result_rows<uint64_t> &, wg_stream);
template wg_error launch_result_sort(const result_rows<uint128_t> &, wg_stream);

} // namespace wg
