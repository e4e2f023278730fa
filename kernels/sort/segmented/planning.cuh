/* How the host divides a segmented sort into ranges, and launches its steps. */
#ifndef WG_SORT_SEGMENTED_PLANNING_CUH
#define WG_SORT_SEGMENTED_PLANNING_CUH

#include <warpgauge/sort.h>

#include "common/native.cuh"
#include "sort/segmented/policy.h"
#include "sort/segmented/shared_layout.cuh"

namespace wg
{

using segmented_call = native_call<wg_segmented_sort_policy>;

/* In segmented_pairs.cu. It serves keys of up to 64 bits, alone or with values of 32 or 64. If
 * `is_needed` is given, a 0 there on the device skips the sort. */
void sort_segmented_pairs(const wg_segmented_sort_args &a, const uint64_t *is_needed,
                          segmented_call &call);

/* In segmented_ranks.cu. Does nothing and returns false unless the input is small, and its segments
 * are few. */
bool rank_merge_segments(const wg_segmented_sort_args &a, segmented_call &call);

/* In segmented_positions.cu. It serves any arguments. */
void sort_segments_of_any_width(const wg_segmented_sort_args &args, segmented_call &call);

template <class Code>
void describe_keys(const wg_segmented_sort_args &a, range_params<Code> &params)
{
    params.keys = static_cast<const char *>(a.sort.keys);
    params.result = static_cast<char *>(a.sort.result);
    params.key_byte_bits = log2_down(wg_type_size(a.sort.type));
    params.count = a.sort.count;
    params.offsets = offsets_of(a.segments, a.sort.count);
    params.segments = a.segments.count;
}

/* Shared memory may allow only fewer. */
template <class Code>
uint32_t preferred_threads(const range_params<Code> &params, const segmented_call &call)
{
    constexpr uint32_t SMALL_INPUT_THREADS = 512;
    const wg_segmented_sort_policy &policy = call.policy;
    const bool is_small =
        (params.count <= policy.few_max_keys || params.segments <= call.limits.multiprocessors) &&
        params.count / params.segments <= policy.few_max_mean_keys;
    return min_of(policy.threads, is_small ? SMALL_INPUT_THREADS : MAX_HEAVY_BLOCK_THREADS);
}

inline uint32_t most_blocks_for(bool cooperates, const segmented_call &call)
{
    return call.limits.multiprocessors *
           (cooperates ? 1 : call.policy.merge_blocks_per_multiprocessor);
}

/* Returns how many blocks are worth starting. Very few segments are dealt to the blocks. In case
 * one is too long for that, they also weigh so much that a range has few. */
template <class Code>
uint32_t weigh_segments(range_params<Code> &params, uint32_t threads, uint32_t most_blocks,
                        const segmented_call &call)
{
    const uint32_t tile = THREAD_KEYS * threads;
    params.has_few_segments = params.segments <= call.policy.few_max_segments;
    params.deals_segments =
        params.has_few_segments && params.segments <= min_of(most_blocks, threads);
    params.max_own_keys = tile;
    params.segment_weight = 1;
    uint64_t blocks = divide_up(params.count + params.segments, MAX_RUN_KEYS);
    if (params.deals_segments) {
        params.segment_weight =
            static_cast<uint32_t>(min_of(divide_up(params.count, params.segments), tile));
        blocks = params.segments + (params.count > tile ? params.count / params.segment_weight : 0);
    }
    return static_cast<uint32_t>(min_of(blocks, most_blocks));
}

template <class Code>
void divide_among(uint32_t blocks, range_params<Code> &params)
{
    params.range_weight = divide_up(params.count + params.segments * params.segment_weight, blocks);
    params.mean_range_keys = divide_up(params.count, blocks);
    params.mean_range_segments = divide_up(params.segments, blocks);
}

/* The kernel takes its first and its last step. If the shape is cooperative, one launch does all.
 */
template <class Params>
void launch_steps(void (*kernel)(Params, uint32_t, uint32_t), launch_shape shape, Params params,
                  uint32_t last_step, segmented_call &call)
{
    if (shape.is_cooperative && last_step > 0) {
        call.launch(kernel, shape, params, 0, last_step);
        if (!call.error)
            return call.note_path("segmented sort/one launch");
        /* An old ROCm refuses this launch in a graph, but takes the plain ones below. */
        call.error = nullptr;
    }
    shape.is_cooperative = false;
    /* Later steps read `long_segments`, which blocks that take their own segments do not write. */
    if (last_step > 0)
        params.max_own_keys = 0;
    call.note_path("segmented sort/a launch for each step");
    for (uint32_t step = 0; step <= last_step; ++step)
        call.launch(kernel, shape, params, step, step);
}

} // namespace wg

#endif
