/* Serial reductions, run directly on the CPU. */
#include <numeric>

#include <warpgauge/reduce.h>

#include "baselines/operators.cuh"
#include "baselines/row.cuh"
#include "items.h"

namespace
{

/* With extra digits, a serial sum of floats is as accurate as the GPU's tree of sums. */
template <class T>
T sum_of(const T *begin, const T *end)
{
    using Sum = std::conditional_t<std::is_floating_point_v<T>, long double, wg::uint128_t>;
    return static_cast<T>(std::accumulate(
        begin, end, Sum{0}, [](Sum sum, T value) { return sum + static_cast<Sum>(value); }));
}

template <class T>
wg_error reduce(const wg_call *call)
{
    const wg_reduce_args &a = wg::args_of<wg_reduce_args>(call);
    const T *values = static_cast<const T *>(a.values);
    const wg::custom_max<T> max;
    if (a.result)
        *static_cast<T *>(a.result) =
            a.mode == WG_REDUCE_SUM
                ? sum_of(values, values + a.count)
                : std::accumulate(values, values + a.count, max.identity(), max);
    return nullptr;
}

template <class T>
wg_error reduce_by_key(const wg_call *call)
{
    const wg_reduce_by_key_args &a = wg::args_of<wg_reduce_by_key_args>(call);
    const T *values = static_cast<const T *>(a.values);
    const auto key = [&](uint64_t i) { return wg::item_at(a.keys, a.key_type, i); };
    uint64_t runs = 0;
    for (uint64_t begin = 0, end = 0; begin < a.count; begin = end, ++runs) {
        while (end < a.count && memcmp(key(begin), key(end), wg_type_size(a.key_type)) == 0)
            ++end;
        wg::copy_item(a.key_type, a.result_keys, runs, a.keys, begin);
        static_cast<T *>(a.result)[runs] = sum_of(values + begin, values + end);
    }
    if (a.result_count)
        *a.result_count = runs;
    return nullptr;
}

} // namespace

const wg_impl *wg_reduce_vendor(void)
{
#define ROW(id, T) wg::vendor_row<wg_reduce_args_error, id, reduce<T>>("serial loop"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}

const wg_impl *wg_reduce_by_key_vendor(void)
{
#define BY_KEY_ROW(id, T)                                                                          \
    wg::vendor_row<wg_reduce_by_key_args_error, id, reduce_by_key<T>>("serial loop"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(BY_KEY_ROW)
                                       WG_FOR_EACH_128_BIT_TYPE(BY_KEY_ROW){}};
    return rows;
}
