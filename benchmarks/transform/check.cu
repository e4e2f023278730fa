#include <limits>

#include "check/findings.cuh"

namespace wg
{
namespace
{

/* A result is the sum of up to three terms. */
template <class Number>
struct terms {
    Number at[3];
};

/* number_at(array) gives the item of one input. */
template <class Number, class Read>
WG_DEVICE terms<Number> terms_of(const wg_transform_args &a, Number scalar, Read number_at)
{
    switch (a.mode) {
    case WG_TRANSFORM_FILL:
        return {{scalar, 0, 0}};
    case WG_TRANSFORM_COPY:
        return {{number_at(a.a), 0, 0}};
    case WG_TRANSFORM_MUL:
        return {{scalar * number_at(a.a), 0, 0}};
    case WG_TRANSFORM_ADD:
        return {{number_at(a.a), number_at(a.b), 0}};
    case WG_TRANSFORM_TRIAD:
        return {{number_at(a.a), scalar * number_at(a.b), 0}};
    default:
        return {{number_at(a.a), number_at(a.b), scalar * number_at(a.c)}};
    }
}

/* Integers, and floats that are only moved. */
WG_KERNEL(PLAIN_THREADS) check_bits(wg_transform_args a, uint64_t item_bytes, first_index *wrong)
{
    const uint128_t mask = ~uint128_t{0} >> (128 - 8 * item_bytes);
    const uint128_t scalar = value_of<uint128_t>(a.scalar, a.scalar_high);
    for (uint64_t i = grid_thread_index(); i < a.count; i += grid_threads()) {
        const terms<uint128_t> t = terms_of(
            a, scalar, [&](const void *items) { return wide_bits_at(items, item_bytes, i); });
        if (((t.at[0] + t.at[1] + t.at[2]) & mask) != wide_bits_at(a.result, item_bytes, i))
            wrong->note(i);
    }
}

/* There are up to three roundings, or fewer where operations are fused. A result whose terms are
 * large enough to overflow may be anything that is not finite. */
template <class T>
WG_KERNEL(PLAIN_THREADS)
check_rounded(wg_transform_args a, double epsilon, double least, double most, first_index *wrong)
{
    for (uint64_t i = grid_thread_index(); i < a.count; i += grid_threads()) {
        const auto number_at = [&](const void *items) {
            return double{static_cast<const T *>(items)[i]};
        };
        const terms<double> t = terms_of(a, double{value_of<T>(a.scalar)}, number_at);
        const double magnitude = fabs(t.at[0]) + fabs(t.at[1]) + fabs(t.at[2]);
        const double result = number_at(a.result);
        const double error = fabs(result - (t.at[0] + t.at[1] + t.at[2]));
        if (!(error <= 3 * epsilon * magnitude + least) &&
            (magnitude < most || fabs(result) <= most))
            wrong->note(i);
    }
}

} // namespace
} // namespace wg

void wg_transform_check(wg_case *c, const void *args)
{
    using namespace wg;
    const wg_transform_args &a = *static_cast<const wg_transform_args *>(args);
    first_index *wrong = temporary<first_index>(c);
    with_arithmetic_type(a.type, [&](auto zero) {
        using T = decltype(zero);
        using limits = std::numeric_limits<T>;
        if constexpr (!IS_INTEGER<T>)
            if (a.mode > WG_TRANSFORM_COPY)
                return run_check(c, check_rounded<T>, a.count, a, limits::epsilon(),
                                 limits::denorm_min(), limits::max(), wrong);
        run_check(c, check_bits, a.count, a, sizeof(T), wrong);
    });
    fail_at(c, fetch(c, wrong), "result", "is not what the formula gives");
}
