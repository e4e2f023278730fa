/* The filter: one kernel samples the keys, and the next reads the input once and keeps the keys
 * that reach a threshold. The radix select finds out whether that left a usable set of
 * candidates. */
#ifndef WG_TOPK_FILTER_CUH
#define WG_TOPK_FILTER_CUH

#include "common/hash.cuh"
#include "topk/params.cuh"
#include "topk/reaching.cuh"

namespace wg
{

/* A code with its index in the input. The lower index wins a tie, so no two keys are equal, and
 * even constant keys let only a few pass the threshold. */
template <class Bits>
struct indexed_code {
    code_t<Bits> code;
    uint64_t index;

    WG_DEVICE bool beats(const indexed_code &other) const
    {
        return code == other.code ? index < other.index : code > other.code;
    }
};

constexpr uint32_t SAMPLE_GROUPS = 128;

/* The sample is not sorted. It is divided into groups, and only each group's best is kept. The
 * r-th best of those is close to the r-th best sample and never better, so it errs on the safe
 * side. */
template <class Bits>
struct filter_plan {
    indexed_code<Bits> *group_bests;
    uint64_t stride;
    uint32_t group_samples;
    uint32_t threshold_rank; /* how many groups' bests beat the threshold */
    uint32_t queue_capacity; /* of each wave */
    uint32_t block_room;     /* the most candidates that a block stores before its last ones */
};

template <class Bits>
WG_DEVICE indexed_code<Bits> best_in_wave(indexed_code<Bits> own)
{
    const code_t<Bits> code = wave_reduce(own.code, larger{});
    return {code, ~wave_reduce(own.code == code ? ~own.index : 0, larger{})};
}

template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
sample_groups(topk_params<Bits> params, filter_plan<Bits> plan)
{
    allow_next_kernel();
    constexpr indexed_code<Bits> WORST = {0, ~uint64_t{0}};
    indexed_code<Bits> best = WORST;
    WG_NO_UNROLL
    for (uint32_t i = thread_index(); i < plan.group_samples; i += block_threads()) {
        /* A stratified sample: one key from each stride, at a hashed offset, so that periodic
         * input cannot bias it. */
        const uint64_t stratum = uint64_t{i} * SAMPLE_GROUPS + block_index();
        const uint64_t index =
            stratum * plan.stride + multiply_high(split_mix(0, stratum), plan.stride);
        const indexed_code<Bits> sample = {params.encoding.encode(params.keys.items[index]), index};
        if (sample.beats(best))
            best = sample;
    }
    params.counters->clear_in_grid();

    indexed_code<Bits> *wave_bests = block_shared<indexed_code<Bits>>();
    best = best_in_wave(best);
    if (lane_index() == 0)
        wave_bests[wave_index()] = best;
    block_sync();
    if (wave_index() == 0) {
        best =
            best_in_wave(lane_index() < block_threads() / wave_width() ? wave_bests[lane_index()]
                                                                       : indexed_code<Bits>{WORST});
        if (lane_index() == 0)
            plan.group_bests[block_index()] = best;
    }
}

/* Shared memory starts with this, and the waves' queues follow. */
template <class Bits>
struct filter_header {
    indexed_code<Bits> group_bests[SAMPLE_GROUPS];
    indexed_code<Bits> threshold;
    uint64_t first_slot;
    uint32_t stored; /* until it passes the block's room */
    uint32_t queued; /* at the end */
};

template <class Bits>
WG_DEVICE indexed_code<Bits> find_threshold(const filter_plan<Bits> &plan,
                                            filter_header<Bits> &header)
{
    WG_NO_UNROLL
    for (uint32_t group = thread_index(); group < SAMPLE_GROUPS; group += block_threads())
        header.group_bests[group] = plan.group_bests[group];
    block_sync();
    /* Four lanes together count how many groups' bests beat one of them. */
    WG_NO_UNROLL
    for (uint32_t i = thread_index(); i < 4 * SAMPLE_GROUPS; i += block_threads()) {
        const indexed_code<Bits> own = header.group_bests[i / 4];
        uint32_t better_count = 0;
        for (uint32_t other = i % 4; other < SAMPLE_GROUPS; other += 4)
            better_count += header.group_bests[other].beats(own);
        better_count += wave_shuffle(better_count, lane_index() ^ 1);
        better_count += wave_shuffle(better_count, lane_index() ^ 2);
        if (better_count == plan.threshold_rank && i % 4 == 0)
            header.threshold = own;
    }
    block_sync();
    return header.threshold;
}

/* The indices of a wave's candidates wait in shared memory, so that one global atomic reserves
 * space for many. All lanes of the wave make each call. */
template <class Bits>
struct wave_queue {
    uint64_t *indices;
    uint32_t size;

