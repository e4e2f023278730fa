/* Makes baseline rows of the calls of CUB and rocPRIM, which have two phases: called with null
 * scratch they only say how much they need, and called with scratch they launch.
 *
 * RUN is such a call: (const Args &, void *scratch, size_t &bytes, Stream). The back end's error_of
 * must be declared before this header. */
#ifndef WG_TWO_PHASE_CUH
#define WG_TWO_PHASE_CUH

#include <stddef.h>

#include "baselines/row.cuh"

namespace wg
{

template <class Code, class Args, class Stream>
wg_error call_phase(Code (*run)(const Args &, void *scratch, size_t &bytes, Stream),
                    const wg_call *call, void *scratch, size_t &bytes)
{
    return error_of(run(args_of<Args>(call), scratch, bytes, static_cast<Stream>(call->stream)));
}

template <auto RUN>
uint64_t two_phase_scratch_bytes(const wg_call *call)
{
    size_t bytes = 0;
    /* If this fails, the launch fails in the same way and reports it. */
    call_phase(RUN, call, nullptr, bytes);
    return bytes;
}

template <auto RUN>
wg_error launch_two_phase(const wg_call *call)
{
    size_t bytes = call->scratch_bytes;
    return call_phase(RUN, call, call->scratch, bytes);
}

template <auto ARGS_ERROR, wg_type TYPE, auto RUN>
constexpr wg_impl two_phase_row(const char *label)
{
    return vendor_row<ARGS_ERROR, TYPE, launch_two_phase<RUN>, two_phase_scratch_bytes<RUN>>(label);
}

/* Both phases for an empty input, whose only output is a count of 0. That may be null. */
template <class Code, class Stream>
Code count_nothing(Code (*set_bytes)(void *, int, size_t, Stream), uint64_t *count,
                   const void *scratch, size_t &bytes, Stream stream)
{
    bytes = 1;
    return scratch && count ? set_bytes(count, 0, sizeof *count, stream) : Code{};
}

/* Calls `run` with the count in the narrowest type that holds it. Both libraries choose their
 * kernels by that type, and the 32-bit ones are faster. */
template <class Run>
auto with_narrowest_count(uint64_t count, Run run)
{
    return count <= UINT32_MAX ? run(static_cast<uint32_t>(count)) : run(count);
}

/* The same, unless the arguments ask for a 64-bit count. */
template <class Args, class Run>
auto with_offset_type(const Args &args, Run run)
{
    return args.has_wide_offsets ? run(args.count) : with_narrowest_count(args.count, run);
}

} // namespace wg

#endif
