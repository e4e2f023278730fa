/* A plain merge sort for generated inputs, so that the data depends on no sort that is under test.
 * Each block sorts a tile in shared memory. Each later pass merges pairs of sorted runs, and a
 * block makes one tile of the result. */
#include "data/sort.h"

#include <utility>

#include "common/basics.cuh"

namespace wg
{
namespace
{

/* Two tiles must fit the shared memory of any device. */
template <class T>
constexpr uint32_t THREAD_ITEMS = sizeof(T) == 16 ? 4 : 8;
template <class T>
constexpr uint32_t TILE_ITEMS = THREAD_ITEMS<T> *PLAIN_THREADS;

/* Two sorted runs, one after the other. The first wins ties. */
template <class T>
struct run_pair {
    const T *items;
    uint64_t middle;
    uint64_t end;
    bool descending;

    WG_DEVICE bool second_goes_first(uint64_t first, uint64_t second) const
    {
        return descending ? items[first] < items[second] : items[second] < items[first];
    }

    /* Merge Path: how many of the first `rank` results come from the first run. */
    WG_DEVICE uint64_t split(uint64_t rank) const
    {
        uint64_t low = rank - min_of(rank, end - middle);
        for (uint64_t high = min_of(rank, middle); low < high;) {
            const uint64_t probe = (low + high) / 2;
            if (second_goes_first(probe, middle + rank - 1 - probe))
                high = probe;
            else
                low = probe + 1;
        }
        return low;
    }

    /* Writes the results from `rank` on, up to `count` of them. */
    WG_DEVICE void merge(uint64_t rank, uint32_t count, T *results) const
    {
        uint64_t first = split(rank);
        uint64_t second = middle + rank - first;
        for (uint64_t i = rank; i < min_of(rank + count, end); ++i) {
            const bool takes_second =
                first == middle || (second < end && second_goes_first(first, second));
            results[i] = items[takes_second ? second++ : first++];
        }
    }
};

template <class T>
WG_DEVICE run_pair<T> pair_of(const T *items, uint64_t count, uint64_t width, bool descending)
{
    return {items, min_of(width, count), min_of(2 * width, count), descending};
}

template <class T>
WG_DEVICE void copy_in_block(T *to, const T *from, uint64_t count)
{
    for (uint64_t i = thread_index(); i < count; i += PLAIN_THREADS)
        to[i] = from[i];
    block_sync();
}

template <class T>
WG_KERNEL(PLAIN_THREADS)
sort_tiles(T *to, const T *from, uint64_t count, bool descending)
{
    const uint64_t start = uint64_t{block_index()} * TILE_ITEMS<T>;
    const uint64_t length = min_of(count - start, TILE_ITEMS<T>);
    T *runs = block_shared<T>();
    T *merged = runs + TILE_ITEMS<T>;
    copy_in_block(runs, from + start, length);
    for (uint32_t width = 1; width < length; width *= 2) {
        const uint32_t step = min_of(2 * width, THREAD_ITEMS<T>);
        for (uint32_t i = thread_index() * step; i < length; i += PLAIN_THREADS * step) {
            const uint32_t base = i & ~(2 * width - 1);
            pair_of(runs + base, length - base, width, descending)
                .merge(i - base, step, merged + base);
        }
        block_sync();
        T *const spare = runs;
        runs = merged;
        merged = spare;
    }
    copy_in_block(to + start, runs, length);
}

template <class T>
WG_KERNEL(PLAIN_THREADS)
merge_runs(T *to, const T *from, uint64_t count, uint64_t width, bool descending)
{
    const uint64_t start = uint64_t{block_index()} * TILE_ITEMS<T>;
    const uint64_t length = min_of(count - start, TILE_ITEMS<T>);
    const uint64_t base = start & ~(2 * width - 1);
    const uint64_t rank = start - base;
    const run_pair<T> runs = pair_of(from + base, count - base, width, descending);
    T *tile = block_shared<T>();
    T *merged = tile + TILE_ITEMS<T>;
    uint64_t *splits = reinterpret_cast<uint64_t *>(merged + TILE_ITEMS<T>);
    if (thread_index() < 2)
        splits[thread_index()] = runs.split(rank + thread_index() * length);
    block_sync();

    const uint64_t middle = splits[1] - splits[0];
    copy_in_block(tile, runs.items + splits[0], middle);
    copy_in_block(tile + middle, runs.items + runs.middle + rank - splits[0], length - middle);
    if (thread_index() * THREAD_ITEMS<T> < length)
        run_pair<T>{tile, middle, length, descending}.merge(thread_index() * THREAD_ITEMS<T>,
                                                            THREAD_ITEMS<T>, merged);
    block_sync();
    copy_in_block(to + start, merged, length);
}

template <class T>
wg_error sort_items(T *result, T *items, uint64_t count, bool descending, wg_stream stream)
{
    const uint32_t tiles = static_cast<uint32_t>(divide_up(count, TILE_ITEMS<T>));
    const launch_shape shape = {tiles, PLAIN_THREADS,
                                2 * TILE_ITEMS<T> * sizeof(T) + 2 * sizeof(uint64_t)};
    /* The passes go back and forth, and the last has to end in `result`. */
    T *runs = log2_up(tiles) % 2 == 0 ? result : items;
    T *merged = runs == result ? items : result;
    wg_error error = launch(sort_tiles<T>, shape, stream, runs, items, count, descending);
    for (uint64_t width = TILE_ITEMS<T>; width < count && !error; width *= 2) {
        error = launch(merge_runs<T>, shape, stream, merged, runs, count, width, descending);
        std::swap(runs, merged);
    }
    return error;
}

} // namespace
} // namespace wg

wg_error wg_sort_items(void *result, void *items, wg_type type, uint64_t count, bool descending,
                       wg_stream stream)
{
    if (count == 0)
        return nullptr;
    return wg::with_arithmetic_type(type, [&](auto zero) {
        using T = decltype(zero);
        return wg::sort_items(static_cast<T *>(result), static_cast<T *>(items), count, descending,
                              stream);
    });
}
