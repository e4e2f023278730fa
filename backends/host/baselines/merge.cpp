/* A serial merge, run directly on the CPU. */
#include <warpgauge/merge.h>

#include "baselines/row.cuh"
#include "items.h"

namespace
{

template <class T>
wg_error merge(const wg_call *call)
{
    const wg_merge_args &a = wg::args_of<wg_merge_args>(call);
    const T *lhs = static_cast<const T *>(a.lhs);
    const T *rhs = static_cast<const T *>(a.rhs);
    for (uint64_t left = 0, right = 0; left + right < a.lhs_count + a.rhs_count;) {
        const bool takes_right =
            left == a.lhs_count || (right < a.rhs_count && rhs[right] < lhs[left]);
        static_cast<T *>(a.result)[left + right] = takes_right ? rhs[right] : lhs[left];
        wg::copy_item(a.value_type, a.result_values, left + right,
                      takes_right ? a.rhs_values : a.lhs_values, takes_right ? right : left);
        ++(takes_right ? right : left);
    }
    return nullptr;
}

} // namespace

const wg_impl *wg_merge_vendor(void)
{
#define ROW(id, T) wg::vendor_row<wg_merge_args_error, id, merge<T>>("serial merge"),
    static const wg_impl rows[] = {WG_FOR_EACH_TYPE(ROW) WG_FOR_EACH_128_BIT_TYPE(ROW){}};
    return rows;
}
