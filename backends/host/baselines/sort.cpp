/* The standard library's stable sort, run directly on the CPU. */
#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <type_traits>

#include <warpgauge/sort.h>

#include "baselines/row.cuh"
#include "items.h"

namespace
{

template <class T>
using integer_for = std::conditional_t<!std::is_floating_point_v<T>, T,
                                       std::conditional_t<sizeof(T) == 4, int32_t, int64_t>>;

template <class Signed>
Signed infinity_of(wg_type type)
{
    return static_cast<Signed>(type == WG_DOUBLE  ? 0x7FF0000000000000
                               : type == WG_FLOAT ? 0x7F800000
                               : type == WG_HALF  ? 0x7C00
                                                  : 0x7F80);
}

/* An integer that orders as the key should. T is an integer type, which holds a float's bits. For
 * floats, -0 equals +0 and NaNs lie beyond the infinities. */
template <class T>
T rank_of(const wg_sort_args &a, uint64_t i)
{
    T key;
    memcpy(&key, static_cast<const char *>(a.keys) + i * sizeof key, sizeof key);
    if constexpr (std::is_signed_v<T> && sizeof(T) < 16) {
        constexpr T MAX = std::numeric_limits<T>::max();
        const T magnitude = key & MAX;
        if (wg_is_float(a.type) && a.nans_last && magnitude > infinity_of<T>(a.type))
            return MAX;
        if (wg_is_float(a.type) && key < 0)
            return static_cast<T>(-magnitude);
    }
    return key;
}

uint64_t scratch_bytes(const wg_call *call)
{
    return wg::args_of<wg_sort_args>(call).count * sizeof(uint64_t);
}

template <class T>
wg_error sort(const wg_call *call)
{
    const wg_sort_args &a = wg::args_of<wg_sort_args>(call);
    uint64_t *order = static_cast<uint64_t *>(call->scratch);
    std::iota(order, order + a.count, uint64_t{0});
    std::stable_sort(order, order + a.count, [&](uint64_t i, uint64_t j) {
        return rank_of<T>(a, a.descending ? j : i) < rank_of<T>(a, a.descending ? i : j);
    });
    for (uint64_t i = 0; i < a.count; ++i) {
        wg::copy_item(a.type, a.result, i, a.keys, order[i]);
        if (!a.argsort)
            wg::copy_item(a.value_type, a.result_values, i, a.values, order[i]);
        else if (a.value_type == WG_UINT32)
            static_cast<uint32_t *>(a.result_values)[i] = static_cast<uint32_t>(order[i]);
        else
            static_cast<uint64_t *>(a.result_values)[i] = order[i];
    }
    return nullptr;
}

} // namespace

const wg_impl *wg_sort_vendor(void)
{
#define ROW(id, T)                                                                                 \
    wg::vendor_row<wg_sort_args_error, id, sort<integer_for<T>>, scratch_bytes>("std::stable_"     \
                                                                                "sort"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) ROW(WG_HALF, int16_t)
                                       ROW(WG_BFLOAT16, int16_t) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}

const wg_impl *wg_merge_sort_vendor(void)
{
    return wg_sort_vendor();
}
