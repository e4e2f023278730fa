/* Decides from a sample how a node is split. */
#ifndef WG_SORT_SAMPLE_SPLITTERS_CUH
#define WG_SORT_SAMPLE_SPLITTERS_CUH


#include "sort/rows.cuh"
#include "sort/sample/layout.cuh"
#include "sort/sample/merges.cuh"

namespace wg
{

constexpr uint32_t SAMPLER_ITEMS = 9;

struct sample_plan {
    workspace space;
    uint32_t per_bucket;
    uint32_t room;
};

/* One key from every stretch of `stride`, at a place that no period in the input can foresee. */
struct strata {
    uint32_t stride;
    uint32_t count;

    WG_DEVICE strata(uint32_t keys, uint32_t buckets, const sample_plan &plan)
        : stride((keys - 1) / min_of(buckets * plan.per_bucket, plan.room) + 1),
          count(keys / stride)
    {
    }

    WG_DEVICE uint32_t rank_of(uint32_t sample) const
    {
        uint32_t noise = (sample + stride) * 0x9E3779B1;
        noise = (noise ^ noise >> 15) * 0x85EBCA77;
        return sample * stride + static_cast<uint32_t>(uint64_t{noise} * stride >> 32);
    }
};

template <class Bits>
WG_DEVICE linear_map<Bits> map_over(const tile_rows<SAMPLER_ITEMS> &rows,
                                    const Bits (&codes)[SAMPLER_ITEMS], uint32_t buckets,
                                    sample_header &header)
{
    /* The smallest code is kept as its complement. */
    Bits low = 0;
    Bits high = 0;
    rows.for_items([&](uint32_t row) {
        low = max_of(low, ~codes[row]);
        high = max_of(high, codes[row]);
    });
    const pack<uint64_t, 2> of_wave = {{wave_reduce(low, larger{}), wave_reduce(high, larger{})}};
    if (lane_index() == 0)
        header.of_waves[wave_index()] = of_wave;
    block_sync();
    const pack<uint64_t, 2> other =
        header.of_waves[lane_index() & (block_threads() / wave_width() - 1)];
    return linear_map<Bits>::onto(buckets, ~wave_reduce(static_cast<Bits>(other.at[0]), larger{}),
                                  wave_reduce(static_cast<Bits>(other.at[1]), larger{}));
}

/* `whole` is the node as one bucket. */
template <class Bits>
WG_DEVICE void describe_linear_buckets(const split<Bits> &level, const node<Bits> &own,
                                       const bucket<Bits> &whole)
{
    const uint32_t last = own.map.bin_of(own.map.high);
    for (uint32_t i = thread_index(); i < own.buckets; i += block_threads()) {
        bucket<Bits> part = whole;
        part.table += i * own.tiles;
        if (i > 0 && i <= last)
            part.low = own.map.first_code(i);
        if (i < last)
            part.high = own.map.first_code(i + 1) - 1;
        level.buckets[own.first_bucket + i] = part;
    }
}

template <class Bits>
WG_DEVICE void describe_tree_buckets(const split<Bits> &level, const node<Bits> &own,
                                     const bucket<Bits> &whole, const Bits *sorted,
                                     uint32_t samples, Bits *splitters)
{
    for (uint32_t i = thread_index(); i < own.buckets; i += block_threads())
        splitters[i] = i + 1 < own.buckets ? sorted[(i + 1) * samples / own.buckets] : whole.high;
    block_sync();
    for (uint32_t i = thread_index(); i < own.buckets; i += block_threads()) {
        const Bits splitter = splitters[i];
        uint32_t below = 0;
        uint32_t up_to = 0;
        for (uint32_t step = MAX_BUCKETS; step > 0; step /= 2) {
            below +=
                below + step <= own.buckets && splitters[below + step - 1] < splitter ? step : 0;
            up_to +=
                up_to + step <= own.buckets && splitters[up_to + step - 1] <= splitter ? step : 0;
        }
        bucket<Bits> part = whole;
        part.low = i > 0 ? splitters[i - 1] : whole.low;
        part.high = splitter;
        part.table += below * own.tiles;
        part.share = i - below;
        part.shares = up_to - below;
        level.buckets[own.first_bucket + i] = part;
        level.splitters[own.first_bucket + i] = splitter;
    }
}

/* The whole block completes a node, and describes its buckets. The node's codes lie from `low` to
 * `high`. A linear map is cheaper for every key, so it is taken if it spreads the sample well. */
template <class Bits, class Sample>
WG_DEVICE void choose_split(const split<Bits> &level, uint32_t node_index, node<Bits> own, Bits low,
                            Bits high, const sample_plan &plan, Sample code_of_sample)
{
    const strata sample(own.count, own.buckets, plan);
    const tile_rows<SAMPLER_ITEMS> rows(sample.count);
    sample_header &header = plan.space.header();
    uint32_t *counters = plan.space.counters();
    Bits *staged = plan.space.staged<Bits>();
    Bits codes[SAMPLER_ITEMS] = {};
    rows.for_items([&](uint32_t row) { codes[row] = code_of_sample(sample, rows.slot(row)); });
    for (uint32_t i = thread_index(); i < own.buckets; i += block_threads())
        counters[i] = 0;
    if (thread_index() == 0)
        header.fullest = 0;
    own.map = map_over(rows, codes, own.buckets, header);
    rows.for_items([&](uint32_t row) {
        atomic_add(&counters[own.map.bin_of(codes[row])], 1U);
        staged[rows.slot(row)] = codes[row];
    });
    block_sync();
    for (uint32_t i = thread_index(); i < own.buckets; i += block_threads())
        atomic_max(&header.fullest, counters[i]);
    block_sync();

    const bucket<Bits> whole = {low, high, own.first, 0, own.table, own.tiles, 0, 1};
    own.kind = header.fullest * sample.stride > level.bucket_room ? split_kind::tree : split_kind::linear;
    if (thread_index() == 0)
        level.nodes[node_index] = own;
    if (own.kind == split_kind::linear)
        return describe_linear_buckets(level, own, whole);
    merge_sort<SAMPLER_ITEMS, false>(staged, nullptr, sample.count, 0);
    describe_tree_buckets(level, own, whole, staged, sample.count,
                          reinterpret_cast<Bits *>(counters));
}

} // namespace wg

#endif
