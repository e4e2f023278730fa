/* Sample sort, for keys of 32 or 64 bits. It splits the keys into buckets that fit shared
 * memory, and one block sorts each bucket.
 *
 * - An input that fits one block is not split at all.
 * - A larger one that is already sorted is only copied (sample/presorted.cuh).
 * - Any other is split into up to 512 buckets. A sample of the keys decides where the
 *   buckets' borders lie (sample/splitters.cuh), and each tile is sorted by bucket
 *   (sample/split.cuh).
 * - If that leaves the buckets too large, each is split again (sample/nodes.cuh).
 * - A block gathers, sorts and writes each bucket (sample/finish.cuh).
 * - If a bucket was far too large, a radix sort starts over (sample/fallback.cuh).
 *
 * Keys with values are split stably. Keys without values are ranked by atomics, which is faster.
 * Only the signs of float zeros could reveal that, and sample/zeros.cuh puts them right.
 *
 * This file sizes and launches the steps. sample/layout.cuh defines their terms and data.
 *
 * Leischner, Osipov and Sanders, "GPU Sample Sort", IPDPS 2010.
 * Sanders and Winkel, "Super Scalar Sample Sort", ESA 2004 (the tree of splitters).
 * Axtmann, Witt, Ferizovic and Sanders, "Engineering In-place (Shared-memory) Sorting
 * Algorithms", ACM TOPC, 2022 (equality buckets). */
#include "sort/sample/fallback.cuh"
#include "sort/sample/finish.cuh"
#include "sort/sample/split.cuh"

namespace wg
{
namespace
{

template <class Bits, bool IS_STABLE>
struct sample_sorter {
    static constexpr uint32_t ITEMS = SAMPLE_ITEMS<Bits, IS_STABLE>;
    static constexpr uint32_t MAX_RESIDENT_TILES = 4; /* on a multiprocessor */

    const sort_params<Bits> &params;
    sort_call &call;
    const wg_sort_policy &policy = call.policy;
    /* The most keys that a block of finish_buckets sorts at once. */
    uint32_t capacity = 0;
    uint32_t max_tile_keys = 0;
    sort_state *state = nullptr;

    uint32_t staged_bytes(uint32_t keys) const
    {
        return (keys + MAX_PADDING) * max_of(uint32_t{sizeof(Bits)}, params.value_bytes) +
               PACK_BYTES;
    }

    uint32_t threads_for(uint32_t keys, uint64_t blocks) const
    {
        const bool are_few = blocks <= uint64_t{2} * call.limits.multiprocessors;
        return max_of(1U << log2_up(divide_up(keys, ITEMS)),
                      max_of(are_few ? policy.spread_threads : 0, policy.min_threads));
    }

    workspace finish_space() const
    {
        const uint32_t rank_bytes =
            digit_counter_bytes(threads_for(capacity, 1) / call.limits.wave_width);
        return {max_of(2 * capacity + 48, IS_STABLE ? rank_bytes : 0), staged_bytes(capacity)};
    }

    uint32_t finish_bytes() const
    {
        return finish_space().bytes_before_slots() + (IS_STABLE ? 2 * (capacity + MAX_PADDING) : 0);
    }

    /* A stable split needs counters for ranking. They share their memory with the staged items,
     * which come later. */
    workspace split_space(uint32_t tile_keys, uint32_t buckets, uint32_t threads) const
    {
        return {sizeof(split_tables<Bits>),
                max_of(staged_bytes(tile_keys),
                       IS_STABLE ? threads / call.limits.wave_width * buckets * 4 : 0)};
    }

    /* Scales the policy's bucket capacity and tile size, then halves each until it fits shared
     * memory. */
    void fit_sizes(uint32_t capacity_scale, uint32_t tile_scale)
    {
        capacity =
            min_of(capacity_scale * policy.bucket_room, ITEMS * MAX_HEAVY_BLOCK_THREADS) / 8 * 8;
        while (finish_bytes() > call.limits.shared_bytes)
            capacity = capacity / 16 * 8;
        max_tile_keys =
            min_of(tile_scale * policy.max_tile_keys, ITEMS * MAX_BLOCK_THREADS) / 8 * 8;
        while (split_space(max_tile_keys, 0, 0).bytes_before_slots() > call.limits.shared_bytes)
            max_tile_keys = max_tile_keys / 16 * 8;
    }

    uint32_t full_bucket_keys() const
    {
        return max_of(capacity * policy.bucket_fill_percent / 100, 1);
    }

    /* The buckets of the first of two splits: about the square root of all that are needed. */
    uint32_t root_buckets_of_two() const
    {
        return min_of(1U << (log2_up(divide_up(params.count, full_bucket_keys())) + 1) / 2,
                      policy.max_buckets);
    }

    bool fits_one_split() const
    {
        return params.count <= uint64_t{policy.max_buckets} * full_bucket_keys();
    }

    /* Whether two splits can make the buckets small enough. Nodes vary in size, so the average
     * node may use only 5/8 of the buckets that a split can have. */
    bool fits_two_splits() const
    {
        const uint64_t buckets = uint64_t{policy.max_buckets} * policy.max_buckets * 5 / 8;
        return params.count <= min_of(buckets * full_bucket_keys(), MAX_SAMPLE_SORT_KEYS);
    }

