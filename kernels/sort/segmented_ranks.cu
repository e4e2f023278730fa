/* The segmented sort of a small input with few and long segments, where a block for each segment
 * would leave most of the device idle. It is the merge by ranks of rank_merge.cuh, in two launches.
 *
 * Each segment is cut into tiles of one key for each thread, and a block sorts each tile. Every key
 * then bisects the other tiles of its segment, and the sum of its ranks is its place. No step
 * depends on how the keys are spread. */
#include "common/packed.cuh"
#include "sort/segmented/planning.cuh"
#include "sort/sorted_runs.cuh"

namespace wg
{
namespace
{

struct tiled_segment {
    uint32_t begin;
    uint32_t length;
    uint32_t first_slot; /* of its tiles in the scratch */
};

/* Shared memory starts with the block's segment. */
constexpr uint32_t SEGMENT_BYTES = PACK_BYTES;

template <class Bits>
struct ranked_segments {
    sort_params<Bits> sort;
    segment_offsets offsets;
    uint32_t segments;
    sorted_runs<code_t<Bits>> tiles;
    uint32_t block_bits; /* a block of the second launch places 2^block_bits keys */

    /* Every segment starts a tile. A spare tile for each earlier one leaves the room for that. */
    WG_ANYWHERE uint32_t first_slot_of(uint32_t segment, uint32_t begin) const
    {
        return ((begin >> tiles.run_bits) + segment) << tiles.run_bits;
    }

