/* Histograms of 256 columns. Each block counts a chunk of the keys into a row of its own, and
 * whoever needs totals adds up rows: nothing has to be cleared, and no atomic leaves a block. */
#ifndef WG_SORT_HISTOGRAM_CUH
#define WG_SORT_HISTOGRAM_CUH

#include "block/packed.cuh"
#include "block/sums.cuh"
#include "sort/job.cuh"

namespace wg
{

constexpr uint32_t COLUMNS = 256;

/* The whole block calls visit(key) for each key of a chunk, in no order. */
template <class Bits, class Visit>
WG_DEVICE void visit_chunk(const Bits *keys, uint64_t count, uint64_t chunk_keys, uint32_t chunk,
                           Visit visit)
{
    constexpr uint32_t WIDTH = PACK_ITEMS<Bits>;
    constexpr uint32_t BATCH = 4;
    keys += chunk * chunk_keys;
    const uint32_t own = static_cast<uint32_t>(min_of(count - chunk * chunk_keys, chunk_keys));
    const uint32_t head = min_of((WIDTH - packed_array<const Bits>{keys, own}.skew()) % WIDTH, own);
    const uint32_t packs = (own - head) / WIDTH;
    const auto *from = reinterpret_cast<const pack<uint32_t, 4> *>(keys + head);
    WG_NO_UNROLL
    for (uint32_t first = thread_index(); first < packs; first += BATCH * block_threads()) {
        word_pack<Bits> batch[BATCH];
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j)
            batch[j].words = from[min_of(first + j * block_threads(), packs - 1)];
        WG_UNROLL
        for (uint32_t j = 0; j < BATCH; ++j) {
            if (first + j * block_threads() >= packs)
                break;
            WG_UNROLL
            for (uint32_t i = 0; i < WIDTH; ++i)
                visit(batch[j].item(i));
        }
    }
    if (thread_index() < own - packs * WIDTH)
        visit(keys[thread_index() + (thread_index() < head ? 0 : packs * WIDTH)]);
}

/* A counter for each column in each bank, so that no two lanes ever conflict. */
constexpr uint32_t BANKS = 32;
constexpr uint32_t COUNT_DIGITS_BYTES = COLUMNS * BANKS * sizeof(uint32_t);

/* Counts the byte of each code that starts at bit `shift`. */
template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
count_digits(const Bits *keys, uint64_t count, uint64_t chunk_keys, key_coding<Bits> coding,
             uint32_t shift, uint32_t *rows)
{
    uint32_t *counters = block_shared<uint32_t>();
    for (uint32_t i = thread_index(); i < COLUMNS * BANKS; i += block_threads())
        counters[i] = 0;
    block_sync();
    wait_for_previous_kernel();
    allow_next_kernel();
    const uint32_t bank = thread_index() % BANKS;
    visit_chunk(keys, count, chunk_keys, block_index(), [&](Bits key) {
        const uint8_t byte =
            static_cast<uint8_t>(sizeof key == 1 ? key : coding.fold(key) >> shift);
        atomic_add(&counters[byte * BANKS + bank], 1U);
    });
    block_sync();
    if (thread_index() >= COLUMNS)
        return;
    const uint32_t byte = thread_index() ^ static_cast<uint8_t>(coding.flip >> shift);
    uint32_t total = 0;
    WG_UNROLL
    for (uint32_t i = 0; i < BANKS; ++i)
        total += counters[byte * BANKS + (bank ^ i)];
    rows[block_index() * COLUMNS + thread_index()] = total;
}

constexpr uint32_t ROW_THREADS = COLUMNS / 4;

constexpr uint32_t sum_rows_bytes(uint32_t threads)
{
    return threads / ROW_THREADS * COLUMNS * uint32_t{sizeof(uint64_t)};
}

/* The whole block adds up rows that lie `stride` apart. Thread i gets the total of column i, and
 * threads beyond the columns get 0. A barrier must precede the reuse of `shared`. */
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
    for (uint32_t i = 0; thread_index() < COLUMNS && i < teams; ++i)
        total += shared[i * COLUMNS + thread_index()];
    return total;
}

/* A chunk's counts are 32 bits wide. */
constexpr uint64_t MAX_CHUNK_KEYS = uint64_t{1} << 31;

inline uint64_t chunk_keys_for(uint64_t count, uint32_t chunks, uint32_t least)
{
    constexpr uint32_t ALIGNMENT = 128;
    return min_of(max_of(round_up(divide_up(count, chunks), ALIGNMENT), least), MAX_CHUNK_KEYS);
}

} // namespace wg

#endif
