/* Input that is already sorted is only copied. The kernel that samples the root looks at a few
 * keys. If those are in order, its blocks copy the input and check every key. A wave stops at the
 * first key that is out of order, so a wrong guess costs one copy at most. */
#ifndef WG_SORT_SAMPLE_PRESORTED_CUH
#define WG_SORT_SAMPLE_PRESORTED_CUH

#include "common/copy.cuh"
#include "sort/sample/layout.cuh"

namespace wg
{

/* Two neighbouring keys for each lane, which are loaded early and compared late. All waves have the
 * same ones, and so agree. */
template <class Bits>
struct order_probe {
    Bits first;
    Bits second;

    WG_DEVICE explicit order_probe(const sort_params<Bits> &params)
    {
        const uint32_t last = static_cast<uint32_t>(params.count) - 1;
        const uint32_t position = last / wave_width() * lane_index();
        first = params.input.keys[position];
        second = params.input.keys[min_of(position + 1, last)];
    }

    WG_DEVICE bool looks_sorted(const key_order<Bits> &order) const
    {
        const Bits code = order.code_of(first);
        const Bits earlier = wave_shuffle(code, max_of(lane_index(), 1) - 1);
        return !wave_ballot(code < earlier || order.code_of(second) < code);
    }
};

/* Returns whether this thread's wave met a key that is below the one before it. */
template <class Bits>
WG_DEVICE bool copy_until_descent(const sort_params<Bits> &params)
{
    constexpr uint32_t BATCH = 4;
    constexpr uint32_t PREFETCH_ROUNDS = 2;
    const uint32_t last = static_cast<uint32_t>(params.count) - 1;
    const uint32_t wave_keys = BATCH * wave_width();
    const uint32_t round_keys = BATCH * block_threads() * grid_blocks();
    WG_NO_UNROLL
    for (uint32_t first = BATCH * block_threads() * block_index() + wave_index() * wave_keys;
         first <= last; first += round_keys) {
        /* Beyond the end, the last item is copied again. */
        const auto position = [&](uint32_t j) {
            return min_of(first + j * wave_width() + lane_index(), last);
        };
        const uint32_t ahead =
            min_of(first + PREFETCH_ROUNDS * round_keys + BATCH * lane_index(), last);
        prefetch(params.input.keys + ahead);
        if (params.input.values)
            prefetch(static_cast<const char *>(params.input.values) +
                     size_t{ahead} * params.value_bytes);
        Bits keys[BATCH];
        bool has_descent = false;
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j) {
            keys[j] = params.input.keys[position(j)];
            has_descent |= params.code_of(keys[j]) <
                           params.code_of(params.input.keys[max_of(position(j), 1) - 1]);
        }
        with_value_type(params.value_bytes, [&](auto zero) {
            using Value = decltype(zero);
            Value values[BATCH];
            WG_UNROLL
            for (uint32_t j = 0; j < BATCH; ++j)
                values[j] = value_at<Value>(params.input.values, position(j));
            WG_UNROLL
            for (uint32_t j = 0; j < BATCH; ++j)
                static_cast<Value *>(params.result.values)[position(j)] = values[j];
        });
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            params.result.keys[position(j)] = keys[j];
        if (wave_ballot(has_descent))
            return true;
    }
    return false;
}

/* The whole grid calls this, and each block reports in `state`. `vote` is shared memory. */
template <class Bits>
WG_DEVICE void copy_if_sorted(const sort_params<Bits> &params, order_probe<Bits> probe,
                              sort_state *state, uint32_t &vote)
{
    const bool looks_sorted = probe.looks_sorted(params);
    if (grid_thread_index() == 0)
        state->copying_blocks = looks_sorted ? grid_blocks() : 0;
    if (!looks_sorted)
        return;
    if (thread_index() == 0)
        vote = 0;
    block_sync();
    if (copy_until_descent(params)) {
        note_path("sort/not presorted after all");
        atomic_or(&vote, 1U);
    }
    block_sync();
    if (thread_index() == 0)
        state->descents[block_index()] = static_cast<uint8_t>(vote);
}

/* A whole wave of the next kernel asks whether that copy is the result. */
WG_DEVICE bool is_presorted(const sort_state *state)
{
    const uint32_t blocks = state->copying_blocks;
    if (blocks == 0)
        return false;
    uint32_t descents = 0;
    WG_NO_UNROLL
    for (uint32_t block = lane_index(); block < blocks; block += wave_width())
        descents |= state->descents[block];
    if (wave_ballot(descents != 0))
        return false;
    note_path("sort/presorted");
    return true;
}

/* The later kernels are then given empty tasks and buckets. `threads` threads share the work. */
template <class T>
WG_DEVICE void clear_items(T *items, uint32_t count, uint32_t thread, uint32_t threads)
{
    WG_NO_UNROLL
    for (uint32_t i = thread; i < count; i += threads)
        items[i] = {};
}

} // namespace wg

#endif
