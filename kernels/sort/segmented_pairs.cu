/* The native segmented sort of pairs, and its argsort. It divides the array into ranges and windows
 * as segmented_sort.cu does.
 *
 * - In a window, keys and values stay where they were loaded. Words of 32 bits are sorted in their
 *   stead, each with some bits of a key above that key's place (segmented/pairs/rounds.cuh). Keys
 *   and values are then gathered once, as they are written (segmented/pairs/windows.cuh).
 * - The sorted pieces of a long segment are merged in passes over device memory
 *   (segmented/pairs/merges.cuh).
 * - Where fewer passes would do it, long segments get an LSD radix sort instead
 *   (segmented/pairs/radix_passes.cuh).
 *
 * All of this is one cooperative launch, which ends after the windows if no segment is long. */
#include "grid_sync.h"
#include "sort/segmented/pairs/merges.cuh"
#include "sort/segmented/pairs/radix_passes.cuh"
#include "sort/segmented/pairs/windows.cuh"
#include "sort/segmented/planning.cuh"

namespace wg
{
namespace
{

/* No device has the shared memory for a larger tile of 64-bit codes. */
template <class Code>
constexpr uint32_t MAX_PAIR_THREADS = sizeof(Code) == 8 ? 512 : MAX_HEAVY_BLOCK_THREADS;

/* Step 0 sorts the windows, and each later one is a merge pass. With radix passes, each even step
 * counts the digits of a pass, and the next moves the pairs. Several steps in one launch need it to
 * be cooperative. */
template <class Code>
WG_KERNEL(MAX_PAIR_THREADS<Code>)
sort_segments_of_pairs(pairs_params<Code> params, uint32_t first_step, uint32_t last_step)
{
    if (sizeof(Code) == 8 && params.is_needed && !*params.is_needed)
        return note_path("segmented pairs/not needed");
    if (first_step == 0) {
        if (!sort_pairs_in_range(params) || params.count <= tile_keys())
            return note_path("segmented pairs/no barrier");
        block_sync();
    }
    WG_NO_UNROLL
    for (uint32_t step = first_step; step <= last_step; ++step) {
        params.hide_values();
        if (params.uses_radix_passes())
            run_radix_step(params, step);
        else if (step > 0)
            merge_pairs(params, step - 1);
        if (step < last_step)
            grid_sync();
        if (step == 0 && last_step > 0)
            last_step = agreed(largest_of_blocks(params.block_passes));
    }
}

/* Wider digits make more windows one pass, or leave fewer ties after two. */
template <class Code>
launch_shape choose_block(pairs_params<Code> &params, const segmented_call &call)
{
    using layout = pairs_layout<Code>;
    const auto fits = [&](uint32_t threads, uint32_t digit_bits) {
        return layout::bytes(threads, digit_bits, params.value_bytes) <= call.limits.shared_bytes;
    };
    uint32_t threads = min_of(preferred_threads(params, call), MAX_PAIR_THREADS<Code>);
    while (!fits(threads, 9))
        threads /= 2;
    params.max_digit_bits = fits(threads, 10) ? 10 : 9;
    params.work_words = layout::work_words(threads, params.max_digit_bits);
    return {0, threads, layout::bytes(threads, params.max_digit_bits, params.value_bytes)};
}

template <class Code>
void take_scratch(pairs_params<Code> &params, uint64_t blocks, bool needs_spare_pairs,
                  segmented_call &call)
{
    const uint64_t spare_pairs = needs_spare_pairs ? params.count : 0;
    params.spare = call.scratch.take<char>(spare_pairs * params.key_bytes());
    params.odd_values = call.scratch.take<char>(spare_pairs * params.value_bytes);
    params.even_values = params.widens_positions
                             ? call.scratch.take<char>(spare_pairs * params.value_bytes)
                             : params.result_values;
    params.long_segments =
        call.scratch.take<segment_extent>((params.count >> params.piece_bits) + 1);
    params.block_passes = call.scratch.take<uint32_t>(blocks);
    params.borders = call.scratch.take<range_borders>(blocks);
    /* But for a range's first and last, a stretch has more than a tile. */
    const uint64_t most_stretches = (params.range_weight >> params.piece_bits) + 2;
    params.stretches =
        call.scratch.take<stretch>(params.has_radix_passes ? blocks * most_stretches : 0);
}

template <class Code>
void sort_pairs(const wg_segmented_sort_args &a, const uint64_t *is_needed, segmented_call &call)
{
    /* A radix round's segment numbers then take at most 8 bits of an item. */
    constexpr uint32_t LEAST_RADIX_MEAN_KEYS = LARGEST_TILE >> 8;
    pairs_params<Code> params = {};
    describe_keys(a, params);
    params.is_needed = is_needed;
    params.widens_positions =
        a.sort.argsort && a.sort.value_type == WG_UINT64 && a.sort.count <= UINT32_MAX;
    params.value_bytes = static_cast<uint32_t>(
        wg_type_size(params.widens_positions ? WG_UINT32 : a.sort.value_type));
    if (params.value_bytes > 0 && !a.sort.argsort)
        params.values = static_cast<const char *>(a.sort.values);
    params.result_values = static_cast<char *>(a.sort.result_values);
    params.encoding =
        top_aligned_encoding<Code>::of(a.sort.type, a.sort.descending, a.sort.nans_last);
    params.min_radix_mean_keys =
        min_of(max_of(call.policy.min_radix_mean_keys, LEAST_RADIX_MEAN_KEYS), 2 * LARGEST_TILE);

    launch_shape shape = choose_block(params, call);
    shape.is_cooperative = can_cooperate(sort_segments_of_pairs<Code>, shape.threads);
    shape.blocks =
        weigh_segments(params, shape.threads, most_blocks_for(shape.is_cooperative, call), call);
    divide_among(shape.blocks, params);
    const uint32_t tile = THREAD_KEYS * shape.threads;
    params.piece_bits = log2_up(tile);

    params.has_radix_passes = params.key_bytes() <= 2 ||
                              (params.key_bytes() == 4 &&
                               params.count / params.segments > call.policy.max_merged_mean_keys);
    const uint32_t merge_passes = log2_up(divide_up(params.count, tile));
    const bool may_take_radix_passes = params.has_radix_passes && merge_passes > 0;
    /* A single radix pass goes straight from the input to the result. */
    take_scratch(params, shape.blocks, merge_passes > 0 && params.key_bytes() > 1, call);
    launch_steps(sort_segments_of_pairs<Code>, shape, params,
                 may_take_radix_passes ? 2 * params.key_bytes() - 1 : merge_passes, call);
}

} // namespace

void sort_segmented_pairs(const wg_segmented_sort_args &a, const uint64_t *is_needed,
                          segmented_call &call)
{
    if (wg_type_size(a.sort.type) == sizeof(uint64_t))
        sort_pairs<uint64_t>(a, is_needed, call);
    else
        sort_pairs<uint32_t>(a, is_needed, call);
}

} // namespace wg
