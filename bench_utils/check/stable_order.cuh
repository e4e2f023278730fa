/* The check of sort, segmented sort and merge: a merge is the stable sort of lhs followed by rhs.
 */
#ifndef WG_STABLE_ORDER_CUH
#define WG_STABLE_ORDER_CUH

#include <warpgauge/algorithms.h>

namespace wg
{

/* The two sides need not be sorted themselves. */
void check_stable_order(wg_case *c, const wg_merge_args &args, bool descending);

/* Segments without offsets stand for the whole array. */
void check_stable_order(wg_case *c, const wg_sort_args &args, wg_segments segments);

} // namespace wg

#endif