    WG_DEVICE void flush(const topk_params<Bits> &params, uint64_t first_slot)
    {
        constexpr uint32_t LOADS = 4;
        wave_sync();
        WG_NO_UNROLL
        for (uint32_t first = lane_index(); first < size; first += LOADS * wave_width()) {
            Bits keys[LOADS];
            WG_UNROLL
            for (uint32_t j = 0; j < LOADS; ++j)
                keys[j] = params.keys.items[indices[min_of(first + j * wave_width(), size - 1)]];
            WG_UNROLL
            for (uint32_t j = 0; j < LOADS; ++j)
                if (const uint32_t i = first + j * wave_width(); i < size)
                    params.store(params.candidates, first_slot + i, keys[j], indices[i]);
        }
        wave_sync();
        size = 0;
    }
};

/* Returns the first of `count` slots, which lie beyond the room if the filter should give up. That
 * includes a block with far more than its share, for which all others would have to wait. */
template <class Bits>
WG_DEVICE uint64_t reserve_candidates(const topk_params<Bits> &params,
                                      const filter_plan<Bits> &plan, uint32_t count)
{
    if (atomic_add(&block_shared<filter_header<Bits>>()->stored, count) + count <= plan.block_room)
        return atomic_add(&params.counters->candidates, count);
    note_path("top-k/filter, crowded block");
    atomic_add(&params.counters->candidates, uint64_t{params.candidate_room} + 1);
    return params.candidate_room;
}

/* Bit j of `passed` stands for key j % WIDTH of the pack `first` + j / WIDTH * `stride`. The wave
 * queues those keys if it can, and else moves them and its queue to scratch. Returns false if
 * the filter gives up. */
template <class Bits>
WG_DEVICE bool keep(const topk_params<Bits> &params, const filter_plan<Bits> &plan,
                    const whole_packs<Bits> &input, wave_queue<Bits> &queue, uint64_t first,
                    uint32_t stride, uint64_t passed)
{
    constexpr uint32_t WIDTH = PACK_ITEMS<Bits>;
    const uint32_t end = queue.size + wave_inclusive_sum(count_ones(passed));
    const uint32_t total = last_lane_value(end);
    uint32_t place = end - count_ones(passed);
    if (total <= plan.queue_capacity) {
        WG_NO_UNROLL
        while (passed) {
            const uint32_t j = take_highest_bit(passed);
            queue.indices[place++] = input.first_key_of(first + j / WIDTH * stride) + j % WIDTH;
        }
        queue.size = total;
        return true;
    }

    note_path("top-k/filter, full shared memory");
    const uint64_t first_slot =
        wave_shuffle(lane_index() == 0 ? reserve_candidates(params, plan, total) : 0, 0);
    if (first_slot + total > params.candidate_room) {
        note_path("top-k/filter, stopped early");
        return false;
    }
    queue.flush(params, first_slot);
    WG_NO_UNROLL
    for (; passed; passed >>= WIDTH, first += stride) {
        const word_pack<Bits> keys = input.packs[first];
        WG_UNROLL
        for (uint32_t j = 0; j < WIDTH; ++j)
            if (passed >> j & 1)
                params.store(params.candidates, first_slot + place++, keys.item(j),
                             input.first_key_of(first) + j);
    }
    return true;
}

template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
filter_keys(topk_params<Bits> params, filter_plan<Bits> plan)
{
    constexpr uint32_t BATCH = 4;
    filter_header<Bits> &header = *block_shared<filter_header<Bits>>();
    wave_queue<Bits> queue = {
        reinterpret_cast<uint64_t *>(&header + 1) + wave_index() * plan.queue_capacity, 0};
    const whole_packs<Bits> input{params.keys};
    const uint32_t stride = grid_blocks() * block_threads();
    word_pack<Bits> batch[BATCH];
    const auto load_batch = [&](uint64_t first) {
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            batch[j] = input.packs[min_of(first + j * stride, input.count - 1)];
    };

    /* The first keys are loaded while the threshold is being found. */
    uint64_t first = first_own_pack(grid_blocks());
    load_batch(first);
    if (thread_index() == 0)
        header.stored = header.queued = 0;
    wait_for_previous_kernel();
    const indexed_code<Bits> threshold = find_threshold(plan, header);
    if (grid_thread_index() == 0)
        params.counters->threshold = threshold.code;
    if (const uint64_t index = input.own_loose_key(); index < params.keys.count) {
        const Bits key = params.keys.items[index];
        if (!threshold.beats({params.encoding.encode(key), index}))
            if (const uint64_t slot = atomic_add(&params.counters->candidates, 1);
                slot < params.candidate_room)
                params.store(params.candidates, slot, key, index);
    }

    /* Keys that equal the threshold pass up to its own pack. After that a key must beat it, and
     * none can beat the highest code. */
    const uint64_t tie_packs =
        min_of((threshold.index + PACK_ITEMS<Bits> - input.head) / PACK_ITEMS<Bits>, input.count);
    const bool is_unbeatable = threshold.code == topk_encoding<Bits>::ALL_BITS;
    if (is_unbeatable)
        note_path("top-k/filter, highest code");
    const uint64_t end = is_unbeatable ? tie_packs : input.count;
    while (first - lane_index() < end) {
        uint64_t passed = 0;
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            if (const uint64_t own = first + j * stride; own < end)
                passed |= uint64_t{keys_reaching(threshold.code + (own >= tie_packs), batch[j],
                                                 params.encoding)}
                          << PACK_ITEMS<Bits> * j;
        const uint64_t next = first + BATCH * stride;
        if (next < end)
            load_batch(next);
        if (wave_ballot(passed != 0) && !keep(params, plan, input, queue, first, stride, passed))
            break;
        first = next;
    }

    /* All waves end at about the same time, so they share their last global atomic. */
    const uint32_t place =
        wave_shuffle(lane_index() == 0 ? atomic_add(&header.queued, queue.size) : 0, 0);
    block_sync();
    if (thread_index() == 0)
        header.first_slot =
            header.queued > 0 ? atomic_add(&params.counters->candidates, header.queued) : 0;
    block_sync();
    if (header.first_slot + header.queued <= params.candidate_room)
        queue.flush(params, header.first_slot + place);
}

/* The plan's stride is 0 if the filter should not run: the input is small, or too many keys
 * would pass. */
template <class Bits>
filter_plan<Bits> plan_filter(const topk_params<Bits> &params, const wg_topk_policy &policy)
{
    /* The sample is kept small enough to hold about this many of the top k. With more, too many
     * of them would share a group. */
    constexpr uint64_t MAX_EXPECTED = 24;
    const uint64_t count = params.keys.count;
    const uint64_t wanted =
        max_of(count / policy.keys_per_sample / SAMPLE_GROUPS, policy.min_group_samples);
    const uint64_t samples =
        min_of(wanted, min_of(count, count / params.k * MAX_EXPECTED) / SAMPLE_GROUPS);
    if (count < policy.filter_min_count || samples == 0)
        return {};

    filter_plan<Bits> plan = {};
    plan.stride = count / (samples * SAMPLE_GROUPS);
    plan.group_samples = static_cast<uint32_t>(samples);
    const double expected = static_cast<double>(params.k) / static_cast<double>(plan.stride);
    const double place = expected + policy.safety * (sqrt(expected) + 0.75);
    plan.threshold_rank = static_cast<uint32_t>(min_of(place, SAMPLE_GROUPS - 1));
    /* An upper estimate. It allows for good samples that share a group, and for a sample that
     * errs low by as much as the safety margin. */
    const uint64_t most_passing = 2 * (plan.threshold_rank + 8) * plan.stride;
    return most_passing <= params.candidate_room ? plan : filter_plan<Bits>{};
}

template <class Bits>
void run_filter(const topk_params<Bits> &params, filter_plan<Bits> plan, topk_call &call)
{
    const wg_topk_policy &policy = call.policy;
    plan.group_bests = call.scratch.take<indexed_code<Bits>>(SAMPLE_GROUPS);

    const uint64_t samplers =
        min_of(round_up(plan.group_samples, call.limits.wave_width), MAX_BLOCK_THREADS);
    call.launch(sample_groups<Bits>,
                {SAMPLE_GROUPS, static_cast<uint32_t>(samplers),
                 MAX_BLOCK_WAVES * sizeof(indexed_code<Bits>)},
                params, plan);
    /* An odd number, so that a period of a power of two does not crowd some of them. */
    const uint32_t blocks =
        (policy.filter_blocks_per_multiprocessor * call.limits.multiprocessors - 1) | 1;
    plan.queue_capacity = policy.staged_candidates * call.limits.wave_width / policy.filter_threads;
    /* Twice its share, and one piece of the input, which all goes to the same block. */
    plan.block_room =
        2 * (params.candidate_room / blocks) + call.limits.wave_width * PACK_ITEMS<Bits>;
    const uint32_t shared_bytes = sizeof(filter_header<Bits>) + 8 * policy.staged_candidates;
    call.note_path("top-k/filter");
    call.launch(filter_keys<Bits>, {blocks, policy.filter_threads, shared_bytes, true}, params,
                plan);
}

} // namespace wg

#endif
