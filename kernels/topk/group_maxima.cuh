/* The whole device cuts the keys into aligned groups of packs, without regard to the rows, and
 * stores each group's best key: its maximum. The best k keys of a row lie in the k groups with the
 * best maxima, so a block then needs to read only the row's maxima and those groups. */
#ifndef WG_TOPK_GROUP_MAXIMA_CUH
#define WG_TOPK_GROUP_MAXIMA_CUH

#include "topk/batched_params.cuh"
#include "topk/maximum.cuh"

namespace wg
{

/* A lane loads this many packs at a time. */
constexpr uint32_t MAXIMA_BATCH = 4;

template <class Bits>
struct group_plan {
    Bits *maxima;        /* a group that the array's ends cut short has none */
    uint32_t shift;      /* a group has 2^shift packs, counted as packed_array does */
    uint32_t blocks;     /* that find maxima */
    uint64_t wave_packs; /* a wave's share: whole groups, and whole batches */
    uint64_t min_length; /* of a row that is read through its maxima */
    /* Whether a wave first looks if its share touches such a row. The share is then no longer than
     * min_length. */
    bool is_for_outliers;
};

/* The wave searches the offsets for the row that holds `position`. It stops once all rows that are
 * left are together too short. */
template <class Bits>
WG_DEVICE bool is_in_long_row(const batched_params<Bits> &params, uint64_t position,
                              uint64_t min_length)
{
    WG_NO_UNROLL
    for (uint32_t first = 0, rows = params.rows;;) {
        const uint32_t step = (rows + wave_width() - 1) / wave_width();
        const uint64_t begin = params.offsets[first + min_of(lane_index() * step, rows)];
        const uint64_t end = params.offsets[first + min_of((lane_index() + 1) * step, rows)];
        const uint64_t holders =
            wave_ballot(begin <= position && position < end && end - begin >= min_length);
        if (holders == 0 || step == 1)
            return holders != 0;
        const uint32_t skipped = (bit_length(holders) - 1) * step;
        first += skipped;
        rows = min_of(step, rows - skipped);
    }
}

template <class Bits>
WG_DEVICE void find_maxima(const batched_params<Bits> &params, const group_plan<Bits> &plan)
{
    constexpr uint32_t WIDTH = PACK_ITEMS<Bits>;
    const uint32_t lead = params.keys.misalignment();
    const uint64_t first = grid_thread_index() / wave_width() * plan.wave_packs;
    const uint64_t end = min_of(first + plan.wave_packs, (lead + params.keys.count) / WIDTH);
    if (first >= end ||
        (plan.is_for_outliers &&
         !is_in_long_row(params, max_of(first * WIDTH, lead) - lead, plan.min_length) &&
         !is_in_long_row(params, end * WIDTH - lead - 1, plan.min_length)))
        return;

    /* Clamping keeps loads within the array, and spoils only the groups that it cuts short. */
    const auto *packs = reinterpret_cast<const word_pack<Bits> *>(params.keys.items - lead) + first;
    const uint32_t lowest = first == 0 && lead > 0 ? 1 : 0;
    const auto count = static_cast<uint32_t>(end - first);
    const uint32_t group_packs = 1U << plan.shift;
    Bits *maxima = plan.maxima + (first >> plan.shift);
    code_t<Bits> of_large_group = 0;
    WG_NO_UNROLL
    for (uint32_t at = 0; at < count && lowest < count; at += MAXIMA_BATCH * wave_width()) {
        word_pack<Bits> batch[MAXIMA_BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < MAXIMA_BATCH; ++j)
            batch[j] =
                packs[min_of(max_of(at + j * wave_width() + lane_index(), lowest), count - 1)];
        code_t<Bits> best[MAXIMA_BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < MAXIMA_BATCH; ++j)
            best[j] = largest_in_pack(params.encoding.encode(batch[j]));

        if (group_packs > wave_width()) {
            WG_UNROLL
            for (const code_t<Bits> code : best)
                of_large_group = max_of(of_large_group, code);
            if (((at + MAXIMA_BATCH * wave_width()) & (group_packs - 1)) != 0)
                continue;
            of_large_group = largest_in_wave(of_large_group);
            if (lane_index() == 0)
                maxima[at >> plan.shift] = params.encoding.decode(of_large_group);
            of_large_group = 0;
            continue;
        }
        WG_NO_UNROLL
        for (uint32_t distance = 1; distance < group_packs; distance *= 2) {
            WG_UNROLL
            for (code_t<Bits> &code : best)
                code = max_of(code, wave_shuffle(code, lane_index() ^ distance));
        }
        WG_UNROLL
        for (uint32_t j = 0; j < MAXIMA_BATCH; ++j)
            if (const uint32_t own = at + j * wave_width() + lane_index();
                (own & (group_packs - 1)) == 0 && own < count)
                maxima[own >> plan.shift] = params.encoding.decode(best[j]);
    }
}

template <class Bits>
WG_KERNEL(PLAIN_THREADS)
find_group_maxima(batched_params<Bits> params, group_plan<Bits> plan)
{
    allow_next_kernel();
    find_maxima(params, plan);
}

/* The size of group that leaves a block the least to read for a row of `length` keys. */
template <class Bits>
uint32_t group_shift_for(uint64_t length, uint64_t k, const wg_batched_topk_policy &policy)
{
    /* The groups at a row's ends are read key by key, and so count as several. */
    constexpr uint64_t END_GROUPS = 8;
    const uint32_t key_shift = log2_down(length * policy.group_scale / (k + END_GROUPS)) / 2;
    return key_shift - min_of(key_shift, log2_down(PACK_ITEMS<Bits>));
}

/* If `is_for_outliers`, only rows that are far longer than the mean get maxima. The plan has no
 * blocks if no row can be long enough. */
template <class Bits>
group_plan<Bits> plan_groups(const batched_params<Bits> &params, bool is_for_outliers,
                             batched_call &call)
{
    constexpr uint32_t WIDTH = PACK_ITEMS<Bits>;
    constexpr uint64_t OUTLIER_FACTOR = 4;
    const wg_batched_topk_policy &policy = call.policy;
    /* The scratch must not depend on the keys' address. */
    const uint64_t packs = params.keys.count / WIDTH + 1;
    const uint64_t block_waves = PLAIN_THREADS / call.limits.wave_width;

    group_plan<Bits> plan = {};
    plan.is_for_outliers = is_for_outliers;
    plan.shift = group_shift_for<Bits>(is_for_outliers ? params.max_length / OUTLIER_FACTOR
                                                       : params.mean_length,
                                       params.k, policy);
    /* A group is no more than one pack for each lane, or else whole batches. */
    if (1U << plan.shift == 2 * call.limits.wave_width)
        --plan.shift;
    plan.wave_packs = max_of(1U << plan.shift, MAXIMA_BATCH * call.limits.wave_width);
    plan.min_length = (2 * params.k + 2) * WIDTH << plan.shift;
    if (is_for_outliers) {
        const uint64_t waves =
            block_waves * policy.blocks_per_multiprocessor * call.limits.multiprocessors;
        plan.wave_packs = round_up(divide_up(packs, waves), plan.wave_packs);
        plan.min_length =
            max_of(max_of(plan.min_length, plan.wave_packs * WIDTH),
                   max_of(OUTLIER_FACTOR * params.mean_length, policy.min_grouped_keys));
    }
    if (plan.min_length <= params.max_length) {
        plan.blocks = static_cast<uint32_t>(divide_up(packs, block_waves * plan.wave_packs));
        plan.maxima = call.scratch.take<Bits>((packs >> plan.shift) + 1);
    } else {
        /* Not even a row that breaks the caller's bound may look for maxima. */
        plan.min_length = UINT64_MAX;
    }
    return plan;
}

template <class Bits>
void run_find_maxima(const batched_params<Bits> &params, const group_plan<Bits> &plan,
                     batched_call &call)
{
    /* The kernel uses no shared memory. But a multiprocessor that has set none aside must run empty
     * before it can take a block of the next kernel. */
    const uint32_t unused_bytes = call.limits.shared_bytes / 12;
    call.launch(find_group_maxima<Bits>, {plan.blocks, PLAIN_THREADS, unused_bytes}, params, plan);
}

} // namespace wg

#endif
