/* The bound on the sample sort's time. If a bucket is far too large, the keys have misled the
 * sample. The whole device then sorts the input again with a radix sort, whose work does not depend
 * on the keys.
 *
 * The host cannot know in advance whether that is needed, and every launch costs time. So all steps
 * of all passes run in one kernel, which returns at once if the sample sort has succeeded. */
#ifndef WG_SORT_SAMPLE_FALLBACK_CUH
#define WG_SORT_SAMPLE_FALLBACK_CUH

#include "sort/radix_scatter.cuh"
#include "sort/sample/zeros.cuh"

namespace wg
{

/* These blocks are small enough to wait on a multiprocessor beside those of the previous kernel. */
constexpr radix_blocks FALLBACK_BLOCKS = {PLAIN_THREADS, 56 << 10, 3};

template <class Bits>
struct settle_plan {
    sort_params<Bits> params;
    sort_arrays<Bits> spare;
    radix_pass<Bits> pass;
    sort_state *state;
    zero_counts counted_zeros;
};

/* The block takes the next task in line. */
WG_DEVICE uint32_t take_task(sort_state *state)
{
    uint32_t *task = block_shared<uint32_t>();
    if (thread_index() == 0)
        *task = static_cast<uint32_t>(atomic_add(&state->tasks_taken, uint64_t{1}));
    block_sync();
    return *task;
}

/* Running blocks have taken all earlier tasks, so this cannot wait for ever. */
WG_DEVICE void wait_for_tasks(const sort_state *state, uint32_t count)
{
    if (thread_index() == 0) {
        while (atomic_load(&state->tasks_done) < count)
            let_others_run();
        memory_fence();
    }
    block_sync();
}

WG_DEVICE void end_task(sort_state *state)
{
    block_sync();
    if (thread_index() == 0) {
        memory_fence();
        atomic_add(&state->tasks_done, uint64_t{1});
    }
}

/* A task is one block's work in one step of a pass. It waits for all tasks of earlier steps. */
template <class Bits>
WG_DEVICE void sort_again(const settle_plan<Bits> &plan)
{
    note_path("sort/fallback");
    const uint32_t first_sum = plan.pass.groups;
    const uint32_t first_scatter = first_sum + BYTE_VALUES;
    const uint32_t pass_tasks = first_scatter + plan.pass.chunks;
    WG_NO_UNROLL
    for (uint32_t task; (task = take_task(plan.state)) < sizeof(Bits) * pass_tasks;) {
        const uint32_t own = task % pass_tasks;
        const uint32_t step_start = own < first_sum       ? 0
                                    : own < first_scatter ? first_sum
                                                          : first_scatter;
        radix_pass<Bits> pass = plan.pass;
        pass.turn_to(task / pass_tasks, plan.params, plan.spare);
        hide(pass.count, pass.chunk_keys, pass.groups, pass.within_group, pass.below,
             pass.group_starts, pass.to.keys, pass.from.keys, pass.tile_keys);
        wait_for_tasks(plan.state, task - own + step_start);
        if (own < first_sum)
            count_group(pass, own);
        else if (own < first_scatter)
            sum_digit(pass, own - first_sum);
        else
            scatter_chunk(pass, own - first_scatter);
        end_task(plan.state);
    }
}

/* The sample sort's last kernel. The radix sort is stable, and so keeps the signs of zeros. */
template <class Bits>
WG_KERNEL(MAX_HEAVY_BLOCK_THREADS)
settle_result(settle_plan<Bits> plan)
{
    /* The totals can be read before the wait. They were written earlier than the previous kernel,
     * which has itself waited for them. */
    const zero_totals totals =
        plan.counted_zeros.totals ? *plan.counted_zeros.totals : zero_totals{};
    wait_for_previous_kernel();
    const uint32_t is_misled = plan.state->is_misled;
    /* The usual case returns before any jump, which would cost a miss in the instruction cache. */
    if ((is_misled | totals.negative_zeros) == 0)
        return;
    if (is_misled)
        sort_again(plan);
    else
        restore_signs(plan.params, plan.counted_zeros);
}

} // namespace wg

#endif
