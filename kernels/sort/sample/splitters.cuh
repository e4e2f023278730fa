/* Decides from a sample how a node is split: by a linear map if that spreads the sample evenly
 * enough, and else by splitters, which are evenly spaced keys of the sorted sample. */
#ifndef WG_SORT_SAMPLE_SPLITTERS_CUH
#define WG_SORT_SAMPLE_SPLITTERS_CUH

#include "sort/rows.cuh"
#include "sort/sample/block_merge_sort.cuh"
#include "sort/sample/layout.cuh"

namespace wg
{

constexpr uint32_t SAMPLER_ITEMS = 9;

struct sample_plan {
    workspace space;
    uint32_t per_bucket;
    uint32_t capacity;
};

/* One key from every `stride` keys, at a hashed offset, so that periodic input cannot bias the
 * sample. */
struct stratified_sample {
    uint32_t stride;
    uint32_t count;

    WG_DEVICE stratified_sample(uint32_t keys, uint32_t buckets, const sample_plan &plan)
        : stride((keys - 1) / min_of(buckets * plan.per_bucket, plan.capacity) + 1),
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

/* The linear map from the sample's smallest code to its largest. */
template <class Bits>
WG_DEVICE linear_map<Bits> map_over(const tile_rows<SAMPLER_ITEMS> &rows,
                                    const Bits (&codes)[SAMPLER_ITEMS], uint32_t buckets,
                                    sample_header &header)
{
    /* The smallest code is kept complemented, so that a maximum finds it. */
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

/* Lets several blocks share the sorting of one sample. Each block has the whole sample, and
 * picks one of its codes as the `last` of its range. The range begins just above the next
 * smaller code that another block picked. */
template <class Bits>
struct code_range {
    Bits first;
    Bits last;
    bool is_taken; /* an earlier block picked the same code */

    WG_DEVICE code_range(const Bits *samples, uint32_t count, uint32_t part, uint32_t parts)
    {
        const auto last_of = [&](uint32_t i) {
            return i + 1 < parts ? samples[(i + 1) * count / parts] : ~Bits{0};
        };
        last = last_of(part);
        first = 0;
        is_taken = false;
        for (uint32_t i = lane_index(); i < parts; i += wave_width()) {
            const Bits other = last_of(i);
            first = other < last ? max_of(first, other + 1) : first;
            is_taken |= other == last && i < part;
        }
        first = wave_reduce(first, larger{});
        is_taken = wave_ballot(is_taken) != 0;
    }
};

/* Sorts the samples that lie in this block's range, and writes the splitters that are among
 * them. `tallies` must hold three zeros. They count the samples to sort, those below the range,
 * and those up to its end. */
template <class Bits>
WG_DEVICE void write_splitters(Bits *splitters, uint32_t buckets, const code_range<Bits> &range,
                               const tile_rows<SAMPLER_ITEMS> &rows,
                               const Bits (&codes)[SAMPLER_ITEMS], Bits *staged, uint32_t *tallies)
{
    uint32_t below = 0;
    uint32_t up_to = 0;
    block_sync();
    rows.for_items([&](uint32_t row) {
        below += codes[row] < range.first;
        up_to += codes[row] <= range.last;
        if (codes[row] >= range.first && codes[row] < range.last)
            staged[atomic_add(&tallies[0], 1U)] = codes[row];
    });
    below = wave_total(below);
    up_to = wave_total(up_to);
    if (lane_index() == 0) {
        atomic_add(&tallies[1], below);
        atomic_add(&tallies[2], up_to);
    }
    block_sync();
    block_merge_sort<SAMPLER_ITEMS, false>(staged, nullptr, tallies[0], 0);
    /* Without this copy, hipcc selects between two addresses below, and puts `range` on the
     * stack. */
    const Bits last = range.last;
    for (uint32_t i = thread_index(); i + 1 < buckets; i += block_threads())
        if (const uint32_t rank = (i + 1) * rows.count / buckets;
            rank >= tallies[1] && rank < tallies[2])
            splitters[i] = rank - tallies[1] < tallies[0] ? staged[rank - tallies[1]] : last;
}

/* Samples a node whose codes are at most `high`, and sets its kind, its map and its splitters.
 * This block is number `part` of `parts` that do so together. A linear map costs less for each
 * key, so it is preferred unless the sample predicts an overfull bucket. */
template <class Bits, class Sample, class Code>
WG_DEVICE void choose_split(const split<Bits> &level, node<Bits> &own, Bits high,
                            const sample_plan &plan, uint32_t part, uint32_t parts,
                            Sample key_of_sample, Code code_of)
{
    const stratified_sample sample(own.count, own.buckets, plan);
    const tile_rows<SAMPLER_ITEMS> rows(sample.count);
    sample_header &header = plan.space.header();
    uint32_t *counters = plan.space.counters();
    Bits *staged = plan.space.staged<Bits>();
    Bits codes[SAMPLER_ITEMS] = {};
    /* No key is used before all are requested, so that the loads overlap. */
    rows.for_rows([&](uint32_t row) {
        codes[row] = key_of_sample(sample, min_of(rows.slot(row), sample.count - 1));
    });
    for (uint32_t i = thread_index(); i < own.buckets + 3; i += block_threads())
        counters[i] = 0;
    if (thread_index() == 0)
        header.fullest = 0;
    rows.for_rows([&](uint32_t row) { codes[row] = code_of(codes[row]); });
    own.map = map_over(rows, codes, own.buckets, header);
    rows.for_items([&](uint32_t row) {
        atomic_add(&counters[own.map.bin_of(codes[row])], 1U);
        staged[rows.slot(row)] = codes[row];
    });
    block_sync();
    for (uint32_t i = thread_index(); i < own.buckets; i += block_threads())
        atomic_max(&header.fullest, counters[i]);
    block_sync();

    own.kind = header.fullest * sample.stride > level.max_bucket_keys ? split_kind::tree
                                                                      : split_kind::linear;
    note_path(own.kind == split_kind::linear ? "sort/linear map" : "sort/splitters");
    if (own.kind == split_kind::linear)
        return;
    Bits *splitters = level.splitters + own.first_bucket;
    if (part == 0 && thread_index() == 0)
        splitters[own.buckets - 1] = high;
    if (const code_range<Bits> range(staged, sample.count, part, parts); !range.is_taken)
        write_splitters(splitters, own.buckets, range, rows, codes, staged, counters + own.buckets);
}

} // namespace wg

#endif
