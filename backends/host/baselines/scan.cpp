/* A serial scan, run directly on the CPU. */
#include <algorithm>
#include <type_traits>

#include <warpgauge/scan.h>

#include "baselines/operators.cuh"
#include "baselines/row.cuh"

namespace
{

template <class T>
wg_error scan(const wg_call *call)
{
    /* With extra digits, a serial sum of floats is as accurate as the GPU's tree of sums. */
    using Sum = std::conditional_t<std::is_floating_point_v<T>, long double, wg::bits_t<T>>;
    const wg_scan_args &a = wg::args_of<wg_scan_args>(call);
    const bool is_sum = a.mode == WG_EXCLUSIVE_SUM || a.mode == WG_INCLUSIVE_SUM;
    const bool is_inclusive = a.mode == WG_INCLUSIVE_SUM || a.mode == WG_INCLUSIVE_MAX;
    Sum sum = 0;
    T max = wg::lowest_of<T>();
    for (uint64_t i = 0; i < a.count; ++i) {
        const T value = static_cast<const T *>(a.values)[i];
        const T before = is_sum ? static_cast<T>(sum) : max;
        sum = static_cast<Sum>(sum + static_cast<Sum>(value));
        max = std::max(max, value);
        const T after = is_sum ? static_cast<T>(sum) : max;
        static_cast<T *>(a.result)[i] = is_inclusive ? after : before;
    }
    return nullptr;
}

} // namespace

const wg_impl *wg_scan_vendor(void)
{
#define ROW(id, T) wg::vendor_row<wg_scan_args_error, id, scan<T>>("serial scan"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}

const wg_impl *wg_deterministic_scan_vendor(void)
{
    static const wg_impl rows[] = {
        wg::vendor_row<wg_deterministic_scan_args_error, WG_FLOAT, scan<float>>("serial scan"),
        wg::vendor_row<wg_deterministic_scan_args_error, WG_DOUBLE, scan<double>>("serial scan"),
        {}};
    return rows;
}
