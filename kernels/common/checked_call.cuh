/* The checks that every row of the library makes, native or baseline, before it enqueues anything.
 *
 * ARGS_ERROR is the algorithm's wg_X_args_error, and TYPE the row's element type (WG_NO_TYPE for a
 * row that serves all). SCRATCH_BYTES and LAUNCH are the row's functions without checks. */
#ifndef WG_CHECKED_CALL_CUH
#define WG_CHECKED_CALL_CUH

#include <warpgauge/impl.h>

namespace wg
{

template <class Args>
auto element_type_of(Args &args) -> decltype((args.type))
{
    return args.type;
}

/* For arguments that extend those of the sort. */
template <class Args>
auto element_type_of(Args &args) -> decltype((args.sort.type))
{
    return args.sort.type;
}

/* Likewise, for those of the scan. */
template <class Args>
auto element_type_of(Args &args) -> decltype((args.scan.type))
{
    return args.scan.type;
}

template <class Args>
struct checked_args {
    Args args;
    wg_error error;
};

/* A copy of the call's arguments. If they leave their type at WG_NO_TYPE, it is the row's. */
template <class Args>
checked_args<Args> check_args(const wg_call *call, wg_error (*args_error)(const Args *),
                              wg_type row_type)
{
    if (!call || !call->args)
        return {{}, "the call or its args is NULL"};
    Args args = *static_cast<const Args *>(call->args);
    wg_type &type = element_type_of(args);
    if (wg_enum_in(&type, WG_NO_TYPE, WG_NO_TYPE))
        type = row_type;
    if (row_type != WG_NO_TYPE && !wg_enum_in(&type, row_type, row_type))
        return {{}, "type is not the one that this row serves"};
    return {args, args_error(&args)};
}

inline wg_call with_args(wg_call call, const void *args)
{
    call.args = args;
    return call;
}

/* 0 for bad arguments, which the launch then reports. */
template <auto ARGS_ERROR, wg_type TYPE, auto SCRATCH_BYTES>
uint64_t checked_scratch_bytes(const wg_call *call)
{
    const auto checked = check_args(call, ARGS_ERROR, TYPE);
    if (checked.error && !wg_is_null_buffer_error(checked.error))
        return 0;
    const wg_call valid = with_args(*call, &checked.args);
    return SCRATCH_BYTES(&valid);
}

template <auto ARGS_ERROR, wg_type TYPE, auto SCRATCH_BYTES, auto LAUNCH>
wg_error checked_launch(const wg_call *call)
{
    const auto checked = check_args(call, ARGS_ERROR, TYPE);
    if (checked.error)
        return checked.error;
    const wg_call valid = with_args(*call, &checked.args);
    const uint64_t needed_bytes = SCRATCH_BYTES(&valid);
    if (call->scratch_bytes < needed_bytes)
        return "the scratch is smaller than scratch_bytes asked for";
    if (needed_bytes > 0 && !call->scratch)
        return "the scratch is NULL";
    return LAUNCH(&valid);
}

} // namespace wg

#endif
