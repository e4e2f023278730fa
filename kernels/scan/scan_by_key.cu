/* The native scan by key: a running sum that restarts at each head, which is an item whose
 * key differs from the one before. The items from one head to the next are a run.
 *
 * A block copies a tile of keys and values into shared memory. Each thread sums a few
 * consecutive items from their last head on, and a segmented scan combines the threads' sums.
 * Tiles then use decoupled look-back (common/look_back.cuh). A tile that contains a head knows
 * the sum that it passes on from its own items alone, so most tiles look back only as far as
 * their neighbour.
 *
 * - Resident, if the input fits the device's shared memory and the device has cooperative
 *   launches. All tiles publish, and pass a grid barrier before any looks back. No state has to
 *   be cleared.
 * - Streaming, otherwise. A small kernel first clears the tile state.
 *
 * Merrill and Garland, "Single-pass Parallel Prefix Scan with Decoupled Look-back", NVIDIA,
 * 2016. */
#include <warpgauge/scan.h>

#include "common/cache_lines.cuh"
#include "common/copy.cuh"
#include "common/native.cuh"
#include "common/run_sums.cuh"
#include "grid_sync.h"
#include "scan/by_key_policy.h"
#include "scan/tiles.cuh"

namespace wg
{
namespace
{

using by_key_call = native_call<wg_scan_by_key_policy>;

/* A thread's head flags fit one 32-bit word. */
constexpr uint32_t MAX_THREAD_ITEMS = 31;

template <class T>
struct by_key_params {
    const void *keys;
    uint32_t key_bytes;
    packed_array<const T> values;
    T *result;
    bool is_inclusive;
    uint32_t thread_items; /* odd, so that threads start in different banks */
    uint32_t *next_tile;   /* null if all tiles are resident */
    tile_status<sum_t<T>> *tiles;
    uint32_t lead_tiles; /* when streaming, how far the prefetches run ahead */
};

template <class Sum>
struct alignas(PACK_BYTES) by_key_header {
    run_sum<Sum> of_waves[MAX_BLOCK_WAVES];
    Sum prefix;
    uint32_t tile;
};

/* Stages the keys, and waits for them and for the values. Returns a bit for each item of this
 * thread that is a head. */
template <class Key, class T>
WG_DEVICE uint32_t find_head_flags(const by_key_params<T> &params, char *shared, uint64_t first,
                                   uint32_t count)
{
    const uint32_t before = first > 0 ? 1 : 0;
    const Key *keys =
        stage_items<Key>(shared, {static_cast<const Key *>(params.keys), params.values.count},
                         first - before, count + before) +
        before + thread_index() * params.thread_items;
    wait_for_copies();
    block_sync();
    uint32_t head_flags = 0;
    Key previous = keys[-1];
    for (uint32_t i = 0; i < params.thread_items; ++i) {
        head_flags |= keys[i] != previous ? 1U << i : 0;
        previous = keys[i];
    }
    return head_flags;
}

/* A tile holds its shared memory until it has its prefix. These prefetches keep the device's memory
 * busy meanwhile. A block seldom claims a tile that is far from its index. */
template <class T>
WG_DEVICE void prefetch_later_tile(const by_key_params<T> &params, uint32_t tile_items)
{
    const uint64_t first = (uint64_t{block_index()} + params.lead_tiles) * tile_items;
    if (params.lead_tiles == 0 || first + tile_items > params.values.count)
        return;
    prefetch_share(params.values.items + first, tile_items * uint32_t{sizeof(T)}, thread_index(),
                   block_threads());
    prefetch_share(static_cast<const char *>(params.keys) + first * params.key_bytes,
                   tile_items * params.key_bytes, thread_index(), block_threads());
}

/* The running sum just before this thread's first item. Threads past the end of the input pass
 * garbage, which affects only threads after them. */
template <class T>
WG_DEVICE sum_t<T> carry_into_thread(const by_key_params<T> &params, uint32_t tile,
                                     run_sum<sum_t<T>> own)
{
    using Sum = sum_t<T>;
    by_key_header<Sum> &header = *block_shared<by_key_header<Sum>>();
    const uint32_t waves = block_threads() / wave_width();
    const run_sum<Sum> in_wave = scan_lanes(own);
    if (lane_index() == wave_width() - 1)
        header.of_waves[wave_index()] = own;
    block_sync();
    run_sum<Sum> of_waves = lane_index() < waves ? header.of_waves[lane_index()] : run_sum<Sum>{};
    const run_sum<Sum> earlier = scan_lanes(of_waves);
    const run_sum<Sum> in_tile =
        in_wave.after({wave_shuffle(earlier.sum, wave_index()),
                       wave_shuffle(uint32_t{earlier.has_head}, wave_index()) != 0});
    const bool publishes = thread_index() == waves - 1;
    if (publishes)
        params.tiles[tile].publish(
            of_waves.has_head ? status_flag::inclusive : status_flag::aggregate, of_waves.sum);
    /* Resident tiles have no cleared state, so all must publish before any looks back. */
    if (!params.next_tile)
        grid_sync();
    if (wave_index() == 0) {
        const Sum prefix = look_back_one_level(params.tiles, tile);
        if (publishes && !of_waves.has_head)
            params.tiles[tile].publish(status_flag::inclusive, prefix + of_waves.sum);
        if (publishes)
            header.prefix = prefix;
    }
    block_sync();
    return in_tile.after({header.prefix, true}).sum;
}

template <bool HAS_128_BIT_KEYS, class T>
WG_DEVICE void scan_tile(const by_key_params<T> &params)
{
    using Sum = sum_t<T>;
    by_key_header<Sum> &header = *block_shared<by_key_header<Sum>>();
    const uint32_t tile_items = params.thread_items * block_threads();
    uint32_t tile = block_index();
    if (params.next_tile) {
        wait_for_previous_kernel();
        if (thread_index() == 0)
            header.tile = atomic_add(params.next_tile, 1U);
        prefetch_later_tile(params, tile_items);
        block_sync();
        tile = header.tile;
    }
    const uint64_t first = uint64_t{tile} * tile_items;
    const uint32_t count = static_cast<uint32_t>(min_of(params.values.count - first, tile_items));
    char *shared = reinterpret_cast<char *>(&header + 1);
    char *for_keys = shared + tile_items * sizeof(T) + PACK_BYTES;
    T *items = stage_items(shared, params.values, first, count);
    const uint32_t head_flags =
        HAS_128_BIT_KEYS        ? find_head_flags<uint128_t>(params, for_keys, first, count)
        : params.key_bytes == 1 ? find_head_flags<uint8_t>(params, for_keys, first, count)
        : params.key_bytes == 2 ? find_head_flags<uint16_t>(params, for_keys, first, count)
        : params.key_bytes == 4 ? find_head_flags<uint32_t>(params, for_keys, first, count)
                                : find_head_flags<uint64_t>(params, for_keys, first, count);

    T *own_items = items + thread_index() * params.thread_items;
    Sum sum = 0;
    for (uint32_t i = head_flags ? highest_bit(head_flags) : 0; i < params.thread_items; ++i)
        sum += own_items[i];
    sum = carry_into_thread(params, tile, {sum, head_flags != 0});
    for (uint32_t i = 0; i < params.thread_items; ++i) {
        const Sum before = head_flags >> i & 1 ? 0 : sum;
        sum = before + own_items[i];
        own_items[i] = static_cast<T>(params.is_inclusive ? sum : before);
    }
    block_sync();
    if (packed_array<T>{params.result, 0}.misalignment() == params.values.misalignment())
        unstage_items(params.result + first, items, count);
    else
        write_by_lines(params.result + first, count, [&](int32_t i) { return items[i]; });
}

template <class T>
WG_KERNEL(MAX_BLOCK_THREADS)
scan_tiles_by_key(by_key_params<T> params)
{
    scan_tile<false>(params);
}

/* A kernel of its own, so that the other keys do not pay for its registers. */
template <class T>
WG_KERNEL(MAX_BLOCK_THREADS)
scan_tiles_by_128_bit_key(by_key_params<T> params)
{
    scan_tile<true>(params);
}

template <class T>
void scan_by_key(const wg_scan_by_key_args &a, by_key_call &call)
{
    using Sum = sum_t<T>;
    constexpr uint32_t SPARE_BYTES = sizeof(by_key_header<Sum>) + 3 * PACK_BYTES;
    const wg_scan_by_key_policy &policy = call.policy;
    if (a.count == 0)
        return;
    by_key_params<T> params = {};
    params.keys = a.keys;
    params.key_bytes = static_cast<uint32_t>(wg_type_size(a.key_type));
    params.values = {static_cast<const T *>(a.values), a.count};
    params.result = static_cast<T *>(a.result);
    params.is_inclusive = a.is_inclusive;
    const uint32_t item_bytes = params.key_bytes + uint32_t{sizeof(T)};
    const auto most_thread_items = [&](uint32_t bytes, uint32_t threads) {
        const uint32_t capacity = min_of(bytes, call.limits.shared_bytes - SPARE_BYTES);
        return (min_of(max_of(capacity / item_bytes / threads, 1), MAX_THREAD_ITEMS) - 1) | 1;
    };

    const uint64_t share =
        divide_up(a.count, uint64_t{call.limits.multiprocessors} * policy.resident_threads) | 1;
    /* A small input that streams takes smaller tiles, to fill the device. */
    constexpr uint32_t MIN_FILLING_ITEMS = 5;
    const uint64_t filling_items =
        max_of(divide_up(a.count, uint64_t{call.limits.multiprocessors} * policy.threads),
               MIN_FILLING_ITEMS) |
        1;
    const auto kernel =
        params.key_bytes == 16 ? scan_tiles_by_128_bit_key<T> : scan_tiles_by_key<T>;
    launch_shape shape = {};
    shape.is_cooperative = a.count * item_bytes <= policy.resident_max_bytes &&
                           share <= most_thread_items(UINT32_MAX, policy.resident_threads) &&
                           can_cooperate(kernel, policy.resident_threads);
    shape.overlaps_previous = !shape.is_cooperative;
    shape.threads = shape.is_cooperative ? policy.resident_threads : policy.threads;
    params.thread_items =
        shape.is_cooperative
            ? static_cast<uint32_t>(share)
            : static_cast<uint32_t>(
                  min_of(filling_items, most_thread_items(policy.tile_bytes, policy.threads)));
    shape.blocks =
        static_cast<uint32_t>(divide_up(a.count, uint64_t{params.thread_items} * shape.threads));
    shape.shared_bytes = SPARE_BYTES + params.thread_items * shape.threads * item_bytes;

    uint64_t *first_word = call.scratch.take<uint64_t>(1);
    params.tiles = call.scratch.take<tile_status<Sum>>(shape.blocks);
    if (!shape.is_cooperative) {
        const uint64_t words = call.scratch.bytes / sizeof(uint64_t);
        params.lead_tiles = policy.prefetch_bytes / shape.shared_bytes;
        params.next_tile = reinterpret_cast<uint32_t *>(first_word);
        call.launch(clear_words, plain_shape(words), first_word, words);
    }
    call.note_path(shape.is_cooperative ? "scan by key/resident" : "scan by key/streaming");
    call.launch(kernel, shape, params);
}

} // namespace
} // namespace wg

const wg_impl *wg_scan_by_key_native(void)
{
#define ROW(id, T) WG_NATIVE_ROW(scan_by_key, id, wg::scan_by_key<wg::summand_t<T>>),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
