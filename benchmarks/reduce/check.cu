#include "common/lowest.cuh"
#include "tally.cuh"

namespace wg
{
namespace
{

/* Each thread adds up a share of the values. */
WG_KERNEL(PLAIN_THREADS) tally_values(typed_items values, uint64_t count, tally *tallies)
{
    tally own = {};
    for (uint64_t i = grid_thread_index(); i < count; i += grid_threads())
        own.add(values, i);
    tallies[grid_thread_index()] = own;
}

/* Runs as one block. */
WG_KERNEL(PLAIN_THREADS)
check_sum(tally *tallies, uint64_t count, typed_items result, first_index *wrong)
{
    tally own = {};
    for (uint64_t i = thread_index(); i < count; i += PLAIN_THREADS)
        own.add(tallies[i]);
    tallies[thread_index()] = own;
    block_sync();
    if (thread_index() > 0)
        return;
    for (uint32_t i = 1; i < PLAIN_THREADS; ++i)
        own.add(tallies[i]);
    if (!own.matches(result, 0))
        wrong->note(0);
}

struct max_findings {
    first_index above;
    first_index equal;
};

/* Index `count` stands for the lowest value, from which a maximum starts. */
template <class T>
WG_KERNEL(PLAIN_THREADS)
check_max(wg_reduce_args a, T lowest, max_findings *found)
{
    const T result = *static_cast<const T *>(a.result);
    for (uint64_t i = grid_thread_index(); i <= a.count; i += grid_threads()) {
        const T value = i < a.count ? static_cast<const T *>(a.values)[i] : lowest;
        if (value > result)
            found->above.note(i);
        if (value == result)
            found->equal.note(i);
    }
}

void judge_sum(wg_case *c, const wg_reduce_args &a)
{
    const uint64_t threads = uint64_t{plain_shape(a.count).blocks} * PLAIN_THREADS;
    tally *tallies = temporary<tally>(c, threads);
    first_index *wrong = temporary<first_index>(c);
    run_check(c, tally_values, a.count, {a.values, a.type}, a.count, tallies);
    run_check(c, check_sum, 1, tallies, threads, {a.result, a.type}, wrong);
    fail_at(c, fetch(c, wrong), "result", "is not the sum of the values");
}

void judge_max(wg_case *c, const wg_reduce_args &a)
{
    max_findings *on_device = temporary<max_findings>(c);
    with_arithmetic_type(a.type, [&](auto zero) {
        using T = decltype(zero);
        run_check(c, check_max<T>, a.count, a, lowest_of<T>(), on_device);
    });
    const max_findings found = fetch(c, on_device);
    fail_at(c, found.above, "values", "is above the result");
    if (!found.equal.inverted)
        wg_fail(c, "result[0] is none of the values");
}

} // namespace
} // namespace wg

void wg_reduce_check(wg_case *c, const void *args)
{
    const wg_reduce_args &a = *static_cast<const wg_reduce_args *>(args);
    if (a.mode == WG_REDUCE_SUM)
        wg::judge_sum(c, a);
    else
        wg::judge_max(c, a);
}
