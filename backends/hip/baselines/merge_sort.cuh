#ifndef WG_HIP_BASELINES_MERGE_SORT_CUH
#define WG_HIP_BASELINES_MERGE_SORT_CUH

#include <warpgauge/impl.h>

namespace wg
{

/* The flat sort's row for a 128-bit type, which older releases' radix sort does not take. */
wg_impl merge_sort_row(wg_type type);

} // namespace wg

#endif
