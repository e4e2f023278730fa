/* The counting sort's second kernel, which adds up the counts and writes the result. */
#ifndef WG_SORT_COUNTING_FILL_CUH
#define WG_SORT_COUNTING_FILL_CUH

#include "common/cache_lines.cuh"
#include "sort/counting/counts.cuh"

namespace wg
{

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
struct fill_piece {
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
    fill_piece own;
};

/* Finds this block's piece. Each group is cut into equal pieces of at most 2^piece_bits keys,
 * and the pieces of all groups are numbered in order. Its count is 0 if there is none left. */
WG_DEVICE fill_piece find_piece(const code_counts &counted, uint32_t piece_bits,
                                fill_header &header)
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
fill_pieces(sort_params<Bits> params, code_counts counted, uint32_t piece_bits)
{
    fill_header &header = *block_shared<fill_header>();
    wait_for_previous_kernel();
    allow_next_kernel();
    fill_piece own = {0, uint64_t{block_index()} << piece_bits, 0, 0};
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

} // namespace wg

#endif
