/* What the vendors' sorts lack, done by passes around them: positions as values, NaNs that are all
 * equal, and the segmented sort's rarer cases. All of it is inside the timed launch. */
#ifndef WG_BASELINES_ADAPTED_SORT_CUH
#define WG_BASELINES_ADAPTED_SORT_CUH

#include <warpgauge/sort.h>

#include "baselines/row.cuh"
#include "common/basics.cuh"

namespace wg
{

/* A vendor's own call, for any element type. With nans_last, its NaNs are already equal. */
struct plain_sort {
    uint64_t (*scratch_bytes)(const wg_call *call);
    wg_error (*launch)(const wg_call *call);
    bool takes_argsort;
};

/* The flat sort. One pass writes the positions, and replaces the NaNs. */
uint64_t adapted_sort_scratch_bytes(const wg_call *call, plain_sort sort);
wg_error launch_adapted_sort(const wg_call *call, plain_sort sort);

/* The vendors' segmented sorts take minutes to compile, so they are built for these cases only:
 *
 * - keys alone, of any type of up to 64 bits that C has, in both orders;
 * - ascending keys of a signed or floating type, alone or with 32-bit values.
 *
 * Any other case sorts signed integers of the same order with their positions. That takes a pass
 * before and a pass after. */
uint64_t adapted_segmented_sort_scratch_bytes(const wg_call *call, plain_sort sort);
wg_error launch_adapted_segmented_sort(const wg_call *call, plain_sort sort);

/* PLAIN returns the plain_sort. */
template <auto ARGS_ERROR, wg_type TYPE, plain_sort (*PLAIN)(), auto SCRATCH_BYTES, auto LAUNCH>
struct adapted_row {
    static uint64_t scratch_bytes(const wg_call *call)
    {
        return SCRATCH_BYTES(call, PLAIN());
    }

    static wg_error launch(const wg_call *call)
    {
        return LAUNCH(call, PLAIN());
    }

    static wg_impl of(const char *label)
    {
        return vendor_row<ARGS_ERROR, TYPE, launch, scratch_bytes>(label);
    }
};

template <auto ARGS_ERROR, wg_type TYPE, plain_sort (*PLAIN)()>
using sort_row =
    adapted_row<ARGS_ERROR, TYPE, PLAIN, adapted_sort_scratch_bytes, launch_adapted_sort>;

template <auto ARGS_ERROR, wg_type TYPE, plain_sort (*PLAIN)()>
using segmented_sort_row =
    adapted_row<ARGS_ERROR, TYPE, PLAIN, adapted_segmented_sort_scratch_bytes,
                launch_adapted_segmented_sort>;

} // namespace wg

/* WG_FOR_EACH_TYPE, and the two 16-bit floats. */
#define WG_FOR_EACH_KEY_TYPE(X) WG_FOR_EACH_TYPE(X) X(WG_HALF, uint16_t) X(WG_BFLOAT16, uint16_t)

#endif
