/* Sums that restart at each head, which is the first item of a run of equal keys. */
#ifndef WG_RUN_SUMS_CUH
#define WG_RUN_SUMS_CUH

#include "common/basics.cuh"

namespace wg
{

/* The sum of some consecutive items, counted from the last head among them, if there is one. */
template <class Sum>
struct run_sum {
    Sum sum;
    bool has_head;

    WG_DEVICE run_sum after(run_sum earlier) const
    {
        return {has_head ? sum : earlier.sum + sum, has_head || earlier.has_head};
    }
};

/* A segmented scan across the wave. Returns the exclusive result, and leaves the inclusive one
 * in `own`. */
template <class Sum>
WG_DEVICE run_sum<Sum> scan_lanes(run_sum<Sum> &own)
{
    const uint64_t head_flags = wave_ballot(own.has_head) << (63 - lane_index());
    const uint32_t reach = head_flags ? 64 - bit_length(head_flags) : lane_index();
    for (uint32_t distance = 1; distance < wave_width(); distance *= 2) {
        const Sum below = wave_shuffle(own.sum, lane_index() - distance);
        if (distance <= reach)
            own.sum = below + own.sum;
    }
    own.has_head = head_flags != 0;
    const Sum before = wave_shuffle(own.sum, lane_index() - 1);
    return {lane_index() > 0 ? before : Sum{0}, head_flags << 1 != 0};
}

} // namespace wg

#endif
