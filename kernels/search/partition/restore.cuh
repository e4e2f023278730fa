/* The partition's last step: puts each tile's answers back in the needles' order. Where a shortened
 * key tied, the search then goes on in the haystack. */
#ifndef WG_SEARCH_PARTITION_RESTORE_CUH
#define WG_SEARCH_PARTITION_RESTORE_CUH

#include "search/partition/layout.cuh"

namespace wg
{

/* An exponential search from `low` on: the step doubles until it passes the target, then halves. */
template <class T>
WG_DEVICE void settle_tie(const search_params<T> &params, uint64_t i, uint32_t low)
{
    const T needle = params.needles[i];
    const code_t<T> target = target_of(needle, params.mode);
    const uint32_t count = static_cast<uint32_t>(params.count);
    uint32_t step = 1;
    low = min_of(low, count);
    for (; low < count && key_before(params, low + step) < target; step *= 2)
        low = min_of(low + step, count);
    for (step /= 2; low < count && step > 0; step /= 2)
        low += key_before(params, low + step) < target ? step : 0;
    store_answer(params, i, needle, min_of(low, count));
}

/* Shared memory holds each slot's answer. With shortened keys, a count and a list of the needles
 * that tied follow. */
constexpr uint32_t RESTORE_FIXED_BYTES = 4 * (OUTER_SLOTS + 1);

constexpr uint32_t restore_bytes_per_needle(bool shortens)
{
    return sizeof(uint32_t) + (shortens ? sizeof(uint16_t) : 0);
}

WG_DEVICE uint16_t *ties_after(uint32_t *tie_count)
{
    return reinterpret_cast<uint16_t *>(tie_count + 1);
}

/* `own` is the thread's first needle of the batch. */
template <bool SHORTENS, class T>
WG_DEVICE void restore_batch(const search_params<T> &params, const needle_tile<T> &tile,
                             uint32_t own, slot_batch slots, const uint32_t *answers,
                             uint32_t *tie_count)
{
    uint32_t found[TILE_BATCH];
    uint32_t flags = 0;
    WG_UNROLL
    for (uint32_t j = 0; j < TILE_BATCH; ++j) {
        found[j] = answers[slots.at[j]];
        flags |= found[j];
    }
    const uint64_t first = tile.first + own;
    WG_UNROLL
    for (uint32_t j = 0; j < TILE_BATCH; ++j) {
        const bool is_needle = own + j * wave_width() < tile.size;
        if (is_needle && params.mode == WG_BINARY_SEARCH)
            (static_cast<uint8_t *>(params.result) + first)[j * wave_width()] = found[j] >= TIED;
        if (is_needle && params.mode != WG_BINARY_SEARCH)
            (static_cast<uint32_t *>(params.result) + first)[j * wave_width()] = found[j];
    }
    if (SHORTENS && flags & TIED) {
        WG_UNROLL
        for (uint32_t j = 0; j < TILE_BATCH; ++j)
            if (found[j] & TIED)
                ties_after(tie_count)[atomic_add(tie_count, 1U)] =
                    static_cast<uint16_t>(own + j * wave_width());
    }
}

template <class T, class Word>
WG_KERNEL(MAX_BLOCK_THREADS)
restore_order(search_params<T> params, partition_plan plan)
{
    constexpr bool SHORTENS = word_encoding<code_t<T>, Word>::SHORTENS;
    const needle_tile<T> tile(params, plan, block_index());
    uint32_t *answers = block_shared<uint32_t>();
    uint32_t *tie_count = answers + plan.tile_needles + OUTER_SLOTS;
    if (thread_index() == 0) {
        *tie_count = 0;
        answers[plan.tile_needles + BEFORE_FIRST_KEY] = 0;
        answers[plan.tile_needles + AT_FIRST_KEY] = params.mode == WG_BINARY_SEARCH ? TIED : 0;
        answers[plan.tile_needles + AFTER_LAST_KEY] = static_cast<uint32_t>(params.count);
    }
    if (plan.state.is_answered())
        return;
    for (uint32_t i = thread_index() * PACK_ITEMS<uint32_t>; i < tile.size;
         i += block_threads() * PACK_ITEMS<uint32_t>)
        start_copy(answers + i, plan.answers + tile.first + i);
    slot_batch slots[MAX_TILE_BATCHES];
    WG_UNROLL
    for (uint32_t batch = 0; batch < MAX_TILE_BATCHES; ++batch)
        slots[batch] = tile.slots[min_of(tile.place_of(batch), plan.tile_needles / TILE_BATCH - 1)];
    wait_for_copies();
    block_sync();

    WG_UNROLL
    for (uint32_t batch = 0; batch < MAX_TILE_BATCHES; ++batch)
        if (tile.needle_of(batch) < tile.size)
            restore_batch<SHORTENS>(params, tile, tile.needle_of(batch), slots[batch], answers,
                                    tie_count);
    if constexpr (SHORTENS) {
        block_sync();
        for (uint32_t entry = thread_index(); entry < *tie_count; entry += block_threads()) {
            note_path("search/partition, tie");
            const uint32_t i = ties_after(tie_count)[entry];
            settle_tie(params, tile.first + i, answers[tile.slot_of(i)] - TIED);
        }
    }
}

} // namespace wg

#endif