    split<Bits> carve(split<Bits> level, uint32_t nodes, uint64_t tiles, uint64_t buckets)
    {
        level.nodes = call.scratch.take<node<Bits>>(nodes);
        level.splitters = call.scratch.take<Bits>(buckets);
        level.buckets = call.scratch.take<bucket<Bits>>(buckets);
        level.table = call.scratch.take<uint32_t>(tiles * (level.max_buckets + 1));
        return level;
    }

    sample_plan plan_sample(const split<Bits> &level, launch_shape &shape) const
    {
        const bool is_roomy = level.bucket_keys <= capacity / 4;
        sample_plan plan = {{MAX_BUCKETS * sizeof(Bits) + PACK_BYTES, 0},
                            is_roomy ? policy.samples_per_roomy_bucket : policy.samples_per_bucket,
                            0};
        const uint32_t fitting =
            (call.limits.shared_bytes - plan.space.bytes_before_slots()) / uint32_t{sizeof(Bits)};
        plan.capacity =
            min_of(min_of(level.max_buckets * plan.per_bucket, SAMPLER_ITEMS * MAX_BLOCK_THREADS),
                   fitting - MERGE_SLACK);
        plan.space.staged_bytes = (plan.capacity + MERGE_SLACK) * uint32_t{sizeof(Bits)};
        shape.threads =
            min_of(max_of(1U << log2_up(divide_up(plan.capacity, 4)), policy.min_threads),
                   MAX_BLOCK_THREADS);
        shape.shared_bytes = plan.space.bytes_before_slots();
        return plan;
    }

    workspace plan_split(const split<Bits> &level, launch_shape &shape) const
    {
        shape.threads = threads_for(level.tile_keys, shape.blocks);
        const workspace space = split_space(level.tile_keys, level.max_buckets, shape.threads);
        shape.shared_bytes = space.bytes_before_slots();
        shape.overlaps_previous = true;
        return space;
    }

    void split_first(const split<Bits> &level, uint32_t tiles, zero_counts counted_zeros)
    {
        const node<Bits> root = {0,
                                 static_cast<uint32_t>(params.count),
                                 0,
                                 tiles,
                                 0,
                                 level.max_buckets,
                                 split_kind::linear,
                                 {}};
        const uint32_t most = min_of(call.limits.multiprocessors, MAX_ROOT_BLOCKS);
        const uint32_t samplers = min_of(min_of(root.buckets, policy.max_sampler_blocks), most);
        launch_shape shape = {max_of(samplers, min_of(tiles / 4, most)), 0};
        const sample_plan plan = plan_sample(level, shape);
        call.launch(prepare_root<Bits>, shape, params, level, root, plan, samplers, counted_zeros,
                    state);
        shape.blocks = tiles + 1;
        const workspace space = plan_split(level, shape);
        call.launch(split_root<Bits, IS_STABLE>, shape, params, level, space, counted_zeros, state,
                    MAX_RESIDENT_TILES * call.limits.multiprocessors);
    }

    /* Launches the second split, and returns the number of its buckets. */
    uint32_t split_again(split<Bits> &second, const split<Bits> &first, uint32_t root_tiles)
    {
        const uint32_t nodes = 2 * first.max_buckets;
        const uint32_t tiles = static_cast<uint32_t>(params.count / second.tile_keys) + nodes;
        const uint32_t buckets = static_cast<uint32_t>(params.count / second.bucket_keys) + nodes;
        second = carve(second, nodes, tiles, buckets);
        const second_split<Bits> both = {
            params, first,   second, root_tiles, call.scratch.take<tile_task>(tiles),
            tiles,  buckets, state};
        launch_shape shape = {nodes, 0, 0, true};
        const sample_plan plan = plan_sample(second, shape);
        call.launch(prepare_nodes<Bits, IS_STABLE>, shape, both, plan);
        shape.blocks = tiles;
        const workspace space = plan_split(second, shape);
        call.launch(split_nodes<Bits, IS_STABLE>, shape, both, space);
        return buckets;
    }

    void finish(const split<Bits> &last, uint32_t buckets)
    {
        const bool are_few = buckets <= 2 * call.limits.multiprocessors;
        const uint32_t threads = min_of(threads_for(capacity, buckets), MAX_HEAVY_BLOCK_THREADS);
        call.launch(finish_buckets<Bits, IS_STABLE>,
                    {buckets, threads, finish_bytes(), last.buckets != nullptr},
                    {params, last, finish_space(), capacity, policy.max_bin_keys,
                     are_few ? 0 : policy.min_merge_strip, call.limits.multiprocessors, state});
    }

