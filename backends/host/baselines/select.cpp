/* A serial selection, run directly on the CPU. */
#include <warpgauge/select.h>

#include "baselines/operators.cuh"
#include "baselines/row.cuh"
#include "items.h"

namespace
{

template <class T>
wg_error select(const wg_call *call)
{
    const wg_select_args &a = wg::args_of<wg_select_args>(call);
    const T *keys = static_cast<const T *>(a.keys);
    const wg::is_below<T> is_below = {wg::value_of<T>(a.limit, a.limit_high)};
    uint64_t selected = 0;
    for (uint64_t i = 0; i < a.count; ++i) {
        const bool is_selected = a.mode == WG_SELECT_LESS ? is_below(keys[i])
                                 : a.mode == WG_SELECT_FLAGGED
                                     ? a.flags[i] != 0
                                     : i == 0 || !(keys[i] == keys[i - 1]);
        if (!is_selected)
            continue;
        if (a.mode == WG_SELECT_UNIQUE_BY_KEY)
            wg::copy_item(a.value_type, a.result_values, selected, a.values, i);
        static_cast<T *>(a.result)[selected++] = keys[i];
    }
    if (a.result_count)
        *a.result_count = selected;
    return nullptr;
}

} // namespace

const wg_impl *wg_select_vendor(void)
{
#define ROW(id, T) wg::vendor_row<wg_select_args_error, id, select<T>>("serial loop"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
