/* A radix select in one launch. Passes narrow the range of codes that holds the k-th best key
 * (narrow.cuh), and a last read writes the result (collect.cuh).
 *
 * If the input does not fit shared memory, that read comes as soon as scratch can hold the keys in
 * range. It compacts them there as candidates, and the select goes on with those alone.
 *
 * Blocks meet at a grid barrier in each pass. One block does it all if the keys are few. */
#ifndef WG_TOPK_RADIX_SELECT_CUH
#define WG_TOPK_RADIX_SELECT_CUH

#include "grid_sync.h"
#include "topk/collect.cuh"

namespace wg
{

struct select_plan {
    launch_shape shape;
    uint32_t chunk_packs;
    uint32_t min_block_keys;
    uint32_t one_block_max_keys;
    bool follows_filter;
    bool may_compact;

    /* How many of the launch's blocks share `keys` keys. */
    WG_DEVICE uint32_t blocks_for(uint64_t keys) const
    {
        if (keys <= one_block_max_keys)
            return 1;
        return keys >= uint64_t{min_block_keys} * grid_blocks()
                   ? grid_blocks()
                   : static_cast<uint32_t>(divide_up(keys, min_block_keys));
    }
};

/* The filter's candidates are used only if there are at least k, and all were stored. */
template <class Bits>
WG_DEVICE bool start_from_candidates(select_range<Bits> &range, const topk_params<Bits> &params)
{
    const uint64_t candidates = params.counters->candidates;
    const auto threshold = static_cast<code_t<Bits>>(params.counters->threshold);
    if (candidates < params.k || candidates > params.candidate_room) {
        note_path(candidates < params.k ? "top-k/too few candidates" : "top-k/too many candidates");
        return false;
    }
    note_path("top-k/candidates");
    /* All codes that reach the threshold start with its leading ones. */
    const uint32_t bits = bit_length(static_cast<Bits>(~threshold));
    range = {0, bits, candidates, params.k};
    range.low = threshold & ~range.span();
    return true;
}

template <class Bits>
WG_KERNEL(SELECT_LAUNCH_BOUND<Bits>)
radix_select(topk_params<Bits> params, select_plan plan)
{
    radix_header<Bits> &header = *block_shared<radix_header<Bits>>();
    const select_range<Bits> everything = {0, 8 * sizeof(Bits), params.keys.count, params.k};
    select_range<Bits> range = everything;
    if (thread_index() == 0)
        header.params = params;
    header.clear_seen();
    WG_NO_UNROLL
    for (uint32_t digit = thread_index(); digit < DIGITS; digit += block_threads())
        header.select.histogram[digit] = 0;
    bool reads_candidates = plan.follows_filter && start_from_candidates(range, params);

    hide(plan.chunk_packs, params.encoding.flip, params.encoding.offset);
    const Bits *source = reads_candidates ? params.candidates.keys : params.keys.items;
    uint32_t room = plan.may_compact && !reads_candidates ? params.candidate_room : 0;
    bool are_counters_clear = plan.follows_filter;
    WG_NO_UNROLL
    for (uint32_t pass = 0;;) {
        const uint32_t blocks = plan.blocks_for(range.keys);
        const bool is_alone = blocks == 1;
        if (is_alone && block_index() > 0)
            return;
        note_path(is_alone ? "top-k/select in one block" : "top-k/select in the grid");
        thread_share<Bits> share{{source, range.keys},
                                 blocks,
                                 reinterpret_cast<word_pack<Bits> *>(&header + 1),
                                 plan.chunk_packs};
        if (thread_index() == 0)
            header.held[WINNERS] = 0;
        topk_counters<Bits> *counters = is_alone ? nullptr : params.counters;
        block_sync();

        const uint64_t owed = range.needed;
        do {
            if (is_alone || are_counters_clear) {
                count_digits(range, params.encoding, share, header);
                block_sync();
            } else {
                counters->clear_in_grid();
                grid_sync([&] { count_digits(everything, params.encoding, share, header); });
                are_counters_clear = true;
            }
            if (counters) {
                add_to_grid(pass, counters, header);
                grid_sync();
            }
            narrow(range, pass++, counters, header);
        } while (!range.is_settled() && range.keys > room);
        if (thread_index() == 0)
            reserve_outputs(range, owed, counters, header);
        block_sync();
        collect(reads_candidates, params.encoding, share, header);
        if (range.is_settled())
            return;

        note_path("top-k/select, compacted");
        if (is_alone)
            block_sync();
        else
            grid_sync();
        source = header.params.candidates.keys;
        room = 0;
        reads_candidates = true;
    }
}

template <class Bits>
select_plan plan_select(uint64_t count, bool follows_filter, topk_call &call)
{
    const wg_topk_policy &policy = call.policy;
    const uint64_t blocks =
        count <= policy.one_block_max_keys
            ? 1
            : min_of(divide_up(count, policy.min_block_keys), call.limits.multiprocessors);
    const uint64_t block_keys = divide_up(count, blocks);
    /* A block counts its keys in 32 bits. Its share may exceed the average by a pack a thread. */
    if (block_keys > UINT32_MAX - 2 * MAX_BLOCK_THREADS * PACK_BYTES)
        call.error = WG_UNSUPPORTED("top-k needs a multiprocessor for every 2^32 keys");

    const uint32_t threads = min_of(policy.select_threads, MAX_SELECT_THREADS<Bits>);
    /* A row is one pack for each thread. */
    const uint32_t row_bytes = threads * PACK_BYTES;
    const uint32_t header_bytes = sizeof(radix_header<Bits>);
    const uint32_t chunk_packs =
        min_of(max_of(min_of(policy.max_chunk_bytes, call.limits.shared_bytes - header_bytes) /
                          (2 * row_bytes),
                      1),
               MAX_CHUNK_KEYS / PACK_ITEMS<Bits>);
    const uint64_t most_keys =
        max_of(max_of(block_keys, policy.min_block_keys), policy.one_block_max_keys);
    const uint64_t rows = min_of(divide_up(most_keys * sizeof(Bits), row_bytes), 2 * chunk_packs);
    return {{static_cast<uint32_t>(blocks), threads,
             header_bytes + static_cast<uint32_t>(rows) * row_bytes, false,
             blocks > 1 && can_cooperate(radix_select<Bits>, threads)},
            chunk_packs,
            policy.min_block_keys,
            policy.one_block_max_keys,
            follows_filter,
            block_keys * sizeof(Bits) > rows * row_bytes};
}

} // namespace wg

#endif
