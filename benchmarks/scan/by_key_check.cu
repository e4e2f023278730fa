#include <vector>

#include "check/findings.cuh"
#include "check/tolerance.cuh"

namespace wg
{
namespace
{

struct problem {
    wg_scan_by_key_args a;
    uint64_t key_bytes;

    WG_DEVICE bool starts_run(uint64_t i) const
    {
        return i == 0 ||
               wide_bits_at(a.keys, key_bytes, i) != wide_bits_at(a.keys, key_bytes, i - 1);
    }
};

/* Integers: every output must follow from the one before it. */
template <class Bits>
WG_KERNEL(PLAIN_THREADS)
check_steps(problem p, first_index *wrong)
{
    const Bits *values = static_cast<const Bits *>(p.a.values);
    const Bits *result = static_cast<const Bits *>(p.a.result);
    for (uint64_t i = grid_thread_index(); i < p.a.count; i += grid_threads()) {
        const Bits own = p.a.is_inclusive ? values[i] : 0;
        const Bits expected =
            p.starts_run(i)
                ? own
                : static_cast<Bits>(result[i - 1] + (p.a.is_inclusive ? own : values[i - 1]));
        if (result[i] != expected)
            wrong->note(i);
    }
}

/* The part of a run of keys that has been summed so far. */
struct run_sum {
    double sum;
    double peak; /* the largest size of a prefix */
    uint64_t length;
};

WG_ANYWHERE uint64_t chunk_length(uint64_t count, uint64_t threads)
{
    return divide_up(count, threads);
}

/* Each thread walks one chunk, calling visit(i, the part of the run that result i sums). Returns
 * the run at its end. */
template <class T, class Visit>
WG_DEVICE run_sum walk_chunk(const problem &p, run_sum run, Visit visit)
{
    const uint64_t length = chunk_length(p.a.count, grid_threads());
    const uint64_t begin = grid_thread_index() * length;
    double excess = 0; /* Kahan summation: a plain serial sum is less exact than the kernels' */
    for (uint64_t i = begin; i < min_of(begin + length, p.a.count); ++i) {
        if (p.starts_run(i)) {
            run = {};
            excess = 0;
        }
        const run_sum before = run;
        const double step = static_cast<const T *>(p.a.values)[i] - excess;
        const double sum = run.sum + step;
        excess = (sum - run.sum) - step;
        run = {sum, fmax(run.peak, fabs(sum)), run.length + 1};
        visit(i, p.a.is_inclusive ? run : before);
    }
    return run;
}

/* The length starts at 1, and a new run resets it. A length above the chunk's own thus tells the
 * host that the run from the chunk before goes on through this one. */
template <class T>
WG_KERNEL(PLAIN_THREADS)
sum_chunks(problem p, run_sum *runs)
{
    runs[grid_thread_index()] = walk_chunk<T>(p, {0, 0, 1}, [](uint64_t /*i*/, run_sum /*run*/) {});
}

template <class T>
WG_KERNEL(PLAIN_THREADS)
check_sums(problem p, const run_sum *runs, first_index *wrong)
{
    walk_chunk<T>(p, runs[grid_thread_index()], [&](uint64_t i, run_sum run) {
        const double error = fabs(static_cast<const T *>(p.a.result)[i] - run.sum);
        if (!(error <= sum_tolerance<T>(run.length, run.peak)))
            wrong->note(i);
    });
}

template <class T>
void check_rounded(wg_case *c, const problem &p, first_index *wrong)
{
    std::vector<run_sum> runs(uint64_t{plain_shape(p.a.count).blocks} * PLAIN_THREADS);
    const uint64_t bytes = runs.size() * sizeof(run_sum);
    const uint64_t length = chunk_length(p.a.count, runs.size());
    run_sum *on_device = temporary<run_sum>(c, runs.size());
    run_check(c, sum_chunks<T>, p.a.count, p, on_device);
    wg_copy(c, runs.data(), on_device, bytes);
    run_sum open = {};
    long double sum = 0;
    for (run_sum &entry : runs) {
        const run_sum chunk = entry;
        entry = open;
        const bool continues = chunk.length > length;
        sum = continues ? sum + chunk.sum : chunk.sum;
        open = continues
                   ? run_sum{static_cast<double>(sum), fmax(open.peak, fabs(open.sum) + chunk.peak),
                             open.length + length}
                   : chunk;
    }
    wg_copy(c, on_device, runs.data(), bytes);
    run_check(c, check_sums<T>, p.a.count, p, on_device, wrong);
}

} // namespace
} // namespace wg

void wg_scan_by_key_check(wg_case *c, const void *args)
{
    using namespace wg;
    const wg_scan_by_key_args &a = *static_cast<const wg_scan_by_key_args *>(args);
    const problem p = {a, wg_type_size(a.key_type)};
    first_index *wrong = temporary<first_index>(c);
    with_arithmetic_type(a.type, [&](auto zero) {
        using T = decltype(zero);
        if constexpr (std::is_floating_point_v<T>)
            check_rounded<T>(c, p, wrong);
        else
            run_check(c, check_steps<bits_t<T>>, a.count, p, wrong);
    });
    fail_at(c, fetch(c, wrong), "result",
            a.is_inclusive ? "is not the sum of the values up to it in its run"
                           : "is not the sum of the values before it in its run");
}
