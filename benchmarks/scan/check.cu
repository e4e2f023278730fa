#include <vector>

#include "check/findings.cuh"
#include "check/tolerance.cuh"
#include "common/lowest.cuh"
#include "common/wave_ranges.cuh"

namespace wg
{
namespace
{

/* Exact operations: every output must follow from the one before it. */
template <class T>
WG_KERNEL(PLAIN_THREADS)
check_steps(wg_scan_args a, T lowest, first_index *wrong)
{
    const T *values = static_cast<const T *>(a.values);
    const T *result = static_cast<const T *>(a.result);
    const bool is_sum = a.mode == WG_EXCLUSIVE_SUM || a.mode == WG_INCLUSIVE_SUM;
    const uint64_t lag = a.mode == WG_EXCLUSIVE_SUM || a.mode == WG_EXCLUSIVE_MAX;
    for (uint64_t i = grid_thread_index(); i < a.count; i += grid_threads()) {
        const T identity = is_sum ? T{0} : lowest;
        const T before = i > 0 ? result[i - 1] : identity;
        const T value = i >= lag ? values[i - lag] : identity;
        const T wrapped_sum = bit_cast<T>(static_cast<bits_t<T>>(bits_of(before) + bits_of(value)));
        if (!(result[i] == (is_sum ? wrapped_sum : max_of(before, value))))
            wrong->note(i);
    }
}

struct range_sum {
    double sum;  /* of the range; later, of all before it */
    double peak; /* the largest size of a prefix in the range; later, of any up to its end */
};

/* Calls visit(i, the sum before i, the sum with i), in double precision. Returns the last sum. */
template <class T, class Visit>
WG_DEVICE double walk_sums(const wg_scan_args &a, wave_range own, double sum, Visit visit)
{
    for (uint64_t first = own.begin; first < own.end; first += wave_width()) {
        const uint64_t i = first + lane_index();
        const double value = i < own.end ? static_cast<const T *>(a.values)[i] : 0;
        const double with = sum + wave_inclusive_sum(value);
        const double lower = wave_shuffle(with, lane_index() - 1);
        if (i < own.end)
            visit(i, lane_index() > 0 ? lower : sum, with);
        sum = last_lane_value(with);
    }
    return sum;
}

template <class T>
WG_KERNEL(PLAIN_THREADS)
sum_wave_ranges(wg_scan_args a, range_sum *sums)
{
    const wave_range own = own_wave_range(a.count);
    double peak = 0;
    const double sum = walk_sums<T>(a, own, 0, [&](uint64_t /*i*/, double /*before*/, double with) {
        peak = fmax(peak, fabs(with));
    });
    peak = wave_reduce(peak, larger{});
    if (lane_index() == 0)
        sums[own.index] = {sum, peak};
}

template <class T>
WG_KERNEL(PLAIN_THREADS)
check_sums(wg_scan_args a, const range_sum *sums, first_index *wrong)
{
    const wave_range own = own_wave_range(a.count);
    const range_sum start = sums[own.index];
    walk_sums<T>(a, own, start.sum, [&](uint64_t i, double before, double with) {
        const double expected = a.mode == WG_EXCLUSIVE_SUM ? before : with;
        if (!(fabs(static_cast<const T *>(a.result)[i] - expected) <=
              sum_tolerance<T>(i, start.peak)))
            wrong->note(i);
    });
}

template <class T>
void check_rounded(wg_case *c, const wg_scan_args &a, first_index *wrong)
{
    std::vector<range_sum> sums(wave_range_count(plain_shape(a.count)));
    const uint64_t bytes = sums.size() * sizeof(range_sum);
    range_sum *on_device = temporary<range_sum>(c, sums.size());
    run_check(c, sum_wave_ranges<T>, a.count, a, on_device);
    wg_copy(c, sums.data(), on_device, bytes);
    long double sum = 0;
    double peak = 0;
    for (range_sum &entry : sums) {
        const double before = static_cast<double>(sum);
        sum += entry.sum;
        peak = fmax(peak, fabs(before) + entry.peak);
        entry = {before, peak};
    }
    wg_copy(c, on_device, sums.data(), bytes);
    run_check(c, check_sums<T>, a.count, a, on_device, wrong);
}

template <class T>
void check(wg_case *c, const wg_scan_args &a)
{
    first_index *wrong = temporary<first_index>(c);
    if (IS_INTEGER<T> || a.mode == WG_EXCLUSIVE_MAX || a.mode == WG_INCLUSIVE_MAX)
        run_check(c, check_steps<T>, a.count, a, lowest_of<T>(), wrong);
    else if constexpr (!IS_INTEGER<T>)
        check_rounded<T>(c, a, wrong);
    fail_at(c, fetch(c, wrong), "result", "is not the prefix of the values");
}

} // namespace
} // namespace wg

void wg_scan_check(wg_case *c, const void *args)
{
    const wg_scan_args &a = *static_cast<const wg_scan_args *>(args);
    wg::with_arithmetic_type(a.type, [&](auto zero) { wg::check<decltype(zero)>(c, a); });
}
