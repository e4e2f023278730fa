#include "sort/gather.cuh"

namespace wg
{
namespace
{

/* Several loads are under way at once, as a pass should be as fast as a copy. */
constexpr uint32_t BATCH = 8;
constexpr uint32_t TILE_ITEMS = BATCH * PLAIN_THREADS;

/* Loads the items at these positions. The width is tested once for all. */
template <class Word>
WG_DEVICE void load_batch(Word (&loaded)[BATCH], column from, const uint64_t (&positions)[BATCH])
{
    with_any_value_type(from.item_bytes, [&](auto zero) {
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            loaded[j] = static_cast<Word>(value_at<decltype(zero)>(from.items, positions[j]));
    });
}

WG_KERNEL(PLAIN_THREADS) gather_items(gathering job)
{
    if (job.is_needed && !*job.is_needed)
        return;
    WG_NO_UNROLL
    for (uint64_t first = uint64_t{block_index()} * TILE_ITEMS + thread_index(); first < job.count;
         first += uint64_t{grid_blocks()} * TILE_ITEMS) {
        uint64_t positions[BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            positions[j] = min_of(first + uint64_t{j} * PLAIN_THREADS, job.count - 1);
        load_batch(positions, job.positions, positions);
        uint128_t items[BATCH] = {};
        load_batch(items, job.from, positions);
        with_any_value_type(job.to.item_bytes, [&](auto zero) {
            using Item = decltype(zero);
            WG_UNROLL
            for (uint32_t j = 0; j < BATCH; ++j)
                if (const uint64_t i = first + uint64_t{j} * PLAIN_THREADS; i < job.count)
                    static_cast<Item *>(job.to.items)[i] =
                        static_cast<Item>(job.takes_high_halves ? high_half(items[j]) : items[j]);
        });
    }
}

} // namespace

wg_error launch_gather(const gathering &job, wg_stream stream)
{
    constexpr uint32_t MAX_BLOCKS = 1U << 20;
    const uint64_t blocks = min_of(divide_up(job.count, TILE_ITEMS), MAX_BLOCKS);
    return launch(gather_items, {static_cast<uint32_t>(blocks), PLAIN_THREADS}, stream, job);
}

} // namespace wg
