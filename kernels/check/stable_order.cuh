/* The check of both sort and merge: a merge is the stable sort of lhs followed by rhs. */
#ifndef WG_STABLE_ORDER_CUH
#define WG_STABLE_ORDER_CUH

#include <warpgauge/algorithms.h>

namespace wg
{

/* The two sides need not be sorted themselves. */
void check_stable_order(wg_case *c, const wg_merge_args &args, bool descending);

} // namespace wg

#endif
