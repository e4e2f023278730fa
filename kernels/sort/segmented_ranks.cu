/* The segmented sort of a small input with few and long segments, where a block for each segment
 * would leave most of the device idle. It is the merge by ranks of rank_merge.cuh, in two launches.
 *
 * The array is cut into tiles of one key for each thread, wherever the segments end. A block first
 * sorts its tile's part of each segment. Each key then bisects its segment's parts in the other
 * tiles, and the sum of its ranks is its place. No step depends on how the keys are spread. */
#include "sort/params.cuh"
#include "sort/segmented/planning.cuh"

namespace wg
{
namespace
{

struct index_range {
    uint32_t begin;
    uint32_t end;

    /* The part that lies in the run of 2^bits indices that holds `index`. */
    WG_DEVICE index_range within_run(uint32_t index, uint32_t bits) const
    {
        const uint32_t first = index >> bits << bits;
        return {max_of(begin, first), min_of(end, first + (1U << bits))};
    }
};

template <class Bits>
struct ranked_segments {
    sort_params<Bits> sort;
    segment_offsets offsets;
    uint32_t segments; /* at most a tile's keys */
    uint32_t tile_bits;
    code_t<Bits> *codes; /* of the sorted tiles */
    uint32_t *positions; /* of those codes in the input */

    /* The segment that holds `index`; an empty one past the last key. Has a barrier. */
    WG_DEVICE index_range segment_at(uint32_t index, uint32_t *shared_offsets) const
    {
        WG_NO_UNROLL
        for (uint32_t i = thread_index(); i <= segments; i += block_threads())
            shared_offsets[i] = static_cast<uint32_t>(offsets[i]);
        block_sync();
        uint32_t segment = 0;
        WG_NO_UNROLL
        for (uint32_t left = segments; left > 1; left -= left / 2)
            segment += shared_offsets[segment + left / 2] <= index ? left / 2 : 0;
        return index < sort.count
                   ? index_range{shared_offsets[segment], shared_offsets[segment + 1]}
                   : index_range{index, index};
    }
};

/* The place of the code at `index` once `group` is sorted, if its part in each run of 2^run_bits
 * indices is sorted already. RUNS other runs are bisected at once. Of equal codes, the earlier
 * precedes. */
template <uint32_t RUNS, class Code>
WG_DEVICE uint32_t merged_place(const Code *codes, Code code, uint32_t index, index_range group,
                                uint32_t run_bits)
{
    const index_range own = group.within_run(index, run_bits);
    uint32_t place = group.begin + (index - own.begin);
    /* In a later run, nothing precedes a code of 0. */
    group.end = code == 0 ? own.end : group.end;
    const uint32_t own_run = index >> run_bits;
    WG_NO_UNROLL
    for (uint32_t first = group.begin >> run_bits;
         (first + (first >= own_run)) << run_bits < group.end; first += RUNS) {
        index_range left[RUNS];
        Code limits[RUNS];
        WG_UNROLL
        for (uint32_t i = 0; i < RUNS; ++i) {
            const uint32_t is_later = first + i >= own_run;
            left[i] = group.within_run((first + i + is_later) << run_bits, run_bits);
            limits[i] = code - is_later;
            place -= left[i].begin;
        }
        WG_NO_UNROLL
        for (uint32_t step = 1U << run_bits; step > 0; step /= 2) {
            Code probes[RUNS];
            WG_UNROLL
            for (uint32_t i = 0; i < RUNS; ++i)
                probes[i] = codes[min_of(left[i].begin + step, left[i].end) - 1];
            WG_UNROLL
            for (uint32_t i = 0; i < RUNS; ++i)
                if (left[i].begin + step <= left[i].end && probes[i] <= limits[i])
                    left[i].begin += step;
        }
        WG_UNROLL
        for (uint32_t i = 0; i < RUNS; ++i)
            place += left[i].begin;
    }
    return place;
}

/* Shared memory holds the tile's codes, and then the offsets. */
template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
rank_segments_in_tiles(ranked_segments<Bits> params)
{
    using Code = code_t<Bits>;
    constexpr uint32_t WAY_BITS = 2;
    allow_next_kernel();
    const sort_params<Bits> &sort = params.sort;
    const uint32_t first = block_index() * block_threads();
    const uint32_t position = first + thread_index();
    Bits key = 0;
    if (position < sort.count) {
        key = sort.input.keys[position];
        if (sort.input.values)
            prefetch(static_cast<const char *>(sort.input.values) +
                     size_t{position} * sort.value_bytes);
    }
    Code *codes = block_shared<Code>();
    index_range part =
        params.segment_at(position, reinterpret_cast<uint32_t *>(codes + block_threads()))
            .within_run(position, params.tile_bits);
    part = {part.begin - first, part.end - first};
    const Code code = sort.code_of(key);
    uint32_t place = thread_index();
    WG_NO_UNROLL
    for (uint32_t run_bits = 0; run_bits < params.tile_bits; run_bits += WAY_BITS) {
        codes[place] = code;
        block_sync();
        place = merged_place<(1U << WAY_BITS) - 1>(
            codes, code, place, part.within_run(place, run_bits + WAY_BITS), run_bits);
        block_sync();
    }
    if (position < sort.count) {
        params.codes[first + place] = code;
        params.positions[first + place] = position;
    }
}

template <class Bits>
WG_KERNEL(PLAIN_THREADS)
merge_segments_by_ranks(ranked_segments<Bits> params)
{
    constexpr uint32_t RUNS = sizeof(Bits) < 16 ? 6 : 3;
    const sort_params<Bits> &sort = params.sort;
    const uint32_t index = block_index() * PLAIN_THREADS + thread_index();
    const index_range segment = params.segment_at(index, block_shared<uint32_t>());
    wait_for_previous_kernel();
    if (index >= sort.count)
        return;
    const code_t<Bits> code = params.codes[index];
    const uint32_t position = params.positions[index];
    const Bits key = sort.input.keys[position];
    /* An argsort counts its positions from the start of the segment. */
    const uint128_t value = load_value(sort.input.values, sort.value_bytes,
                                       position - (sort.input.values ? 0 : segment.begin));
    const uint32_t place = merged_place<RUNS>(params.codes, code, index, segment, params.tile_bits);
    sort.result.keys[place] = key;
    store_value(sort.result.values, sort.value_bytes, place, value);
}

template <class Bits>
void launch_both(const wg_segmented_sort_args &a, segmented_call &call)
{
    using Code = code_t<Bits>;
    const uint64_t count = a.sort.count;
    const uint32_t tile = call.policy.ranked_tile_keys;
    const ranked_segments<Bits> params = {params_of<Bits>(a.sort),
                                          offsets_of(a.segments, count),
                                          static_cast<uint32_t>(a.segments.count),
                                          log2_down(tile),
                                          call.scratch.take<Code>(count),
                                          call.scratch.take<uint32_t>(count)};
    const uint32_t offset_bytes = (params.segments + 1) * uint32_t{sizeof(uint32_t)};
    call.note_path("segmented sort/rank merge");
    call.launch(rank_segments_in_tiles<Bits>,
                {static_cast<uint32_t>(divide_up(count, tile)), tile,
                 tile * uint32_t{sizeof(Code)} + offset_bytes},
                params);
    call.launch(
        merge_segments_by_ranks<Bits>,
        {static_cast<uint32_t>(divide_up(count, PLAIN_THREADS)), PLAIN_THREADS, offset_bytes, true},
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
