/* Each thread walks one chunk of the input. The first walk finds each chunk's heads and its sum
 * from the last one on. The host turns those into what precedes each chunk, and the second walk
 * checks every run where it ends. */
#include <vector>

#include "check/count_if.cuh"
#include "runs.h"
#include "tally.cuh"

namespace wg
{
namespace
{

struct problem {
    uint64_t count;
    typed_items keys;
    typed_items values;
    typed_items result_keys;
    typed_items result;

    WG_DEVICE bool is_head(uint64_t i) const
    {
        return i == 0 || i == count || keys.bits(i) != keys.bits(i - 1);
    }
};

struct progress {
    uint64_t runs; /* that have begun */
    tally open;
};

/* Calls visit(i, the progress with i) for the last item of each run. */
template <class Visit>
WG_DEVICE progress walk_chunk(const problem &p, progress at, Visit visit)
{
    const uint64_t length = divide_up(p.count, grid_threads());
    const uint64_t begin = grid_thread_index() * length;
    for (uint64_t i = begin; i < min_of(begin + length, p.count); ++i) {
        if (p.is_head(i))
            at = {at.runs + 1, {}};
        at.open.add(p.values, i);
        if (p.is_head(i + 1))
            visit(i, at);
    }
    return at;
}

WG_KERNEL(PLAIN_THREADS) sum_chunks(problem p, progress *chunks)
{
    chunks[grid_thread_index()] = walk_chunk(p, {}, [](uint64_t /*i*/, const progress & /*at*/) {});
}

struct findings {
    first_index key;
    first_index sum;
};

WG_KERNEL(PLAIN_THREADS) check_runs(problem p, const progress *chunks, findings *wrong)
{
    walk_chunk(p, chunks[grid_thread_index()], [&](uint64_t i, const progress &at) {
        if (p.result_keys.bits(at.runs - 1) != p.keys.bits(i))
            wrong->key.note(at.runs - 1);
        if (!at.open.matches(p.result, at.runs - 1))
            wrong->sum.note(at.runs - 1);
    });
}

struct head_rule {
    problem p;

    WG_DEVICE bool selects(uint64_t i) const
    {
        return p.is_head(i);
    }
};

problem problem_of(const wg_reduce_by_key_args &a)
{
    return {a.count,
            {a.keys, a.key_type},
            {a.values, a.type},
            {a.result_keys, a.key_type},
            {a.result, a.type}};
}

} // namespace
} // namespace wg

uint64_t wg_count_runs(wg_case *c, const wg_reduce_by_key_args *args)
{
    return wg::count_if(c, wg::head_rule{wg::problem_of(*args)}, args->count);
}

void wg_reduce_by_key_check(wg_case *c, const void *args)
{
    using namespace wg;
    const wg_reduce_by_key_args &a = *static_cast<const wg_reduce_by_key_args *>(args);
    const problem p = problem_of(a);
    /* Fewer threads than usual, since the host goes through all their chunks. */
    const uint64_t launch_items = min_of(a.count, 1 << 19);
    std::vector<progress> chunks(uint64_t{plain_shape(launch_items).blocks} * PLAIN_THREADS);
    const uint64_t bytes = chunks.size() * sizeof(progress);
    progress *on_device = temporary<progress>(c, chunks.size());
    run_check(c, sum_chunks, launch_items, p, on_device);
    wg_copy(c, chunks.data(), on_device, bytes);
    progress at = {};
    for (progress &entry : chunks) {
        const progress chunk = entry;
        entry = at;
        if (chunk.runs > 0)
            at = {at.runs + chunk.runs, {}};
        at.open.add(chunk.open);
    }
    const uint64_t reported = fetch(c, a.result_count);
    if (reported != at.runs)
        wg_fail(c, "result_count is %" PRIu64 ", but there are %" PRIu64 " runs", reported,
                at.runs);
    wg_copy(c, on_device, chunks.data(), bytes);
    findings *wrong = temporary<findings>(c);
    run_check(c, check_runs, launch_items, p, on_device, wrong);
    const findings found = fetch(c, wrong);
    fail_at(c, found.key, "result_keys", "is not the key of its run");
    fail_at(c, found.sum, "result", "is not the sum of its run");
}
