/* The first two steps of a radix pass. They compute where each chunk writes its keys of each
 * digit. count_group builds histograms for a group of chunks and sums within the group.
 * sum_digit then sums across the groups. */
#ifndef WG_SORT_RADIX_OFFSETS_CUH
#define WG_SORT_RADIX_OFFSETS_CUH

#include "sort/histogram.cuh"

namespace wg
{

template <class Bits>
struct radix_pass {
    sort_arrays<Bits> from;
    sort_arrays<Bits> to;
    uint64_t count;
    uint64_t chunk_keys;
    uint32_t chunks;
    uint32_t group_bits; /* a group has 2^group_bits chunks */
    uint32_t groups;
    uint32_t tile_keys;
    uint32_t value_bytes;
    key_order<Bits> order;
    uint32_t shift;
    /* [chunk][digit]: twice the number of keys with this digit in the group's earlier chunks,
     * plus 1 if all keys of the chunk have this digit. */
    uint32_t *within_group;
    uint32_t *below;        /* [group][digit]: keys with lower digits; 257 columns */
    uint64_t *group_starts; /* where a group's keys with a digit start in the output */

    /* The passes alternate between the spare arrays and the result, where the last one ends. */
    WG_ANYWHERE void turn_to(uint32_t byte, const sort_params<Bits> &params,
                             sort_arrays<Bits> spare)
    {
        from = byte == 0 ? params.input : byte % 2 ? spare : params.result;
        to = byte % 2 ? params.result : spare;
        shift = 8 * byte;
    }

    /* Calls `run` with the function that gives a key's digit. */
    template <class Run>
    WG_DEVICE void with_digit_of(Run run) const
    {
        order.with_code_of([&](auto code_of) {
            run([&](Bits key) -> uint32_t {
                return static_cast<uint8_t>(sizeof key == 1 ? code_of(key) : code_of(key) >> shift);
            });
        });
    }

    /* The place in group_starts. Scattered writes cost more than scattered reads, unless each is
     * read for many chunks. */
    WG_DEVICE uint32_t start_index(uint32_t group, uint32_t digit) const
    {
        return group_bits == 0 ? digit * groups + group : group * BYTE_VALUES + digit;
    }

    WG_DEVICE uint32_t keys_in(uint32_t chunk) const
    {
        return static_cast<uint32_t>(min_of(count - chunk * chunk_keys, chunk_keys));
    }
};

constexpr uint32_t count_group_bytes(uint32_t group_bits)
{
    return (MAX_BLOCK_WAVES + (BYTE_VALUES << group_bits)) * uint32_t{sizeof(uint32_t)};
}

template <class Bits>
WG_DEVICE void count_group(const radix_pass<Bits> &pass, uint32_t group)
{
    uint32_t *wave_totals = block_shared<uint32_t>();
    uint32_t *counters = wave_totals + MAX_BLOCK_WAVES;
    const uint32_t first = group << pass.group_bits;
    const uint32_t chunks = min_of(pass.chunks - first, 1U << pass.group_bits);
    for (uint32_t i = thread_index(); i < chunks * BYTE_VALUES; i += block_threads())
        counters[i] = 0;
    block_sync();
    wait_for_previous_kernel();
    allow_next_kernel();
    const uint32_t team = block_threads() >> pass.group_bits;
    if (const uint32_t own = thread_index() / team; own < chunks)
        pass.with_digit_of([&](auto digit_of) {
            visit_chunk(
                pass.from.keys, pass.count, pass.chunk_keys, first + own, team,
                [&](Bits key) { atomic_add(&counters[own * BYTE_VALUES + digit_of(key)], 1U); });
        });
    block_sync();

    const uint32_t digit = thread_index();
    uint32_t total = 0;
    for (uint32_t i = 0; digit < BYTE_VALUES && i < chunks; ++i) {
        const uint32_t count = counters[i * BYTE_VALUES + digit];
        pass.within_group[size_t{first + i} * BYTE_VALUES + digit] =
            2 * total + (count == pass.keys_in(first + i));
        total += count;
    }
    const uint32_t below = block_exclusive_sum(total, wave_totals);
    uint32_t *row = pass.below + size_t{group} * (BYTE_VALUES + 1);
    if (digit < BYTE_VALUES)
        row[digit + 1] = below + total;
    if (digit == 0)
        row[0] = 0;
}

/* For a block of PLAIN_THREADS. Each thread takes a few consecutive groups. */
template <class Bits>
WG_DEVICE void sum_digit(const radix_pass<Bits> &pass, uint32_t digit)
{
    uint64_t *wave_totals = block_shared<uint64_t>();
    const uint32_t each = (pass.groups + PLAIN_THREADS - 1) / PLAIN_THREADS;
    const uint32_t begin = thread_index() * each;
    const uint32_t end = min_of(begin + each, pass.groups);
    const auto below = [&](uint32_t group) {
        return pass.below[group * (BYTE_VALUES + 1) + digit];
    };
    const auto count_in = [&](uint32_t group) {
        return pass.below[group * (BYTE_VALUES + 1) + digit + 1] - below(group);
    };
    wait_for_previous_kernel();
    allow_next_kernel();
    uint64_t lower = 0;
    uint64_t equal = 0;
    for (uint32_t group = begin; group < end; ++group) {
        lower += below(group);
        equal += count_in(group);
    }
    lower = wave_sum(lower);
    if (lane_index() == 0)
        wave_totals[MAX_BLOCK_WAVES + wave_index()] = lower;
    uint64_t start = block_exclusive_sum(equal, wave_totals);
    for (uint32_t wave = 0; wave < PLAIN_THREADS / wave_width(); ++wave)
        start += wave_totals[MAX_BLOCK_WAVES + wave];
    for (uint32_t group = begin; group < end; ++group) {
        pass.group_starts[pass.start_index(group, digit)] = start;
        start += count_in(group);
    }
}

} // namespace wg

#endif
