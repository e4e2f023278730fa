#ifndef WG_BASELINES_SORTED_NEEDLES_CUH
#define WG_BASELINES_SORTED_NEEDLES_CUH

#include <warpgauge/search.h>

#include "baselines/row.cuh"

namespace wg
{

/* `searches` is the table that has the vendor's plain search. */
uint64_t sorted_needles_scratch_bytes(const wg_call *call, wg_impl_table searches);
wg_error search_sorted_needles(const wg_call *call, wg_impl_table searches);

/* The row `vendor_sorted_needles`, which serves every type. */
template <wg_impl_table SEARCHES>
struct sorted_needles {
    static uint64_t scratch_bytes(const wg_call *call)
    {
        return sorted_needles_scratch_bytes(call, SEARCHES);
    }

    static wg_error launch(const wg_call *call)
    {
        return search_sorted_needles(call, SEARCHES);
    }

    static wg_impl row(const char *label)
    {
        return on_request(
            vendor_row<wg_search_args_error, WG_NO_TYPE, launch, scratch_bytes>(label),
            "vendor_sorted_needles");
    }
};

} // namespace wg

#endif
