/* A tile is one piece of each of its runs. In shared memory, they lie end to end. */
#ifndef WG_SORT_MERGE_PIECES_CUH
#define WG_SORT_MERGE_PIECES_CUH

#include "common/copy.cuh"
#include "sort/merge/pass.cuh"

namespace wg
{

struct alignas(PACK_BYTES) tile_pieces {
    uint64_t first_result;
    uint64_t shifts[MAX_WAYS]; /* from a place in the tile to a position in device memory */
    uint32_t begins[MAX_WAYS + 1];
    uint32_t first_threads[MAX_WAYS + 1]; /* no thread's share crosses two pieces */

    WG_DEVICE uint32_t count() const
    {
        return begins[MAX_WAYS];
    }

    /* The whole first wave fills the table, a lane for each piece. A barrier must follow. */
    WG_DEVICE void fill(uint64_t position, uint32_t length, uint32_t thread_items)
    {
        const uint32_t lane = lane_index();
        const uint32_t own = (length + thread_items - 1) / thread_items << 16 | length;
        uint32_t sums = own;
        WG_UNROLL
        for (uint32_t distance = 1; distance < MAX_WAYS; distance *= 2) {
            const uint32_t earlier = wave_shuffle(sums, (lane - distance) % MAX_WAYS);
            sums += lane >= distance ? earlier : 0;
        }
        if (lane >= MAX_WAYS)
            return;
        shifts[lane] = position - ((sums - own) & 0xFFFF);
        begins[lane + 1] = sums & 0xFFFF;
        first_threads[lane + 1] = sums >> 16;
        if (lane == 0)
            begins[0] = first_threads[0] = 0;
    }

    /* The last piece whose entry in `starts` is at most `value`. */
    static WG_DEVICE uint32_t holding(const uint32_t *starts, uint32_t value)
    {
        const uint32_t lane = lane_index();
        return count_ones(wave_ballot(lane > 0 && lane < MAX_WAYS && starts[lane] <= value));
    }

    WG_DEVICE uint32_t piece_of_thread() const
    {
        uint32_t piece = 0;
        WG_UNROLL
        for (uint32_t step = MAX_WAYS / 2; step > 0; step /= 2)
            piece += first_threads[piece + step] <= thread_index() ? step : 0;
        return piece;
    }

    /* Each wave has a part of the tile, and calls visit(begin, end, shift) for each piece in it. */
    template <class Visit>
    WG_DEVICE void for_each_in_wave(uint32_t thread_items, Visit visit) const
    {
        uint32_t begin = wave_index() * wave_width() * thread_items;
        const uint32_t part_end = min_of(begin + wave_width() * thread_items, count());
        WG_NO_UNROLL
        for (uint32_t piece = holding(begins, begin); begin < part_end; ++piece) {
            const uint32_t end = min_of(begins[piece + 1], part_end);
            visit(begin, end, shifts[piece]);
            begin = end;
        }
    }

    WG_DEVICE void prefetch_array(const void *array, uint32_t item_bytes,
                                  uint32_t thread_items) const
    {
        for_each_in_wave(thread_items, [&](uint32_t begin, uint32_t end, uint64_t shift) {
            prefetch_share(static_cast<const char *>(array) + (shift + begin) * item_bytes,
                           (end - begin) * item_bytes, lane_index(), wave_width());
        });
    }

    /* Starts to copy the pieces. wait_for_copies and a barrier must follow. */
    template <class Staged, class Stored>
    WG_DEVICE void stage(Staged *shared, const Stored *array, uint32_t thread_items) const
    {
        constexpr uint32_t BATCH = 9;
        for_each_in_wave(thread_items, [&](uint32_t begin, uint32_t end, uint64_t shift) {
            const Stored *source = array + shift;
            if constexpr (sizeof(Stored) == PACK_BYTES) {
                for (uint32_t i = begin + lane_index(); i < end; i += wave_width())
                    start_copy(shared + i, source + i);
            } else {
                WG_NO_UNROLL
                for (uint32_t i = begin + lane_index(); i < end; i += BATCH * wave_width()) {
                    const Stored *own = source + i;
                    Staged batch[BATCH];
                    WG_UNROLL
                    for (uint32_t j = 0; j < BATCH; ++j)
                        batch[j] = j * wave_width() < end - i ? own[j * wave_width()] : 0;
                    WG_UNROLL
                    for (uint32_t j = 0; j < BATCH; ++j)
                        if (j * wave_width() < end - i)
                            shared[i + j * wave_width()] = batch[j];
                }
            }
        });
    }

    /* The block writes item_at(place) for each place. Its waves' stores are aligned. */
    template <class Stored, class ItemAt>
    WG_DEVICE void write(Stored *array, ItemAt item_at) const
    {
        const uint32_t lead = static_cast<uint32_t>(first_result % MIN_WAVE_WIDTH);
        const uint32_t end = count();
        Stored *results = array + first_result;
        for (uint32_t i = thread_index() - lead + (thread_index() < lead ? block_threads() : 0);
             i < end; i += block_threads())
            results[i] = static_cast<Stored>(item_at(i));
    }
};

} // namespace wg

#endif
