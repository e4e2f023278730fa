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

/* Larger tiles take longer to sort than they save in the merge. */
constexpr uint32_t TILE_BITS = 8;
constexpr uint32_t TILE_KEYS = 1U << TILE_BITS;

struct tiled_segment {
    uint32_t begin;
    uint32_t length;
    uint32_t first_slot; /* of its tiles in the scratch */
};

/* Every segment starts a tile. A spare tile for each earlier one leaves the room for that. */
WG_ANYWHERE uint32_t first_slot_of(uint32_t segment, uint32_t begin)
{
    return (begin / TILE_KEYS + segment) * TILE_KEYS;
}

/* Shared memory starts with the block's segment. */
constexpr uint32_t SEGMENT_BYTES = PACK_BYTES;

template <class Bits>
struct ranked_segments {
    sort_params<Bits> sort;
    segment_offsets offsets;
    uint32_t segments;
    code_t<Bits> *codes; /* of the sorted tiles */
    uint32_t *positions; /* of those codes in their segments */
    uint32_t block_bits; /* a block of the second launch places 2^block_bits keys */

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
WG_KERNEL(TILE_KEYS)
rank_tiles_of_segments(ranked_segments<Bits> params)
{
    using Code = code_t<Bits>;
    allow_next_kernel();
    const sort_params<Bits> &sort = params.sort;
    const uint32_t slot = block_index() * TILE_KEYS;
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
    const uint32_t count = min_of(segment.length - first, TILE_KEYS);
    const uint32_t position = first + thread_index();
    const Code code =
        thread_index() < count ? sort.code_of(sort.input.keys[segment.begin + position]) : ~Code{0};
    const uint32_t place = place_in_tile(code, shared_after_segment<Code>(), count);
    params.codes[slot + place] = code;
    params.positions[slot + place] = position;
}

/* The tiles that a thread bisects at once. */
template <class Bits>
constexpr uint32_t THREAD_TILES = sizeof(Bits) < 16 ? 4 : 2;

/* Several threads share a key's other tiles, and add up their ranks in shared memory. */
template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
merge_segments_by_ranks(ranked_segments<Bits> params)
{
    constexpr uint32_t RUNS = THREAD_TILES<Bits>;
    const sort_params<Bits> &sort = params.sort;
    const uint32_t slot = block_index() << params.block_bits;
    const tiled_segment segment = params.segment_at(slot);
    const sorted_runs<code_t<Bits>> tiles = {params.codes + segment.first_slot,
                                             params.positions + segment.first_slot, segment.length,
                                             TILE_BITS};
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

    const uint32_t own = index >> TILE_BITS;
    uint32_t preceding = 0;
    WG_NO_UNROLL
    for (uint32_t other = part * RUNS; (other + 1) << TILE_BITS < segment.length;
         other += (block_threads() >> params.block_bits) * RUNS)
        preceding += tiles.template count_preceding_in<RUNS>(
            code, index, [&](uint32_t i) { return (other + i + (other + i >= own)) << TILE_BITS; });
    uint32_t *ranks = shared_after_segment<uint32_t>();
    ranks[thread_index()] = preceding;
    block_sync();
    if (!stores)
        return;
    uint32_t place = segment.begin + index - (own << TILE_BITS);
    WG_NO_UNROLL
    for (uint32_t i = thread_index(); i < block_threads(); i += 1U << params.block_bits)
        place += ranks[i];
    sort.result.keys[place] = key;
    store_value(sort.result.values, sort.value_bytes, place, value);
}

template <class Bits>
void launch_both(const wg_segmented_sort_args &a, segmented_call &call)
{
    constexpr uint32_t MIN_BLOCK_KEYS = 64;
    const auto count = static_cast<uint32_t>(a.sort.count);
    const auto segments = static_cast<uint32_t>(a.segments.count);
    const uint32_t slots = first_slot_of(segments, count);
    const uint32_t share = max_of(count / call.limits.multiprocessors, MIN_BLOCK_KEYS);
    const ranked_segments<Bits> params = {params_of<Bits>(a.sort),
                                          offsets_of(a.segments, count),
                                          segments,
                                          call.scratch.take<code_t<Bits>>(slots),
                                          call.scratch.take<uint32_t>(slots),
                                          log2_down(min_of(share, TILE_KEYS))};
    call.note_path("segmented sort/rank merge");
    call.launch(
        rank_tiles_of_segments<Bits>,
        {slots / TILE_KEYS, TILE_KEYS, SEGMENT_BYTES + TILE_KEYS * uint32_t{sizeof(code_t<Bits>)}},
        params);

    /* A key gets more threads while they would be idle otherwise. */
    const uint32_t parts = min_of(count / segments / TILE_KEYS / THREAD_TILES<Bits> + 1,
                                  max_of(MAX_BLOCK_THREADS / share, 1));
    const uint32_t threads = parts << params.block_bits;
    call.launch(merge_segments_by_ranks<Bits>,
                {slots >> params.block_bits, threads,
                 SEGMENT_BYTES + threads * uint32_t{sizeof(uint32_t)}, true},
                params);
}

} // namespace

bool rank_merge_segments(const wg_segmented_sort_args &a, segmented_call &call)
{
    if (a.sort.count > uint64_t{call.policy.max_ranked_keys} * call.limits.multiprocessors ||
        a.segments.count > call.policy.max_ranked_segments)
        return false;
    /* A key's work grows with its segment. Beyond this, merge passes are quicker. */
    constexpr uint64_t MAX_SHARE_TIMES_MEAN = 1 << 25;
    if (a.sort.count / call.limits.multiprocessors * (a.sort.count / a.segments.count) >
        MAX_SHARE_TIMES_MEAN)
        return false;
    switch (wg_type_size(a.sort.type)) {
    case 1:
        launch_both<uint8_t>(a, call);
        break;
    case 2:
        launch_both<uint16_t>(a, call);
        break;
    case 4:
        launch_both<uint32_t>(a, call);
        break;
    case 8:
        launch_both<uint64_t>(a, call);
        break;
    default:
        launch_both<uint128_t>(a, call);
    }
    return true;
}

} // namespace wg
