/* Merges neighbouring sorted parts of a tile in shared memory. */
#ifndef WG_SORT_SEGMENTED_TILE_MERGE_CUH
#define WG_SORT_SEGMENTED_TILE_MERGE_CUH

#include "sort/segmented/serial_merge.cuh"
#include "sort/segmented/shared_layout.cuh"

namespace wg
{

/* The whole block calls this. Each thread helps to merge [begin, middle) with [middle, end), as
 * share_of_part says. A barrier must precede it, and it ends with one. */
template <class Code>
WG_DEVICE void merge_parts(Code *codes, uint32_t begin, uint32_t middle, uint32_t end)
{
    const uint32_t first = share_of_part(begin);
    const bool merges =
        first < end && begin < middle && middle < end && codes[middle] < codes[middle - 1];
    Code merged[SHARE_KEYS] = {};
    if (merges)
        serial_merge(merged, codes, first, begin, middle, end);
    block_sync();
    if (merges)
        store_share(codes + first, merged, end - first);
    block_sync();
}

/* The whole block merges the runs of its pieces, of which the longest has `longest` keys. `merged`
 * is the piece that holds this thread's key THREAD_KEYS * t, if one does. */
template <class Code>
WG_DEVICE void merge_runs(tile_part merged, uint32_t longest)
{
    const uint32_t place = thread_index() * THREAD_KEYS;
    WG_NO_UNROLL
    for (uint32_t run = MAX_RUN_KEYS; run < longest; run *= 2) {
        note_path("segmented sort/merge round");
        const uint32_t begin = merged.first + ((place - merged.first) & ~(2 * run - 1));
        merge_parts(shared_layout<Code>::codes(), begin, begin + run,
                    min_of(begin + 2 * run, merged.first + merged.count));
    }
}

} // namespace wg

#endif
