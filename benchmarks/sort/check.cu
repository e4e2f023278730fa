#include "check/stable_order.cuh"

void wg_sort_check(wg_case *c, const void *args)
{
    wg::check_stable_order(c, *static_cast<const wg_sort_args *>(args), wg_segments{});
}

void wg_segmented_sort_check(wg_case *c, const void *args)
{
    const wg_segmented_sort_args &a = *static_cast<const wg_segmented_sort_args *>(args);
    wg::check_stable_order(c, a.sort, a.segments);
}
