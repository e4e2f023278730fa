/* The radix select without a cooperative launch. Where radix_select.cuh has a grid barrier, the
 * kernel here saves its progress and ends, and the next launch goes on from there.
 *
 * The host does not know how many passes the keys need, so it launches as many steps as any could.
 * The needless ones return at once. */
#ifndef WG_TOPK_SELECT_STEPS_CUH
#define WG_TOPK_SELECT_STEPS_CUH

#include "common/look_back.cuh"
#include "topk/radix_select.cuh"

namespace wg
{

template <class Bits>
struct select_progress {
    select_range<Bits> range;
    uint64_t source_keys; /* 0 once the result is whole */
    uint64_t owed;        /* to the result, by this source */
    uint32_t pass;
    bool reads_candidates;
    bool is_counted; /* the previous step has counted the pass's digits */
};

/* What a block has in shared memory after it has counted. */
struct alignas(PACK_BYTES) saved_counts {
    uint32_t histogram[DIGITS];
    uint32_t winners;
};

template <class Bits>
struct step_state {
    select_progress<Bits> *progress; /* two: a step reads one, and writes the other */
    saved_counts *counts;            /* for each block */

    WG_DEVICE void hand_on(uint32_t step, const select_progress<Bits> &reached) const
    {
        if (grid_thread_index() == 0)
            progress[(step + 1) % 2] = reached;
    }
};

/* Without `from`, this clears. */
WG_DEVICE void copy_histogram(uint32_t *to, const uint32_t *from)
{
    using group = moved_pack<digit_group<uint32_t>>;
    WG_NO_UNROLL
    for (uint32_t i = thread_index(); i < DIGITS / GROUP_DIGITS; i += block_threads())
        reinterpret_cast<group *>(to)[i] =
            from ? reinterpret_cast<const group *>(from)[i] : group{};
}

template <class Bits>
WG_DEVICE select_progress<Bits> first_progress(const topk_params<Bits> &params, bool follows_filter)
{
    select_range<Bits> range = {0, 8 * sizeof(Bits), params.keys.count, params.k};
    const bool reads_candidates = follows_filter && start_from_candidates(range, params);
    return {range, range.keys, params.k, 0, reads_candidates, false};
}

template <class Bits>
WG_KERNEL(SELECT_LAUNCH_BOUND<Bits>)
radix_select_step(topk_params<Bits> params, select_plan plan, step_state<Bits> state, uint32_t step)
{
    radix_header<Bits> &header = *block_shared<radix_header<Bits>>();
    if (thread_index() == 0)
        header.params = params;
    header.clear_seen();
    /* After a kernel that only clears the counters, counting can start at once. */
    if (step > 0 || plan.follows_filter)
        wait_for_previous_kernel();
    allow_next_kernel();
    select_progress<Bits> now =
        step == 0 ? first_progress(params, plan.follows_filter) : state.progress[step % 2];
    if (now.source_keys == 0)
        return state.hand_on(step, {});
    const uint32_t blocks = plan.blocks_for(now.source_keys);
    if (block_index() >= blocks)
        return;
    /* Only the first thread needs these later, and registers are few. */
    if (thread_index() == 0)
        header.source = {now.source_keys, now.owed};

    hide(plan.chunk_packs, params.encoding.flip, params.encoding.offset);
    const Bits *source =
        choose<const Bits *>(now.reads_candidates, params.candidates.keys, params.keys.items);
    thread_share<Bits> share{{source, now.source_keys},
                             blocks,
                             reinterpret_cast<word_pack<Bits> *>(&header + 1),
                             plan.chunk_packs};
    topk_counters<Bits> *counters = blocks > 1 ? params.counters : nullptr;
    const uint32_t room =
        counters && plan.may_compact && !now.reads_candidates ? params.candidate_room : 0;
    saved_counts &saved = state.counts[block_index()];
    copy_histogram(header.select.histogram, now.is_counted ? saved.histogram : nullptr);
    if (thread_index() == 0)
        header.held[WINNERS] = now.is_counted ? saved.winners : 0;
    block_sync();

    do {
        if (!now.is_counted) {
            count_digits(now.range, params.encoding, share, header);
            block_sync();
        }
        if (!now.is_counted && counters) {
            note_path("top-k/select, step of the grid");
            wait_for_previous_kernel();
            add_to_grid(now.pass, counters, header);
            copy_histogram(saved.histogram, header.select.histogram);
            if (thread_index() == 0)
                saved.winners = header.held[WINNERS];
            return state.hand_on(step, {now.range, header.source.keys, header.source.owed, now.pass,
                                        now.reads_candidates, true});
        }
        narrow(now.range, now.pass++, counters, header);
        now.is_counted = false;
    } while (!now.range.is_settled() && now.range.keys > room);

    if (thread_index() == 0)
        reserve_outputs(now.range, header.source.owed, counters, header);
    block_sync();
    collect(now.reads_candidates, params.encoding, share, header);
    /* A block that has nothing to write has not waited for its first chunk. */
    wait_for_copies();
    if (now.range.is_settled())
        return state.hand_on(step, {});
    note_path("top-k/select, compacted in a step");
    state.hand_on(step, {now.range, now.range.keys, now.range.needed, now.pass, true, false});
}

template <class Bits>
void run_select_steps(const topk_params<Bits> &params, select_plan plan, topk_call &call)
{
    constexpr uint32_t MAX_PASSES = topk_counters<Bits>::MAX_PASSES;
    step_state<Bits> state = {};
    state.progress = call.scratch.take<select_progress<Bits>>(2);
    state.counts = call.scratch.take<saved_counts>(plan.shape.blocks);
    if (!plan.follows_filter) {
        constexpr uint64_t WORDS = sizeof(topk_counters<Bits>) / sizeof(uint64_t);
        call.launch(clear_words, plain_shape(WORDS), reinterpret_cast<uint64_t *>(params.counters),
                    WORDS);
    }
    /* A step for each pass, one that may compact the keys between two, and one for the result. */
    const uint32_t steps = MAX_PASSES + (plan.may_compact && MAX_PASSES > 1) + 1;
    plan.shape.overlaps_previous = true;
    call.note_path("top-k/select in steps");
    for (uint32_t step = 0; step < steps; ++step)
        call.launch(radix_select_step<Bits>, plan.shape, params, plan, state, step);
}

} // namespace wg

#endif
