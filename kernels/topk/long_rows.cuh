/* A block selects from a row. If the row has maxima, it first selects the best k groups by those,
 * and then the best k keys from these groups. */
#ifndef WG_TOPK_LONG_ROWS_CUH
#define WG_TOPK_LONG_ROWS_CUH

#include "topk/block_select.cuh"
#include "topk/register_select.cuh"
#include "topk/short_rows.cuh"
#include "topk/sort_results.cuh"

namespace wg
{

/* With 128-bit keys, the select alone takes all the registers. */
template <class Bits>
constexpr bool SORTS_IN_BLOCK = sizeof(Bits) < 16;

template <class Bits>
constexpr bool SELECTS_IN_REGISTERS = sizeof(Bits) < 16;

struct block_plan {
    launch_shape shape;
    uint32_t capacity;   /* of the list */
    uint32_t min_length; /* shorter rows are left to teams */
    uint32_t max_register_keys;
    bool sorts;
};

/* A block may keep this many more groups than k, which often saves it a pass. */
WG_ANYWHERE uint32_t spare_groups_for(uint32_t k)
{
    return k / 8 + 16;
}

template <class Bits>
WG_DEVICE void select_from_row(const batched_params<Bits> &params, const group_plan<Bits> &groups,
                               const block_select<Bits> &block, uint32_t row, uint64_t begin,
                               uint32_t length)
{
    uint32_t *best_groups = block.indices + block.capacity;
    key_source<Bits> of_row = key_source<Bits>::all_of(params.keys.items + begin, length);
    key_source<Bits> source = of_row;
    bool reads_maxima = length >= groups.min_length;
    if (reads_maxima) {
        note_path("batched top-k/row with maxima");
        const uint32_t key_shift = groups.shift + highest_bit(PACK_ITEMS<Bits>);
        const uint32_t group_keys = 1U << key_shift;
        const uint64_t place = params.keys.misalignment() + begin;
        of_row.front = (0 - static_cast<uint32_t>(place)) & (group_keys - 1);
        of_row.back = (length - of_row.front) & (group_keys - 1);
        source = key_source<Bits>::all_of(groups.maxima + ((place + of_row.front) >> key_shift),
                                          (length - of_row.front) >> key_shift);
        wait_for_previous_kernel();
    }

    /* A loop, so that both selects run the same instructions. */
    Bits *result = params.result + uint64_t{row} * block.k;
    uint32_t *result_indices = params.result_indices + uint64_t{row} * block.k;
    code_bounds<Bits> bounds;
    WG_NO_UNROLL
    for (;; reads_maxima = false) {
        source.groups = best_groups;
        source.group_shift = groups.shift;
        const uint32_t kept =
            block.select(source, bounds, reads_maxima ? spare_groups_for(block.k) : 0,
                         block.header.counters[reads_maxima],
                         [&](uint32_t slot, code_t<Bits> code, uint32_t index) {
                             if (reads_maxima) {
                                 best_groups[slot] = index;
                             } else {
                                 result[slot] = params.encoding.decode(code);
                                 result_indices[slot] = index;
                             }
                         });
        if (!reads_maxima)
            return;
        source = of_row;
        source.has_groups = true;
        source.packs = kept << groups.shift;
        block_sync();
    }
}

template <class Bits>
WG_DEVICE void take_whole_row(const batched_params<Bits> &params, uint32_t row, uint64_t begin,
                              uint32_t length)
{
    WG_NO_UNROLL
    for (uint64_t slot = thread_index(); slot < params.k; slot += block_threads())
        params.store(row, slot, slot < length ? params.keys.items[begin + slot] : Bits{0},
                     slot < length ? static_cast<uint32_t>(slot) : NO_INDEX);
}

/* A block takes every grid_blocks()-th row. There are fewer blocks than rows only if teams take
 * most rows, so each wave looks through several rows at a time for those that are left. */
template <class Bits>
WG_KERNEL(SELECT_LAUNCH_BOUND<Bits>)
select_in_blocks(batched_params<Bits> params, group_plan<Bits> groups, block_plan plan)
{
    hide(plan.capacity, groups.shift, groups.min_length, params.k, params.mean_length,
         params.encoding.flip, params.encoding.offset);
    block_select<Bits> block = {params.encoding, static_cast<uint32_t>(params.k), plan.capacity};
    hide(block.narrower.bins);
    WG_NO_UNROLL
    for (uint32_t row = block_index(); row < params.rows; row += grid_blocks()) {
        hide(groups.maxima, params.result, params.result_indices, params.keys.items);
        if (plan.min_length > 0) {
            const uint64_t own = row + lane_index() * uint64_t{grid_blocks()};
            const uint64_t are_left = wave_ballot(
                own < params.rows && params.length(static_cast<uint32_t>(own)) >= plan.min_length);
            const uint32_t skipped =
                are_left ? count_ones(~are_left & (are_left - 1)) : wave_width() - 1;
            row += skipped * grid_blocks();
            if (!are_left)
                continue;
        }
        const uint64_t begin = params.begin(row);
        const uint32_t length = params.length(row);
        if (length <= params.k) {
            take_whole_row(params, row, begin, length);
        } else if (SELECTS_IN_REGISTERS<Bits> && length <= plan.max_register_keys) {
            if constexpr (SELECTS_IN_REGISTERS<Bits>)
                select_in_registers(params, row, begin, length);
        } else {
            block.clear();
            select_from_row(params, groups, block, row, begin, length);
        }
        block_sync();
        if (SORTS_IN_BLOCK<Bits> && plan.sorts)
            sort_tile(results_of(params), row * params.k,
                      static_cast<uint32_t>(min_of(params.k, length)));
    }
    /* The call has ended only when both its kernels have. */
    if (block_index() == 0)
        wait_for_previous_kernel();
}

template <class Bits>
uint32_t block_bytes(uint32_t threads, uint32_t capacity, uint32_t k)
{
    return block_select<Bits>::bytes_for(threads, capacity) +
           (capacity > 0 ? 4 * (k + spare_groups_for(k)) : 0);
}

/* The largest k that a list serves. */
template <class Bits>
uint32_t max_listed_k(const batched_call &call)
{
    uint32_t capacity =
        min_of(call.policy.candidates, THREAD_COLUMNS<Bits> * MAX_SELECT_THREADS<Bits>);
    while (block_bytes<Bits>(MAX_SELECT_THREADS<Bits>, capacity, capacity / 2) >
           call.limits.shared_bytes)
        capacity -= capacity / 8;
    return capacity / 2;
}

/* The packs of the larger source that a block reads for a row. */
template <class Bits>
uint64_t packs_to_read(uint64_t length, uint64_t k, const group_plan<Bits> &groups)
{
    const uint64_t packs = length / PACK_ITEMS<Bits>;
    return length < groups.min_length
               ? packs
               : max_of(packs / PACK_ITEMS<Bits> >> groups.shift, k << groups.shift);
}

/* The most keys that a block should keep in its registers. A lone best key has a quicker way,
 * unless it is narrow. */
template <class Bits>
uint32_t max_register_keys(const batched_params<Bits> &params, const batched_call &call)
{
    return SELECTS_IN_REGISTERS<Bits> && (params.k > 1 || sizeof(Bits) < 4)
               ? min_of(call.policy.max_register_keys, REGISTER_KEYS * MAX_BLOCK_THREADS)
               : 0;
}

/* A team takes k rounds, which is slower for a few rows. But it sorts its result on the way. */
template <class Bits>
bool prefers_registers_to_teams(const batched_params<Bits> &params, bool sorted,
                                const batched_call &call)
{
    return !sorted && params.k >= call.policy.min_register_k && !has_many_rows(params, call) &&
           params.mean_length <= max_register_keys(params, call);
}

/* For a k that a list serves. */
template <class Bits>
uint32_t threads_for(const batched_params<Bits> &params, const group_plan<Bits> &groups,
                     team_plan teams, const batched_call &call)
{
    constexpr uint32_t MIN_THREADS = 64;
    const wg_batched_topk_policy &policy = call.policy;
    const bool are_few = params.rows <= call.limits.multiprocessors;
    /* Unless rows are many, the longest one decides when the call ends. */
    const bool knows_longest = params.max_length < params.keys.count;
    const uint32_t length =
        knows_longest && !has_many_rows(params, call) ? params.max_length : params.mean_length;
    uint64_t wanted = packs_to_read(length, params.k, groups) /
                      (are_few ? policy.few_packs_per_thread : policy.packs_per_thread);
    if (teams.lanes > 0)
        wanted = PLAIN_THREADS;
    /* Until rows fill the device, more threads cost little, and their longer list holds more ties.
     */
    if (!are_few && !has_many_rows(params, call))
        wanted = max_of(wanted, min_of(length / PACK_ITEMS<Bits>, PLAIN_THREADS));
    /* More columns give a better floor. A block that has to read little can afford them. */
    if (are_few || (length >= groups.min_length && !has_many_rows(params, call)))
        wanted = max_of(wanted, 4 * params.k);
    wanted = min_of(wanted, are_few ? policy.few_block_threads : policy.threads);
    wanted = min_of(wanted, MAX_SELECT_THREADS<Bits>);
    /* With many keys and a small k, it is cheaper to filter them with few threads. */
    if (teams.lanes == 0 && length <= max_register_keys(params, call) &&
        (params.keys.count <= uint64_t{policy.max_register_share} * call.limits.multiprocessors ||
         3 * params.k >= length))
        wanted = divide_up(length, REGISTER_KEYS);
    return 1U << log2_up(
               max_of(max_of(wanted, MIN_THREADS), divide_up(2 * params.k, THREAD_COLUMNS<Bits>)));
}

/* A list that holds much of the row costs more than it saves. */
template <class Bits>
bool prefers_no_list(const batched_params<Bits> &params, const group_plan<Bits> &groups,
                     team_plan teams, bool sorted, const batched_call &call)
{
    return SELECTS_IN_REGISTERS<Bits> && !sorted && teams.lanes == 0 && groups.blocks == 0 &&
           params.mean_length > max_register_keys(params, call) &&
           100 * params.k >= uint64_t{call.policy.min_unlisted_percent} * params.mean_length;
}

template <class Bits>
uint32_t threads_without_list(const batched_params<Bits> &params, const batched_call &call)
{
    if (params.rows <= call.limits.multiprocessors)
        return MAX_SELECT_THREADS<Bits>;
    const uint64_t thread_keys =
        uint64_t{call.policy.unlisted_thread_keys} * (has_many_rows(params, call) ? 3 : 1);
    const uint64_t wanted = max_of(divide_up(params.max_length, thread_keys), PLAIN_THREADS / 2);
    return 1U << log2_up(min_of(wanted, MAX_SELECT_THREADS<Bits>));
}

template <class Bits>
block_plan plan_blocks(const batched_params<Bits> &params, const group_plan<Bits> &groups,
                       team_plan teams, bool sorted, const batched_call &call)
{
    const uint32_t max_k = max_listed_k<Bits>(call);
    const bool has_list =
        params.k <= max_k && !prefers_no_list(params, groups, teams, sorted, call);
    const bool only_copies =
        params.k >= params.max_length && !sorted && has_many_rows(params, call);
    const uint32_t threads = only_copies ? PLAIN_THREADS / 2
                             : has_list  ? threads_for(params, groups, teams, call)
                                         : threads_without_list(params, call);
    const auto k = static_cast<uint32_t>(params.k);
    block_plan plan = {};
    plan.capacity = has_list ? min_of(2 * k + 4 * threads, 2 * max_k) : 0;
    plan.sorts = SORTS_IN_BLOCK<Bits> && sorted && has_list &&
                 tile_bytes<Bits>(k) <= call.limits.shared_bytes;
    plan.shape = {
        params.rows, threads,
        max_of(block_bytes<Bits>(threads, plan.capacity, k), plan.sorts ? tile_bytes<Bits>(k) : 0),
        teams.lanes > 0 || groups.blocks > 0};
    plan.max_register_keys = min_of(max_register_keys(params, call), REGISTER_KEYS * threads);
    if (plan.max_register_keys > 0)
        plan.shape.shared_bytes =
            max_of(plan.shape.shared_bytes, sizeof(register_select_counters<Bits>));
    if (teams.lanes > 0) {
        constexpr uint32_t MAX_BLOCK_ROWS = 128;
        const uint32_t resident =
            call.policy.blocks_per_multiprocessor * call.limits.multiprocessors;
        plan.shape.blocks = max_of(min_of(params.rows, resident), params.rows / MAX_BLOCK_ROWS);
        plan.min_length = teams.max_length + 1;
    }
    return plan;
}

} // namespace wg

#endif
