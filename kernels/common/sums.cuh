/* Reductions and scans across a wave or a block, all of whose threads must make the call. */
#ifndef WG_SUMS_CUH
#define WG_SUMS_CUH

#include "common/basics.cuh"

namespace wg
{

struct add {
    template <class T>
    WG_DEVICE T operator()(T a, T b) const
    {
        return a + b;
    }
};

struct larger {
    template <class T>
    WG_DEVICE T operator()(T a, T b) const
    {
        return max_of(a, b);
    }
};

template <class T, class Op>
WG_DEVICE T wave_reduce(T value, Op op)
{
    for (uint32_t distance = wave_width() / 2; distance > 0; distance /= 2)
        value = op(value, wave_shuffle(value, lane_index() ^ distance));
    return value;
}

template <class T, class Op>
WG_DEVICE T wave_inclusive_scan(T value, Op op)
{
    for (uint32_t distance = 1; distance < wave_width(); distance *= 2) {
        const T below = wave_shuffle(value, lane_index() - distance);
        if (lane_index() >= distance)
            value = op(below, value);
    }
    return value;
}

template <class T>
WG_DEVICE T wave_sum(T value)
{
    return wave_reduce(value, add{});
}

template <class T>
WG_DEVICE T wave_inclusive_sum(T value)
{
    return wave_inclusive_scan(value, add{});
}

template <class T>
WG_DEVICE T last_lane_value(T value)
{
    return wave_shuffle(value, wave_width() - 1);
}

/* How many lower lanes are set in a ballot. */
WG_DEVICE uint32_t rank_in(uint64_t ballot)
{
    return count_ones(ballot & ((uint64_t{1} << lane_index()) - 1));
}

constexpr uint32_t MAX_BLOCK_WAVES = MAX_BLOCK_THREADS / MIN_WAVE_WIDTH;

/* `wave_totals` is shared memory for MAX_BLOCK_WAVES items. A barrier must precede its reuse. */
template <class T>
WG_DEVICE T block_exclusive_sum(T value, T *wave_totals)
{
    const uint32_t wave = wave_index();
    const T inclusive = wave_inclusive_sum(value);
    if (lane_index() == wave_width() - 1)
        wave_totals[wave] = inclusive;
    block_sync();
    return wave_sum(lane_index() < wave ? wave_totals[lane_index()] : T{0}) + inclusive - value;
}

/* The sum of `value` over the block. `wave_totals` is as above. */
template <class T>
WG_DEVICE T block_total(T value, T *wave_totals)
{
    value = wave_sum(value);
    if (lane_index() == 0)
        wave_totals[wave_index()] = value;
    block_sync();
    return wave_sum(lane_index() * wave_width() < block_threads() ? wave_totals[lane_index()] : 0);
}

/* A block-wide exclusive scan of count_of(0) to count_of(length - 1), with one item for each
 * thread in each round. The thread that called count_of(i) then calls visit(i, the sum before i,
 * i's count). It stops early once the sum reaches `enough`, and returns the sum.
 *
 * `wave_totals` is shared memory for MAX_BLOCK_WAVES + 1 items. Ends with a barrier. */
template <class Count, class Visit>
WG_DEVICE uint32_t block_prefix_sums(uint32_t length, uint32_t *wave_totals, Count count_of,
                                     Visit visit, uint32_t enough = ~0U)
{
    uint32_t total = 0;
    for (uint32_t first = 0; first < length && total < enough; first += block_threads()) {
        const uint32_t i = first + thread_index();
        const bool is_busy = i - lane_index() < length;
        uint32_t count = 0;
        uint32_t inclusive = 0;
        if (is_busy) {
            count = i < length ? count_of(i) : 0;
            inclusive = wave_inclusive_sum(count);
            if (lane_index() == wave_width() - 1)
                wave_totals[wave_index()] = inclusive;
        }
        block_sync();
        if (is_busy) {
            const uint32_t before =
                total + inclusive - count +
                wave_total(lane_index() < wave_index() ? wave_totals[lane_index()] : 0);
            if (i < length)
                visit(i, before, count);
            if (i == min_of(first + block_threads(), length) - 1)
                wave_totals[MAX_BLOCK_WAVES] = before + count;
        }
        block_sync();
        total = wave_totals[MAX_BLOCK_WAVES];
    }
    return total;
}

} // namespace wg

#endif
