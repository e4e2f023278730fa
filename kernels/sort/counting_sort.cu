/* 8- and 16-bit keys alone: count how often each value occurs, then write that many of each.
 * The values form groups of 256, of which 8-bit keys have one. */
#include "sort/histogram.cuh"

namespace wg
{
namespace
{

constexpr uint32_t WIDE_VALUES = COLUMNS * COLUMNS;

struct counts {
    uint32_t *of_values; /* a row for each chunk */
    uint32_t *of_groups; /* likewise; only for 16-bit keys */
    uint32_t chunks;
};

/* Leaves gaps, so that values which differ only in their high bits fall into different banks. */
WG_ANYWHERE uint32_t counter_of(uint32_t value)
{
    return value * 33827 >> 15;
}

/* Shared memory cannot count all 16-bit values, so a chunk is read by one block for each slice. */
WG_KERNEL(MAX_BLOCK_THREADS)
count_slices(sort_job<uint16_t> job, uint64_t chunk_keys, uint32_t slice_values, counts counted)
{
    allow_next_kernel();
    uint32_t *counters = block_shared<uint32_t>();
    const uint32_t slices = WIDE_VALUES / slice_values;
    const uint32_t chunk = block_index() / slices;
    const uint32_t first = block_index() % slices * slice_values;
    for (uint32_t i = thread_index(); i < counter_of(slice_values); i += block_threads())
        counters[i] = 0;
    block_sync();
    const uint32_t to_slice = job.coding.flip ^ first;
    visit_chunk(job.input.keys, job.count, chunk_keys, chunk, [&](uint16_t key) {
        if ((key ^ to_slice) < slice_values)
            atomic_add(&counters[counter_of(key ^ to_slice)], 1U);
    });
    block_sync();
    for (uint32_t group = wave_index(); group < slice_values / COLUMNS;
         group += block_threads() / wave_width()) {
        uint32_t total = 0;
        for (uint32_t column = 0; column < COLUMNS; column += wave_width()) {
            const uint32_t value = group * COLUMNS + column + lane_index();
            const uint32_t count = counters[counter_of(value)];
            counted.of_values[chunk * WIDE_VALUES + first + value] = count;
            total += count;
        }
        total = wave_total(total);
        if (lane_index() == 0)
            counted.of_groups[chunk * COLUMNS + first / COLUMNS + group] = total;
    }
}

/* What one block writes: a range of the keys of one group. */
struct piece {
    uint64_t group_first;
    uint64_t first; /* within the group */
    uint32_t count;
    uint32_t group;
};

struct alignas(16) fill_header {
    uint32_t ends[COLUMNS]; /* of the runs, within the piece */
    uint64_t wave_totals[MAX_BLOCK_WAVES];
    uint32_t wave_pieces[MAX_BLOCK_WAVES];
    piece own;
};

/* A group is cut into pieces of 2^piece_bits keys, and the pieces are numbered through. */
WG_DEVICE piece find_piece(const counts &counted, uint32_t piece_bits, fill_header &header)
{
    if (thread_index() == 0)
        header.own.count = 0;
    const uint64_t total = sum_rows(counted.of_groups, counted.chunks, COLUMNS,
                                    reinterpret_cast<uint64_t *>(&header + 1));
    const uint64_t piece_keys = uint64_t{1} << piece_bits;
    const uint32_t pieces = static_cast<uint32_t>((total + piece_keys - 1) >> piece_bits);
    const uint64_t group_first = block_exclusive_sum(total, header.wave_totals);
    const uint32_t own = block_index() - block_exclusive_sum(pieces, header.wave_pieces);
    if (own < pieces)
        header.own = {group_first, own * piece_keys,
                      static_cast<uint32_t>(min_of(total - own * piece_keys, piece_keys)),
                      thread_index()};
    block_sync();
    return header.own;
}

/* Follows ascending places through the runs of equal keys. */
template <class Bits>
struct run_cursor {
    const uint32_t *ends;
    Bits flip; /* from a column to its key */
    uint32_t end = 0;
    Bits key = 0;

    WG_DEVICE Bits key_at(uint32_t place)
    {
        if (place < end)
            return key;
        uint32_t column = 0;
        WG_UNROLL
        for (uint32_t step = COLUMNS / 2; step > 0; step /= 2)
            column += ends[column + step - 1] <= place ? step : 0;
        end = ends[column];
        return key = static_cast<Bits>(column ^ flip);
    }

