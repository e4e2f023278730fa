#ifndef WG_CUDA_BASELINES_MERGE_SORT_CUH
#define WG_CUDA_BASELINES_MERGE_SORT_CUH

#include <warpgauge/impl.h>

namespace wg
{

/* The flat sort's row `vendor_merge_sort`, which serves every type. */
wg_impl merge_sort_row();

} // namespace wg

#endif
