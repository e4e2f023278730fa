/* Counting sort, for keys of 8 or 16 bits without values. The first kernel counts how often each
 * code occurs in each chunk of the input. The second adds up those counts, and writes that many
 * copies of each key. No key is moved.
 *
 * Codes form groups of 256 by their high byte, so 8-bit keys have one group. A block of the
 * second kernel writes a piece of one group, and so needs only that group's 256 counts.
 *
 * The -0 and +0 of 16-bit floats are counted apart. If both occur, a third kernel writes them again
 * in the order of the input. */
#include "common/cache_lines.cuh"
#include "sort/histogram.cuh"
#include "sort/signed_zeros.cuh"

namespace wg
{
namespace
{

constexpr uint32_t WIDE_VALUES = BYTE_VALUES * BYTE_VALUES;

struct counts {
    uint32_t *of_values; /* [chunk][code] */
    uint32_t *of_groups; /* [chunk][group]; only for 16-bit keys */
    uint32_t chunks;
    uint64_t chunk_keys;
};

/* Each byte value has a counter in every bank of shared memory, so no two lanes ever conflict. */
constexpr uint32_t BANKS = 32;

WG_KERNEL(MAX_BLOCK_THREADS)
count_bytes(sort_params<uint8_t> params, counts counted)
{
    allow_next_kernel();
    uint32_t *counters = block_shared<uint32_t>();
    for (uint32_t i = thread_index(); i < BYTE_VALUES * BANKS; i += block_threads())
        counters[i] = 0;
    block_sync();
    const uint32_t bank = thread_index() % BANKS;
    visit_chunk(params.input.keys, params.count, counted.chunk_keys, block_index(), block_threads(),
                [&](uint8_t key) { atomic_add(&counters[key * BANKS + bank], 1U); });
    block_sync();
    if (thread_index() >= BYTE_VALUES)
        return;
    uint32_t total = 0;
    WG_UNROLL
    for (uint32_t i = 0; i < BANKS; ++i)
        total += counters[(thread_index() ^ params.encoding.flip) * BANKS + (bank ^ i)];
    counted.of_values[block_index() * BYTE_VALUES + thread_index()] = total;
}

/* The counter of a 16-bit code. The multiplier leaves a gap about every 31 counters, so codes
 * that differ only in their high bits fall into different banks. */
WG_ANYWHERE constexpr uint32_t counter_of(uint32_t value)
{
    return value * 33827 >> 15;
}

constexpr uint32_t slice_bytes(uint32_t values)
{
    return 4 * (counter_of(values) + 1);
}

/* Between a float and a signed integer of the same order, in either direction. -0 becomes -1. */
WG_DEVICE uint16_t fold_half(uint16_t bits)
{
    return bits & SIGN_BIT<uint16_t> ? bits ^ 0x7FFF : bits;
}

/* Shared memory cannot hold counters for all 16-bit codes. The codes are therefore cut into
 * slices, and each chunk is read by one block for each slice. */
template <bool IS_FLOAT>
WG_KERNEL(MAX_BLOCK_THREADS)
count_slices(sort_params<uint16_t> params, uint32_t slice_values, counts counted)
{
    allow_next_kernel();
    uint32_t *counters = block_shared<uint32_t>();
    const uint32_t slices = WIDE_VALUES / slice_values;
    const uint32_t chunk = block_index() / slices;
    const uint32_t first = block_index() % slices * slice_values;
    for (uint32_t i = thread_index(); i < counter_of(slice_values); i += block_threads())
        counters[i] = 0;
    block_sync();
    const uint32_t to_slice = params.encoding.flip ^ first;
    /* Keys of other slices go to one spare counter, which costs less than a branch. */
    visit_chunk(params.input.keys, params.count, counted.chunk_keys, chunk, block_threads(),
                [&](uint16_t key) {
                    key = IS_FLOAT ? fold_half(params.nans(key)) : key;
                    atomic_add(&counters[counter_of(min_of(key ^ to_slice, slice_values))], 1U);
                });
    block_sync();
    for (uint32_t group = wave_index(); group < slice_values / BYTE_VALUES;
         group += block_threads() / wave_width()) {
        uint32_t total = 0;
        for (uint32_t column = 0; column < BYTE_VALUES; column += wave_width()) {
            const uint32_t value = group * BYTE_VALUES + column + lane_index();
            const uint32_t count = counters[counter_of(value)];
            counted.of_values[chunk * WIDE_VALUES + first + value] = count;
            total += count;
        }
        total = wave_total(total);
        if (lane_index() == 0)
            counted.of_groups[chunk * BYTE_VALUES + first / BYTE_VALUES + group] = total;
    }
}

constexpr uint32_t ROW_THREADS = BYTE_VALUES / 4;

constexpr uint32_t sum_rows_bytes(uint32_t threads)
{
    return threads / ROW_THREADS * BYTE_VALUES * uint32_t{sizeof(uint64_t)};
}

/* The whole block adds up rows of 256 counts that lie `stride` apart. Thread i gets the total of
 * column i, and threads from 256 on get 0. A barrier must precede the reuse of `shared`. */
WG_DEVICE uint64_t sum_rows(const uint32_t *rows, uint32_t row_count, uint32_t stride,
                            uint64_t *shared)
{
    constexpr uint32_t BATCH = 4;
    using quad = pack<uint32_t, 4>;
    const uint32_t teams = min_of(block_threads() / ROW_THREADS, row_count);
    const uint32_t team = thread_index() / ROW_THREADS;
    const uint32_t *own = rows + thread_index() % ROW_THREADS * 4;
    pack<uint64_t, 4> sums = {};
    for (uint32_t first = team; team < teams && first < row_count; first += BATCH * teams) {
        quad batch[BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            batch[j] = first + j * teams < row_count
                           ? *reinterpret_cast<const quad *>(own + (first + j * teams) * stride)
                           : quad{};
        WG_UNROLL
        for (uint32_t j = 0; j < 4 * BATCH; ++j)
            sums.at[j % 4] += batch[j / 4].at[j % 4];
    }
    reinterpret_cast<pack<uint64_t, 4> *>(shared)[thread_index()] = sums;
    block_sync();
    uint64_t total = 0;
    for (uint32_t i = 0; thread_index() < BYTE_VALUES && i < teams; ++i)
        total += shared[i * BYTE_VALUES + thread_index()];
    return total;
}

/* What one block writes: a range of the keys of one group. */
struct piece {
    uint64_t group_first;
    uint64_t first; /* within the group */
    uint32_t count;
    uint32_t group;
};

/* A run of equal keys in the result. */
struct alignas(8) key_run {
    uint32_t end; /* within the piece */
    uint32_t key;
};

struct alignas(16) fill_header {
    key_run runs[BYTE_VALUES];
    uint64_t wave_totals[MAX_BLOCK_WAVES];
    uint32_t wave_pieces[MAX_BLOCK_WAVES];
    piece own;
};

/* Finds this block's piece. Each group is cut into equal pieces of at most 2^piece_bits keys,
 * and the pieces of all groups are numbered in order. Its count is 0 if there is none left. */
WG_DEVICE piece find_piece(const counts &counted, uint32_t piece_bits, fill_header &header)
{
    if (thread_index() == 0)
        header.own.count = 0;
    const uint64_t total = sum_rows(counted.of_groups, counted.chunks, BYTE_VALUES,
                                    reinterpret_cast<uint64_t *>(&header + 1));
    const uint32_t pieces =
        static_cast<uint32_t>((total + (uint64_t{1} << piece_bits) - 1) >> piece_bits);
    const uint64_t group_first = block_exclusive_sum(total, header.wave_totals);
    const uint32_t own = block_index() - block_exclusive_sum(pieces, header.wave_pieces);
    if (own < pieces) {
        const uint64_t each = divide_up(total, pieces);
        const uint64_t first = min_of(own * each, total);
        header.own = {group_first, first, static_cast<uint32_t>(min_of(total - first, each)),
                      thread_index()};
    }
    block_sync();
    return header.own;
}

/* Finds the run that holds a place of the piece, for places that only increase. Runs that end
 * before the piece are empty, and `seek` skips them; all others have keys. */
template <class Bits>
struct run_cursor {
    const key_run *runs;
    uint32_t at;
    key_run current;

    WG_DEVICE void seek(uint32_t place)
    {
        if (place >= current.end)
            current = runs[++at];
        if (place < current.end)
            return;
        at = 0;
        WG_UNROLL
        for (uint32_t step = BYTE_VALUES / 2; step > 0; step /= 2)
            at += runs[at + step - 1].end <= place ? step : 0;
        current = runs[at];
    }

    WG_DEVICE pack<uint32_t, 4> pack_at(uint32_t place)
    {
        constexpr uint32_t WORD_ITEMS = 4 / sizeof(Bits);
        seek(place);
        const uint32_t word = current.key * (~0U / static_cast<Bits>(~0U));
        pack<uint32_t, 4> words = {{word, word, word, word}};
        if (current.end - place < PACK_ITEMS<Bits>) {
            words = {};
            WG_UNROLL
            for (uint32_t j = 0; j < PACK_ITEMS<Bits>; ++j) {
                if (place + j >= current.end)
                    current = runs[++at];
                words.at[j / WORD_ITEMS] |= current.key << j % WORD_ITEMS * 8 * sizeof(Bits);
            }
        }
        return words;
    }
};

template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
fill_pieces(sort_params<Bits> params, counts counted, uint32_t piece_bits)
{
    fill_header &header = *block_shared<fill_header>();
    wait_for_previous_kernel();
    allow_next_kernel();
    piece own = {0, uint64_t{block_index()} << piece_bits, 0, 0};
    if constexpr (sizeof(Bits) == 1)
        own.count = static_cast<uint32_t>(min_of(params.count - own.first, 1U << piece_bits));
    else
        own = find_piece(counted, piece_bits, header);
    if (own.count == 0)
        return;

    const uint64_t total =
        sum_rows(counted.of_values + own.group * BYTE_VALUES, counted.chunks,
                 1U << 8 * sizeof(Bits), reinterpret_cast<uint64_t *>(&header + 1));
    /* One scan counts two things: the keys before this one in its low bits, and the runs before
     * it in its high bits. */
    constexpr uint64_t ONE_RUN = uint64_t{1} << 54;
    if (thread_index() < BYTE_VALUES)
        header.runs[thread_index()].end = own.count;
    const uint64_t before = block_exclusive_sum(total + (total ? ONE_RUN : 0), header.wave_totals);
    const uint64_t end = max_of(before % ONE_RUN + total, own.first) - own.first;
    Bits key = params.encoding.decode(static_cast<Bits>(own.group * BYTE_VALUES + thread_index()));
    if constexpr (sizeof(Bits) == 2)
        key = params.encoding.is_float() ? fold_half(key) : key;
    if (total > 0)
        header.runs[before / ONE_RUN] = {static_cast<uint32_t>(min_of(end, own.count)), key};
    block_sync();

    const run_cursor<Bits> start = {header.runs, 0, header.runs[0]};
    run_cursor<Bits> cursor = start;
    Bits *to = params.result.keys + own.group_first + own.first;
    split_at_line(to, own.count, [&](uint32_t first, uint32_t count) {
        write_items(
            to + first, count,
            [&](uint32_t i) {
                run_cursor<Bits> once = start;
                once.seek(first + i);
                return static_cast<Bits>(once.current.key);
            },
            [&](uint32_t i) { return cursor.pack_at(first + i); });
    });
}

/* A block for each chunk. In either direction, the zeros have the two codes in the middle. */
WG_KERNEL(MAX_BLOCK_THREADS)
order_zeros(sort_params<uint16_t> params, counts counted)
{
    constexpr uint32_t MIDDLE = WIDE_VALUES / 2;
    uint64_t *wave_totals = block_shared<uint64_t>();
    /* The counts can be read before the wait, since the previous kernel has waited for them. */
    uint64_t firsts = 0;
    uint64_t seconds = 0;
    uint64_t before = 0;
    for (uint32_t chunk = thread_index(); chunk < counted.chunks; chunk += block_threads()) {
        const uint32_t *zeros = counted.of_values + size_t{chunk} * WIDE_VALUES + MIDDLE - 1;
        firsts += zeros[0];
        seconds += zeros[1];
        /* The sum of the groups below counts the first kind of zero too. */
        before += (chunk < block_index() ? uint64_t{zeros[0]} + zeros[1] : 0) - zeros[0];
    }
    for (uint32_t i = thread_index(); i < counted.chunks * BYTE_VALUES; i += block_threads())
        before += i % BYTE_VALUES < BYTE_VALUES / 2 ? counted.of_groups[i] : 0;
    firsts = block_total(firsts, wave_totals);
    seconds = block_total(seconds, wave_totals + MAX_BLOCK_WAVES);
    before = block_total(before, wave_totals + size_t{2} * MAX_BLOCK_WAVES);
    wait_for_previous_kernel();
    const uint64_t first = block_index() * counted.chunk_keys;
    if (firsts > 0 && seconds > 0)
        copy_zeros(params.result.keys + before, params.input.keys + first,
                   static_cast<uint32_t>(min_of(params.count - first, counted.chunk_keys)),
                   block_shared<uint32_t>());
}

counts count_values(const sort_params<uint8_t> &params, sort_call &call)
{
    const uint64_t chunk_keys =
        chunk_keys_for(params.count, call.limits.multiprocessors, call.policy.min_count_block_keys);
    const uint32_t chunks = static_cast<uint32_t>(divide_up(params.count, chunk_keys));
    const counts counted = {call.scratch.take<uint32_t>(uint64_t{chunks} * BYTE_VALUES), nullptr,
                            chunks, chunk_keys};
    call.launch(count_bytes,
                {chunks, call.policy.count_threads, BYTE_VALUES * BANKS * sizeof(uint32_t)}, params,
                counted);
    return counted;
}

counts count_values(const sort_params<uint16_t> &params, sort_call &call)
{
    const uint32_t multiprocessors = call.limits.multiprocessors;
    uint32_t slice_values = call.policy.max_slice_values;
    while (slice_bytes(slice_values) > call.limits.shared_bytes)
        slice_values /= 2;
    /* The counts of one chunk take 256 KB, so a chunk pays only if it has many keys. */
    const uint64_t chunk_keys =
        chunk_keys_for(params.count, max_of(multiprocessors * slice_values / WIDE_VALUES, 1),
                       2 * call.policy.min_count_block_keys);
    const uint32_t chunks = static_cast<uint32_t>(divide_up(params.count, chunk_keys));
    while (slice_values > BYTE_VALUES &&
           2 * chunks * (WIDE_VALUES / slice_values) <= multiprocessors)
        slice_values /= 2;
    const counts counted = {call.scratch.take<uint32_t>(uint64_t{chunks} * WIDE_VALUES),
                            call.scratch.take<uint32_t>(uint64_t{chunks} * BYTE_VALUES), chunks,
                            chunk_keys};
    call.launch(params.encoding.is_float() ? count_slices<true> : count_slices<false>,
                {chunks * (WIDE_VALUES / slice_values), call.policy.count_threads,
                 slice_bytes(slice_values)},
                params, slice_values, counted);
    return counted;
}

} // namespace

template <class Bits>
void counting_sort(const sort_params<Bits> &params, sort_call &call)
{
    const wg_sort_policy &policy = call.policy;
    call.note_path("sort/counting");
    const counts counted = count_values(params, call);
    const uint32_t blocks = policy.fill_blocks_per_multiprocessor * call.limits.multiprocessors;
    const uint32_t piece_bits = log2_up(min_of(max_of(params.count / blocks, policy.min_fill_keys),
                                               policy.max_fill_bytes / sizeof(Bits)));
    /* Each group may end in a short piece. */
    const uint64_t pieces = min_of(divide_up(params.count, uint64_t{1} << piece_bits) +
                                       (sizeof(Bits) == 1 ? 0 : BYTE_VALUES - 1),
                                   params.count);
    call.launch(fill_pieces<Bits>,
                {static_cast<uint32_t>(pieces), policy.fill_threads,
                 uint32_t{sizeof(fill_header)} + sum_rows_bytes(policy.fill_threads), true},
                params, counted, piece_bits);
    if constexpr (sizeof(Bits) == 2)
        if (params.encoding.is_float())
            call.launch(order_zeros,
                        {counted.chunks, policy.count_threads,
                         3 * MAX_BLOCK_WAVES * sizeof(uint64_t), true},
                        params, counted);
}

template void counting_sort(const sort_params<uint8_t> &, sort_call &);
template void counting_sort(const sort_params<uint16_t> &, sort_call &);

} // namespace wg
