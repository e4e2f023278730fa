/* A multiway merge sort by ranks (sorted_runs.cuh), for inputs so small that latency is what
 * counts.
 *
 * The first kernel makes the rounds within a tile, in shared memory. Each later round is a kernel.
 * Codes travel with their positions in the input, from where the last round fetches the keys and
 * values. */
#ifndef WG_SORT_RANK_MERGE_CUH
#define WG_SORT_RANK_MERGE_CUH

#include <utility>

#include "sort/sorted_runs.cuh"

namespace wg
{

/* In a later round, a thread bisects 2^THREAD_RUN_BITS runs at once. Codes of 64 bits need so many
 * registers that only half as many threads run, so each takes twice the runs. Wider ones would
 * spill. */
template <class Bits>
constexpr uint32_t THREAD_RUN_BITS = sizeof(Bits) == 8 ? 3 : 2;

/* A block sorts a tile of one key for each thread. */
template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
rank_tiles(sort_params<Bits> params, sorted_runs<code_t<Bits>> to)
{
    using Code = code_t<Bits>;
    allow_next_kernel();
    const uint32_t first = block_index() * block_threads();
    const uint32_t position = first + thread_index();
    Code code = ~Code{0};
    if (position < to.count) {
        code = params.code_of(params.input.keys[position]);
        if (params.input.values)
            prefetch(static_cast<const char *>(params.input.values) +
                     size_t{position} * params.value_bytes);
    }
    const uint32_t place =
        place_in_tile(code, block_shared<Code>(), min_of(to.count - first, block_threads()));
    to.codes[first + place] = code;
    to.positions[first + place] = position;
}

template <class Bits>
struct merge_round {
    sort_params<Bits> params;
    sorted_runs<code_t<Bits>> from;
    sorted_runs<code_t<Bits>> to; /* the last round writes the result instead */
    uint32_t block_bits;          /* a block places 2^block_bits codes */
};

/* Several threads share the runs of a key's group, and add up their ranks in shared memory. */
template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
merge_by_ranks(merge_round<Bits> round)
{
    allow_next_kernel();
    const sorted_runs<code_t<Bits>> &from = round.from;
    const uint32_t part = thread_index() >> round.block_bits;
    const uint32_t index =
        (block_index() << round.block_bits) + thread_index() - (part << round.block_bits);
    const bool is_last = from.count <= 1U << round.to.run_bits;
    const bool stores = part == 0 && index < from.count;
    wait_for_previous_kernel();
    if (!is_last && part == 0 && index >= from.count)
        round.to.codes[index] = ~code_t<Bits>{0};
    if (block_index() << round.block_bits >= from.count)
        return;
    const code_t<Bits> code = from.codes[index];
    const uint32_t position = from.positions[index];
    Bits key = 0;
    uint128_t value = 0;
    if (stores && is_last) {
        key = round.params.input.keys[position];
        value = load_value(round.params.input.values, round.params.value_bytes, position);
    }

    uint32_t *ranks = block_shared<uint32_t>();
    ranks[thread_index()] = from.template count_preceding<1U << THREAD_RUN_BITS<Bits>>(
        code, index, part << THREAD_RUN_BITS<Bits>);
    block_sync();
    if (!stores)
        return;
    uint32_t place = from.merged_place(index, round.to.run_bits, 0);
    WG_NO_UNROLL
    for (uint32_t i = thread_index(); i < block_threads(); i += 1U << round.block_bits)
        place += ranks[i];
    if (!is_last) {
        round.to.codes[place] = code;
        round.to.positions[place] = position;
        return;
    }
    round.params.result.keys[place] = key;
    store_value(round.params.result.values, round.params.value_bytes, place, value);
}

/* Does nothing and returns false if there are more than `share` keys for each multiprocessor. */
template <class Bits>
bool rank_merge_sort(const sort_params<Bits> &params, uint32_t share, sort_call &call)
{
    using Code = code_t<Bits>;
    const wg_sort_policy &policy = call.policy;
    if (params.count > uint64_t{share} * call.limits.multiprocessors)
        return false;
    const uint32_t count = static_cast<uint32_t>(params.count);
    const auto take_runs = [&](uint32_t run_bits) {
        const uint32_t padded = max_of(1U << log2_up(count), policy.merge_tile_keys);
        return sorted_runs<Code>{call.scratch.take<Code>(padded),
                                 call.scratch.take<uint32_t>(padded), count, run_bits};
    };
    const uint32_t tile_keys = policy.merge_tile_keys;
    const uint32_t block_keys =
        min_of(max_of(count / call.limits.multiprocessors, 64), min_of(tile_keys, PLAIN_THREADS));
    merge_round<Bits> round = {params, take_runs(log2_down(tile_keys)), take_runs(0),
                               log2_down(block_keys)};
    call.note_path("sort/rank merge");
    call.launch(rank_tiles<Bits>,
                {static_cast<uint32_t>(divide_up(count, tile_keys)), tile_keys,
                 tile_keys * uint32_t{sizeof(Code)}},
                params, round.from);

    const uint32_t most_bits =
        min_of(log2_down(policy.max_merge_ways),
               log2_down(MAX_BLOCK_THREADS) - round.block_bits + THREAD_RUN_BITS<Bits>);
    do {
        /* The rounds share the ways evenly. */
        const uint32_t left = max_of(log2_up(count), round.from.run_bits + 1) - round.from.run_bits;
        const uint32_t way_bits =
            max_of(static_cast<uint32_t>(left / divide_up(left, most_bits)), THREAD_RUN_BITS<Bits>);
        round.to.run_bits = round.from.run_bits + way_bits;
        const uint32_t group_keys = 1U << round.to.run_bits;
        const uint64_t padded = count > group_keys ? round_up(count, group_keys) : count;
        const uint32_t threads = 1U << (way_bits - THREAD_RUN_BITS<Bits> + round.block_bits);
        call.launch(merge_by_ranks<Bits>,
                    {static_cast<uint32_t>(divide_up(padded, 1U << round.block_bits)), threads,
                     threads * uint32_t{sizeof(uint32_t)}, true},
                    round);
        std::swap(round.from, round.to);
    } while (count > 1U << round.from.run_bits);
    return true;
}

} // namespace wg

#endif