    /* The radix sort's tables lie where those of the splits did, from `tables` on. */
    void settle(sort_arrays<Bits> spare, scratch_carver tables, zero_counts counted_zeros)
    {
        settle_plan<Bits> plan = {params, spare, {}, state, counted_zeros};
        const uint64_t split_bytes = call.scratch.bytes;
        call.scratch = tables;
        launch_shape shape = plan_pass(plan.pass, params, FALLBACK_BLOCKS, call);
        call.scratch.bytes = max_of(call.scratch.bytes, split_bytes);
        shape.blocks =
            min_of(shape.blocks, FALLBACK_BLOCKS.per_multiprocessor * call.limits.multiprocessors);
        shape.shared_bytes = max_of(shape.shared_bytes, count_group_bytes(plan.pass.group_bits));
        call.launch(settle_result<Bits>, shape, plan);
    }

    /* A multiprocessor holds one enlarged block at a time. This shrinks tiles and buckets until
     * every multiprocessor gets the same number, and none waits for a last few. */
    void fill_whole_rounds(split<Bits> &level, uint64_t share) const
    {
        const auto even = [&](uint32_t keys) { return divide_up(share, divide_up(share, keys)); };
        level.tile_keys = static_cast<uint32_t>(round_up(even(level.tile_keys), 8));
        level.bucket_keys = static_cast<uint32_t>(
            max_of(even(level.bucket_keys), divide_up(params.count, policy.max_buckets)));
    }

    void split_and_finish()
    {
        const uint64_t share = divide_up(params.count, max_of(call.limits.multiprocessors - 1, 1));
        split<Bits> last = {};
        last.tiles = take_spare_arrays(params, call);
        state = call.scratch.take<sort_state>(1);
        const scratch_carver tables = call.scratch;
        last.tile_keys = static_cast<uint32_t>(
            min_of(max_of(round_up(share, 128), policy.min_tile_keys), max_tile_keys));
        last.bucket_keys = static_cast<uint32_t>(
            min_of(max_of(share, policy.min_bucket_keys), full_bucket_keys()));
        if (capacity > policy.bucket_room && fits_one_split())
            fill_whole_rounds(last, share);
        last.max_bucket_keys = min_of(capacity / 10 * 9, 3 * last.bucket_keys);
        uint32_t buckets = static_cast<uint32_t>(divide_up(params.count, last.bucket_keys));
        last.max_buckets = buckets;

        const bool splits_twice = buckets > policy.max_buckets;
        split<Bits> first = last;
        if (splits_twice) {
            first.tiles = params.result;
            first.max_buckets = root_buckets_of_two();
            last.max_buckets = min_of(2 * (buckets / first.max_buckets + 1), policy.max_buckets);
            first.max_bucket_keys = last.max_buckets * last.bucket_keys;
            /* Stable splits have many barriers, which more and smaller blocks hide better. */
            if (IS_STABLE &&
                last.tile_keys / 2 >= uint64_t{policy.min_halved_run_keys} * first.max_buckets)
                first.tile_keys = last.tile_keys = last.tile_keys / 16 * 8;
        }
        const uint32_t tiles = static_cast<uint32_t>(divide_up(params.count, first.tile_keys));
        first = carve(first, 1, tiles, first.max_buckets);
        zero_counts counted_zeros = {};
        if (!IS_STABLE && params.encoding.is_float())
            counted_zeros =
                take_zero_counts<Bits>(call, tiles, threads_for(first.tile_keys, tiles + 1));

        call.note_path(splits_twice ? "sort/two splits" : "sort/one split");
        split_first(first, tiles, counted_zeros);
        if (splits_twice)
            buckets = split_again(last, first, tiles);
        finish(splits_twice ? last : first, buckets);
        settle(last.tiles, tables, counted_zeros);
    }

    bool sort()
    {
        fit_sizes(1, 1);
        /* Only the first split can replace NaNs, or make the positions of an argsort. */
        const bool needs_split = params.replaces_nans() || (IS_STABLE && !params.input.values);
        if (params.count <= capacity && !needs_split) {
            /* Zeros' signs are restored only after a split, so without one floats are sorted
             * stably. */
            if (!IS_STABLE && params.encoding.is_float())
                return sample_sorter<Bits, true>{params, call}.sort();
            call.note_path("sort/one block");
            finish({}, 1);
            return true;
        }
        if (policy.doubles_for_one_split && !fits_one_split()) {
            fit_sizes(2, 2);
            if (!fits_one_split())
                fit_sizes(1, 1);
        }
        /* With very many buckets, a tile's runs are short and slow to gather. Larger tiles
         * lengthen them. */
        if (sizeof(Bits) == 4 && !IS_STABLE && params.count / capacity >= max_tile_keys)
            fit_sizes(1, 2);
        for (uint32_t scale = 2; scale <= 4 && !fits_two_splits(); scale *= 2)
            fit_sizes(scale, scale);
        if (!fits_two_splits())
            return false;
        if (capacity > policy.bucket_room)
            call.note_path("sort/enlarged buckets");
        split_and_finish();
        return true;
    }
};

} // namespace

template <class Bits>
bool sample_sort(const sort_params<Bits> &params, sort_call &call)
{
    return params.value_bytes > 0 ? sample_sorter<Bits, true>{params, call}.sort()
                                  : sample_sorter<Bits, false>{params, call}.sort();
}

template bool sample_sort(const sort_params<uint32_t> &, sort_call &);
template bool sample_sort(const sort_params<uint64_t> &, sort_call &);

} // namespace wg