    /* The whole block finds the segment that owns a slot. Has a barrier. */
    WG_DEVICE tiled_segment segment_at(uint32_t slot) const
    {
        tiled_segment &found = *block_shared<tiled_segment>();
        WG_NO_UNROLL
        for (uint32_t segment = thread_index(); segment < segments; segment += block_threads()) {
            const auto begin = static_cast<uint32_t>(offsets[segment]);
            const auto end = static_cast<uint32_t>(offsets[segment + 1]);
            if (first_slot_of(segment, begin) <= slot && slot < first_slot_of(segment + 1, end))
                found = {begin, end - begin, first_slot_of(segment, begin)};
        }
        block_sync();
        return found;
    }
};

template <class T>
WG_DEVICE T *shared_after_segment()
{
    return reinterpret_cast<T *>(block_shared<char>() + SEGMENT_BYTES);
}

template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
rank_tiles_of_segments(ranked_segments<Bits> params)
{
    using Code = code_t<Bits>;
    allow_next_kernel();
    const sort_params<Bits> &sort = params.sort;
    const uint32_t slot = block_index() * block_threads();
    /* Together the blocks ask for the whole input, before they know their parts of it. */
    if (const uint32_t i = slot + thread_index(); i < sort.count) {
        prefetch(sort.input.keys + i);
        if (sort.input.values)
            prefetch(static_cast<const char *>(sort.input.values) + size_t{i} * sort.value_bytes);
    }
    const tiled_segment segment = params.segment_at(slot);
    const uint32_t first = slot - segment.first_slot;
    if (first >= segment.length)
        return;
    const uint32_t count = min_of(segment.length - first, block_threads());
    const uint32_t position = first + thread_index();
    const Code code =
        thread_index() < count ? sort.code_of(sort.input.keys[segment.begin + position]) : ~Code{0};
    const uint32_t place = place_in_tile(code, shared_after_segment<Code>(), count);
    params.tiles.codes[slot + place] = code;
    params.tiles.positions[slot + place] = position;
}

/* Several threads share a key's other tiles, and add up their ranks in shared memory. */
template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
merge_segments_by_ranks(ranked_segments<Bits> params)
{
    constexpr uint32_t RUNS = sizeof(Bits) < 16 ? 4 : 2;
    const sort_params<Bits> &sort = params.sort;
    const uint32_t slot = block_index() << params.block_bits;
    const tiled_segment segment = params.segment_at(slot);
    const uint32_t run_bits = params.tiles.run_bits;
    const sorted_runs<code_t<Bits>> tiles = {params.tiles.codes + segment.first_slot,
                                             params.tiles.positions + segment.first_slot,
                                             segment.length, run_bits};
    const uint32_t part = thread_index() >> params.block_bits;
    const uint32_t first = slot - segment.first_slot;
    const uint32_t index = first + thread_index() - (part << params.block_bits);
    if (first >= segment.length)
        return;
    wait_for_previous_kernel();
    const code_t<Bits> code = tiles.codes[index];
    const bool stores = part == 0 && index < segment.length;
    Bits key = 0;
    uint128_t value = 0;
    if (stores) {
        const uint32_t position = tiles.positions[index];
        key = sort.input.keys[segment.begin + position];
        /* An argsort counts its positions from the start of the segment. */
        value = load_value(sort.input.values, sort.value_bytes,
                           (sort.input.values ? segment.begin : 0) + position);
    }

    const uint32_t own = index >> run_bits;
    uint32_t preceding = 0;
    WG_NO_UNROLL
    for (uint32_t other = part * RUNS; (other + 1) << run_bits < segment.length;
         other += (block_threads() >> params.block_bits) * RUNS)
        preceding += tiles.template count_preceding_in<RUNS>(
            code, index, [&](uint32_t i) { return (other + i + (other + i >= own)) << run_bits; });
    uint32_t *ranks = shared_after_segment<uint32_t>();
    ranks[thread_index()] = preceding;
    block_sync();
    if (!stores)
        return;
    uint32_t place = segment.begin + index - (own << run_bits);
    WG_NO_UNROLL
    for (uint32_t i = thread_index(); i < block_threads(); i += 1U << params.block_bits)
        place += ranks[i];
    sort.result.keys[place] = key;
    store_value(sort.result.values, sort.value_bytes, place, value);
}

template <class Bits>
void launch_both(const wg_segmented_sort_args &a, uint32_t tile, segmented_call &call)
{
    using Code = code_t<Bits>;
    const auto count = static_cast<uint32_t>(a.sort.count);
    const uint32_t share = count / call.limits.multiprocessors;
    ranked_segments<Bits> params = {
        params_of<Bits>(a.sort),
        offsets_of(a.segments, count),
        static_cast<uint32_t>(a.segments.count),
        {nullptr, nullptr, 0, log2_down(tile)},
        log2_down(min_of(max_of(share, 64), min_of(tile, PLAIN_THREADS)))};
    const uint32_t slots = params.first_slot_of(params.segments, count);
    params.tiles.codes = call.scratch.take<Code>(slots);
    params.tiles.positions = call.scratch.take<uint32_t>(slots);
    call.note_path("segmented sort/rank merge");
    call.launch(rank_tiles_of_segments<Bits>,
                {slots / tile, tile, SEGMENT_BYTES + tile * uint32_t{sizeof(Code)}}, params);

    /* A key gets more threads while they would be idle otherwise. */
    const uint32_t parts = min_of(count / params.segments / tile / 4 + 1,
                                  max_of(call.policy.ranking_threads / max_of(share, 64), 1));
    const uint32_t threads = min_of(parts << params.block_bits, MAX_BLOCK_THREADS);
    call.launch(merge_segments_by_ranks<Bits>,
                {slots >> params.block_bits, threads,
                 SEGMENT_BYTES + threads * uint32_t{sizeof(uint32_t)}, true},
                params);
}

} // namespace

bool rank_merge_segments(const wg_segmented_sort_args &a, segmented_call &call)
{
    const wg_segmented_sort_policy &policy = call.policy;
    const uint64_t count = a.sort.count;
    const uint64_t mean = count / a.segments.count;
    const bool has_values = a.sort.value_type != WG_NO_TYPE;
    if (count > uint64_t{policy.max_ranked_keys} * call.limits.multiprocessors ||
        a.segments.count > policy.ranked_tile_keys || mean > policy.max_ranked_mean_keys ||
        mean < (has_values ? policy.min_ranked_mean_pairs : policy.min_ranked_mean_keys))
        return false;
    const uint32_t tile = policy.ranked_tile_keys;
    switch (wg_type_size(a.sort.type)) {
    case 1:
        launch_both<uint8_t>(a, tile, call);
        break;
    case 2:
        launch_both<uint16_t>(a, tile, call);
        break;
    case 4:
        launch_both<uint32_t>(a, tile, call);
        break;
    case 8:
        launch_both<uint64_t>(a, tile, call);
        break;
    default:
        launch_both<uint128_t>(a, tile, call);
    }
    return true;
}

} // namespace wg
