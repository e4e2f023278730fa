#include "warp_calls.h"

#include <algorithm>
#include <cstdio>
#include <utility>

#include "running_kernel.h"

namespace wg
{
namespace
{

uint32_t first_lane(uint64_t lanes)
{
    return static_cast<uint32_t>(__builtin_ctzll(lanes));
}

/* Those of `among` whose call passes the test. */
template <class Test>
uint64_t lanes_where(const wave_lanes &lanes, uint64_t among, Test test)
{
    uint64_t found = 0;
    for (; among; among &= among - 1)
        found |= uint64_t{test(*lanes.calls[first_lane(among)])} << first_lane(among);
    return found;
}

uint64_t lanes_with_word(const wave_lanes &lanes, uint64_t among, uint64_t word)
{
    return lanes_where(lanes, among, [&](const warp_call &call) { return call.word == word; });
}

template <class Combine>
uint64_t reduce(const wave_lanes &lanes, uint64_t group, Combine combine)
{
    int64_t total = static_cast<int64_t>(lanes.calls[first_lane(group)]->word);
    while ((group &= group - 1))
        total = combine(total, static_cast<int64_t>(lanes.calls[first_lane(group)]->word));
    return static_cast<uint64_t>(total);
}

/* The result of a function that gives all lanes the same. */
uint64_t common_result(const wave_lanes &lanes, uint64_t group)
{
    const warp_call &first = *lanes.calls[first_lane(group)];
    switch (first.function) {
    case WG_WARP_BALLOT:
        return lanes_with_word(lanes, group, 1);
    case WG_WARP_ANY:
        return lanes_with_word(lanes, group, 1) != 0;
    case WG_WARP_ALL:
        return lanes_with_word(lanes, group, 1) == group;
    case WG_WARP_UNIFORM:
        return lanes_with_word(lanes, group, first.word) == group;
    case WG_WARP_MATCH_ALL:
        return lanes_with_word(lanes, group, first.word) == group ? group : 0;
    case WG_WARP_ADD:
        return reduce(lanes, group, [](int64_t a, int64_t b) { return a + b; });
    case WG_WARP_MIN:
        return reduce(lanes, group, [](int64_t a, int64_t b) { return std::min(a, b); });
    case WG_WARP_MAX:
        return reduce(lanes, group, [](int64_t a, int64_t b) { return std::max(a, b); });
    case WG_WARP_AND:
        return reduce(lanes, group, [](int64_t a, int64_t b) { return a & b; });
    case WG_WARP_OR:
        return reduce(lanes, group, [](int64_t a, int64_t b) { return a | b; });
    case WG_WARP_XOR:
        return reduce(lanes, group, [](int64_t a, int64_t b) { return a ^ b; });
    default:
        return group;
    }
}

/* Only the value is undefined. Right kernels read such a lane and drop what they get, so this
 * cannot be an error. */
uint64_t word_of_absent_lane()
{
    static bool has_warned;
    if (!std::exchange(has_warned, true))
        std::fputs("warpgauge: a shuffle read a lane that has ended, does not exist or is not in "
                   "the mask. Its value is undefined, and is poison on the emulator.\n",
                   stderr);
    return UINT64_MAX / 0xFF * WG_EMULATED_POISON;
}

void answer(const wave_lanes &lanes, uint64_t group)
{
    const uint64_t common = common_result(lanes, group);
    for (uint64_t left = group; left; left &= left - 1) {
        warp_call &call = *lanes.calls[first_lane(left)];
        if (is_shuffle(call.function))
            call.result = group >> call.source_lane & 1 ? lanes.calls[call.source_lane]->word
                                                        : word_of_absent_lane();
        else if (call.function == WG_WARP_MATCH_ANY)
            call.result = lanes_with_word(lanes, group, call.word);
        else
            call.result = common;
    }
}

/* Those at the earliest line go first, as they may yet catch up with the others. */
uint64_t next_active_lanes(const wave_lanes &lanes, uint64_t asking)
{
    const auto earlier = [](int64_t a, int64_t b) { return std::min(a, b); };
    return lanes_with_word(lanes, asking, reduce(lanes, asking, earlier));
}

wg_error why_stuck(const wave_lanes &lanes)
{
    const warp_call &first = *lanes.calls[first_lane(lanes.calling)];
    if (first.mask & lanes.alive & ~lanes.calling)
        return "a warp function waits for a lane of its mask that is at __syncthreads";
    const auto is_other = [&](const warp_call &call) { return call.function != first.function; };
    return lanes_where(lanes, first.mask & lanes.calling, is_other)
               ? "the lanes of a mask call different warp functions"
               : "the lanes of a mask call a warp function with different masks";
}

} // namespace

uint32_t source_lane(wg_warp_function function, uint32_t lane, uint32_t operand, uint32_t width)
{
    const uint32_t start = lane & ~(width - 1);
    switch (function) {
    case WG_WARP_SHUFFLE_UP:
        return lane >= start + operand ? lane - operand : lane;
    case WG_WARP_SHUFFLE_DOWN:
        return lane + operand < start + width ? lane + operand : lane;
    case WG_WARP_SHUFFLE_XOR:
        return (lane ^ operand) < start + width ? lane ^ operand : lane;
    default:
        return start + operand % width;
    }
}

wg_error answer_warp_calls(const wave_lanes &lanes, uint64_t &answered)
{
    const uint64_t asking = lanes_where(lanes, lanes.calling, [](const warp_call &call) {
        return call.function == WG_WARP_ACTIVE_MASK;
    });
    for (uint64_t left = lanes.calling & ~asking; left;) {
        const warp_call &first = *lanes.calls[first_lane(left)];
        const uint64_t group = lanes_where(lanes, left & first.mask, [&](const warp_call &call) {
            return call.function == first.function && call.mask == first.mask;
        });
        if (group == (first.mask & lanes.alive)) {
            answer(lanes, group);
            answered |= group;
        }
        left &= ~group;
    }
    if (answered || lanes.has_paused_lanes)
        return nullptr;
    if (!asking)
        return why_stuck(lanes);
    answered = next_active_lanes(lanes, asking);
    answer(lanes, answered);
    return nullptr;
}

} // namespace wg
