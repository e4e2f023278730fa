#include "check/stable_order.cuh"

void wg_sort_check(wg_case *c, const void *args)
{
    const wg_sort_args &sort = *static_cast<const wg_sort_args *>(args);
    wg_merge_args one_side = {};
    one_side.type = sort.type;
    one_side.value_type = sort.value_type;
    one_side.lhs = sort.keys;
    one_side.lhs_values = sort.values;
    one_side.lhs_count = sort.count;
    one_side.result = sort.result;
    one_side.result_values = sort.result_values;
    wg::check_stable_order(c, one_side, sort.descending);
}
