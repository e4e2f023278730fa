/* The warp functions of a user's kernel: which lanes meet, and what each gets. */
#ifndef WG_HOST_WARP_CALLS_H
#define WG_HOST_WARP_CALLS_H

#include "include/warpgauge/emulated_thread.h"

namespace wg
{

struct warp_call {
    wg_warp_function function;
    uint64_t mask;
    uint64_t word;
    uint32_t source_lane; /* of a shuffle */
    uint64_t result;
};

/* A wave none of whose lanes runs. */
struct wave_lanes {
    warp_call *const *calls; /* by lane; only those of `calling` are valid */
    uint64_t alive;
    uint64_t calling;
    bool has_paused_lanes; /* which may yet come to a call */
};

inline bool is_shuffle(wg_warp_function function)
{
    return function >= WG_WARP_SHUFFLE && function <= WG_WARP_SHUFFLE_XOR;
}

/* The lane that a shuffle reads. `width` is a power of two. */
uint32_t source_lane(wg_warp_function function, uint32_t lane, uint32_t operand, uint32_t width);

/* Gives a result to every call whose lanes have all come, and adds those lanes to `answered`. It is
 * an error if no lane of the wave can go on. */
wg_error answer_warp_calls(const wave_lanes &lanes, uint64_t &answered);

} // namespace wg

#endif
