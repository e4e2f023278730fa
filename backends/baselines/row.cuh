/* Makes the wg_impl of a baseline, which checks each call as common/checked_call.cuh describes. */
#ifndef WG_BASELINES_ROW_CUH
#define WG_BASELINES_ROW_CUH

#include "common/checked_call.cuh"

namespace wg
{

template <class Args>
const Args &args_of(const wg_call *call)
{
    return *static_cast<const Args *>(call->args);
}

inline uint64_t no_scratch(const wg_call * /*call*/)
{
    return 0;
}

template <auto ARGS_ERROR, wg_type TYPE, auto LAUNCH, auto SCRATCH_BYTES = no_scratch>
constexpr wg_impl vendor_row(const char *label)
{
    wg_impl row = {};
    row.name = "vendor";
    row.label = label;
    row.type = TYPE;
    row.scratch_bytes = checked_scratch_bytes<ARGS_ERROR, TYPE, SCRATCH_BYTES>;
    row.launch = checked_launch<ARGS_ERROR, TYPE, SCRATCH_BYTES, LAUNCH>;
    row.role = WG_ROLE_BASELINE;
    return row;
}

/* One row for all types, which solves a larger problem because the vendor has nothing better. */
template <auto ARGS_ERROR, auto LAUNCH, auto SCRATCH_BYTES>
constexpr wg_impl stand_in_row(const char *label)
{
    wg_impl row = vendor_row<ARGS_ERROR, WG_NO_TYPE, LAUNCH, SCRATCH_BYTES>(label);
    row.is_stand_in = true;
    return row;
}

/* The same row under another name, to run only when that is asked for. */
constexpr wg_impl on_request(wg_impl row, const char *name)
{
    row.name = name;
    row.is_opt_in = true;
    return row;
}

} // namespace wg

#endif