    WG_DEVICE full_pack<Bits> pack_at(uint32_t place)
    {
        constexpr uint32_t WORD_ITEMS = 4 / sizeof(Bits);
        const uint32_t word = key_at(place) * (~0U / static_cast<Bits>(~0U));
        pack<uint32_t, 4> words = {{word, word, word, word}};
        if (place + PACK_ITEMS < Bits >> end) {
            words = {};
            WG_UNROLL
            for (uint32_t j = 0; j < PACK_ITEMS<Bits>; ++j)
                words.at[j / WORD_ITEMS] |= uint32_t{key_at(place + j)}
                                            << j % WORD_ITEMS * 8 * sizeof(Bits);
        }
        return bit_cast<full_pack<Bits>>(words);
    }
};

template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
fill_pieces(sort_job<Bits> job, counts counted, uint32_t piece_bits)
{
    fill_header &header = *block_shared<fill_header>();
    wait_for_previous_kernel();
    piece own = {0, uint64_t{block_index()} << piece_bits, 0, 0};
    if constexpr (sizeof(Bits) == 1)
        own.count = static_cast<uint32_t>(min_of(job.count - own.first, 1U << piece_bits));
    else
        own = find_piece(counted, piece_bits, header);
    if (own.count == 0)
        return;

    const uint64_t total =
        sum_rows(counted.of_values + own.group * COLUMNS, counted.chunks, 1U << 8 * sizeof(Bits),
                 reinterpret_cast<uint64_t *>(&header + 1));
    const uint64_t end = block_exclusive_sum(total, header.wave_totals) + total;
    if (thread_index() < COLUMNS)
        header.ends[thread_index()] =
            static_cast<uint32_t>(min_of(max_of(end, own.first) - own.first, own.count));
    block_sync();

    const run_cursor<Bits> start = {header.ends,
                                    static_cast<Bits>(own.group * COLUMNS ^ job.coding.flip)};
    run_cursor<Bits> cursor = start;
    write_items(
        job.result.keys + own.group_first + own.first, own.count,
        [&](uint32_t place) { return run_cursor<Bits>{start}.key_at(place); },
        [&](uint32_t place) { return cursor.pack_at(place); });
}

counts count_values(const sort_job<uint8_t> &job, sort_call &call)
{
    const uint64_t chunk_keys =
        chunk_keys_for(job.count, call.limits.multiprocessors, call.policy.min_count_block_keys);
    const uint32_t chunks = static_cast<uint32_t>(divide_up(job.count, chunk_keys));
    const counts counted = {call.scratch.take<uint32_t>(uint64_t{chunks} * COLUMNS), nullptr,
                            chunks};
    call.launch(count_digits<uint8_t>, {chunks, call.policy.count_threads, COUNT_DIGITS_BYTES},
                job.input.keys, job.count, chunk_keys, job.coding, 0, counted.of_values);
    return counted;
}

counts count_values(const sort_job<uint16_t> &job, sort_call &call)
{
    const uint32_t multiprocessors = call.limits.multiprocessors;
    uint32_t slice_values = call.policy.max_slice_values;
    while (4 * counter_of(slice_values) > call.limits.shared_bytes)
        slice_values /= 2;
    /* A chunk's row is 256 KB, so a chunk is worth having only with many keys. */
    const uint64_t chunk_keys =
        chunk_keys_for(job.count, max_of(multiprocessors * slice_values / WIDE_VALUES, 1),
                       4 * call.policy.min_count_block_keys);
    const uint32_t chunks = static_cast<uint32_t>(divide_up(job.count, chunk_keys));
    while (slice_values > COLUMNS && 2 * chunks * (WIDE_VALUES / slice_values) <= multiprocessors)
        slice_values /= 2;
    const counts counted = {call.scratch.take<uint32_t>(uint64_t{chunks} * WIDE_VALUES),
                            call.scratch.take<uint32_t>(uint64_t{chunks} * COLUMNS), chunks};
    call.launch(count_slices,
                {chunks * (WIDE_VALUES / slice_values), call.policy.count_threads,
                 4 * counter_of(slice_values)},
                job, chunk_keys, slice_values, counted);
    return counted;
}

} // namespace

template <class Bits>
void counting_sort(const sort_job<Bits> &job, sort_call &call)
{
    const wg_sort_policy &policy = call.policy;
    const counts counted = count_values(job, call);
    const uint32_t piece_bits = log2_up(chunk_keys_for(
        job.count, policy.fill_blocks_per_multiprocessor * call.limits.multiprocessors,
        policy.min_fill_keys));
    /* Each group may end in a short piece. */
    const uint64_t pieces = min_of(divide_up(job.count, uint64_t{1} << piece_bits) +
                                       (sizeof(Bits) == 1 ? 0 : COLUMNS - 1),
                                   job.count);
    call.launch(fill_pieces<Bits>,
                {static_cast<uint32_t>(pieces), policy.fill_threads,
                 uint32_t{sizeof(fill_header)} + sum_rows_bytes(policy.fill_threads), true},
                job, counted, piece_bits);
}

template void counting_sort(const sort_job<uint8_t> &, sort_call &);
template void counting_sort(const sort_job<uint16_t> &, sort_call &);

} // namespace wg
