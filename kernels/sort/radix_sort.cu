/* Any keys, a byte at a time from the lowest. Each block takes one chunk of the input through a
 * pass, so that a histogram of the chunks tells it where to write, and it waits for no other. */
#include "block/copy.cuh"
#include "sort/histogram.cuh"
#include "sort/stable_ranks.cuh"

namespace wg
{
namespace
{

template <class Bits>
constexpr uint32_t RADIX_ITEMS = sizeof(Bits) == 8 ? 12 : 16;

template <class Bits>
struct radix_pass {
    sort_arrays<Bits> from;
    sort_arrays<Bits> to;
    uint64_t count;
    uint64_t chunk_keys;
    uint32_t tile_keys;
    uint32_t value_bytes;
    key_coding<Bits> coding;
    uint32_t shift;
    const uint32_t *histogram;

    WG_DEVICE uint32_t digit_of(Bits key) const
    {
        return static_cast<uint8_t>(sizeof key == 1 ? coding.encode(key)
                                                    : coding.encode(key) >> shift);
    }
};

struct alignas(16) radix_header {
    uint64_t next[COLUMNS];    /* where the block's next key with this digit goes */
    uint64_t offsets[COLUMNS]; /* from a place in the sorted tile to that in the output */
    uint64_t wave_totals[MAX_BLOCK_WAVES];
    uint32_t only_digit; /* of the chunk, or COLUMNS */
};

template <class Bits>
WG_DEVICE void find_starts(const radix_pass<Bits> &pass, uint32_t chunk_count, radix_header &header)
{
    uint64_t *shared = reinterpret_cast<uint64_t *>(&header + 1);
    const uint32_t *own = pass.histogram + block_index() * COLUMNS;
    const bool is_only = thread_index() < COLUMNS && own[thread_index()] == chunk_count;
    if (thread_index() == 0)
        header.only_digit = COLUMNS;
    const uint64_t earlier = sum_rows(pass.histogram, block_index(), COLUMNS, shared);
    block_sync();
    const uint64_t rest = sum_rows(own, grid_blocks() - block_index(), COLUMNS, shared);
    const uint64_t start = block_exclusive_sum(earlier + rest, header.wave_totals) + earlier;
    if (thread_index() < COLUMNS)
        header.next[thread_index()] = start;
    if (is_only)
        header.only_digit = thread_index();
    block_sync();
}

template <uint32_t ITEMS, class T>
WG_DEVICE void copy_tile(const tile_rows<ITEMS> &rows, T *to, const T *from)
{
    T items[ITEMS] = {};
    rows.for_items([&](uint32_t row) { items[row] = from[rows.slot(row)]; });
    rows.for_items([&](uint32_t row) { to[rows.slot(row)] = items[row]; });
}

template <class Bits, class Value>
WG_DEVICE void write_tile(const radix_pass<Bits> &pass, uint32_t count, const Bits *keys,
                          const Value *values, const radix_header &header)
{
    Value *to_values = static_cast<Value *>(pass.to.values);
    for (uint32_t i = thread_index(); i < count; i += block_threads()) {
        const Bits key = keys[i];
        const uint64_t place = header.offsets[pass.digit_of(key)] + i;
        pass.to.keys[place] = key;
        if (values)
            to_values[place] = values[i];
    }
}

template <class Bits>
WG_DEVICE void scatter_tile(const radix_pass<Bits> &pass, uint64_t first, uint32_t count,
                            radix_header &header)
{
    constexpr uint32_t ITEMS = RADIX_ITEMS<Bits>;
    const tile_rows<ITEMS> rows(count);
    uint32_t *counters = reinterpret_cast<uint32_t *>(&header + 1);
    Bits *staged_keys =
        reinterpret_cast<Bits *>(counters + block_threads() / wave_width() * COLUMNS / 2);
    void *staged_values = staged_keys + pass.tile_keys;

    Bits keys[ITEMS] = {};
    uint32_t places[ITEMS] = {};
    const Bits *from = pass.from.keys + first + rows.first;
    rows.for_rows([&](uint32_t row) { keys[row] = rows.has(row) ? from[row * wave_width()] : 0; });
    prefetch_share(static_cast<const char *>(pass.from.values) + first * pass.value_bytes,
                   count * pass.value_bytes, thread_index(), block_threads());
    rows.for_rows([&](uint32_t row) { places[row] = pass.digit_of(keys[row]); });
    rank_stably<8>(rows, places, COLUMNS / 2, counters,
                   reinterpret_cast<uint32_t *>(header.wave_totals),
                   [&](uint32_t pair, uint32_t before, uint32_t counts) {
                       const uint32_t start = low_half(before) + high_half(before);
                       uint64_t *next = &header.next[size_t{2} * pair];
                       header.offsets[size_t{2} * pair] = next[0] - start;
                       header.offsets[2 * pair + 1] = next[1] - start - low_half(counts);
                       next[0] += low_half(counts);
                       next[1] += high_half(counts);
                   });
    rows.for_rows([&](uint32_t row) { staged_keys[places[row]] = keys[row]; });

    with_value_type(pass.value_bytes, [&](auto zero) {
        using Value = decltype(zero);
        Value *staged = static_cast<Value *>(staged_values);
        const Value *own = static_cast<const Value *>(pass.from.values) + first + rows.first;
        Value values[ITEMS] = {};
        rows.for_items([&](uint32_t row) { values[row] = own[row * wave_width()]; });
        rows.for_rows([&](uint32_t row) { staged[places[row]] = values[row]; });
        block_sync();
        write_tile(pass, count, staged_keys, staged, header);
    });
    if (sizeof(Bits) > 2 && pass.value_bytes == 0) {
        block_sync();
        write_tile<Bits, uint32_t>(pass, count, staged_keys, nullptr, header);
    }
}

template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
scatter_chunks(radix_pass<Bits> pass)
{
    radix_header &header = *block_shared<radix_header>();
    const uint64_t first = block_index() * pass.chunk_keys;
    const uint32_t count = static_cast<uint32_t>(min_of(pass.count - first, pass.chunk_keys));
    wait_for_previous_kernel();
    allow_next_kernel();
    find_starts(pass, count, header);
    const uint32_t only_digit = header.only_digit;
    for (uint32_t done = 0; done < count; done += pass.tile_keys) {
        const uint32_t tile_count = min_of(count - done, pass.tile_keys);
        if (only_digit == COLUMNS) {
            prefetch_share(pass.from.keys + first + done + tile_count,
                           min_of(count - done - tile_count, pass.tile_keys) *
                               uint32_t{sizeof(Bits)},
                           thread_index(), block_threads());
            scatter_tile(pass, first + done, tile_count, header);
            continue;
        }
        const tile_rows<RADIX_ITEMS<Bits>> rows(tile_count);
        const uint64_t to = header.next[only_digit] + done;
        copy_tile(rows, pass.to.keys + to, pass.from.keys + first + done);
        with_value_type(pass.value_bytes, [&](auto zero) {
            using Value = decltype(zero);
            copy_tile(rows, static_cast<Value *>(pass.to.values) + to,
                      static_cast<const Value *>(pass.from.values) + first + done);
        });
    }
}

} // namespace

template <class Bits>
void radix_sort(const sort_job<Bits> &job, sort_call &call)
{
    const wg_sort_policy &policy = call.policy;
    const uint32_t threads = policy.radix_threads;
    const uint32_t counter_bytes = threads / call.limits.wave_width * COLUMNS * 2;
    const uint32_t item_bytes = uint32_t{sizeof(Bits)} + job.value_bytes;
    const uint32_t room = call.limits.shared_bytes - uint32_t{sizeof(radix_header)} - counter_bytes;

    radix_pass<Bits> pass = {};
    pass.count = job.count;
    pass.chunk_keys = chunk_keys_for(
        job.count, policy.radix_blocks_per_multiprocessor * call.limits.multiprocessors,
        policy.min_radix_block_keys);
    /* So that only a chunk's last tile has padding. */
    pass.tile_keys =
        min_of(min_of(policy.max_radix_tile_keys, threads * RADIX_ITEMS<Bits>), room / item_bytes) /
        MAX_PADDING * MAX_PADDING;
    pass.value_bytes = job.value_bytes;
    pass.coding = job.coding;
    const uint32_t chunks = static_cast<uint32_t>(divide_up(job.count, pass.chunk_keys));
    uint32_t *histogram = call.scratch.take<uint32_t>(uint64_t{chunks} * COLUMNS);
    pass.histogram = histogram;
    const uint32_t shared_bytes =
        uint32_t{sizeof(radix_header)} +
        max_of(counter_bytes + pass.tile_keys * item_bytes, sum_rows_bytes(threads));

    const sort_arrays<Bits> spare = sizeof(Bits) > 1 ? take_spare_arrays(job, call) : job.result;
    pass.to = job.input;
    for (uint32_t byte = 0; byte < sizeof(Bits); ++byte) {
        pass.from = pass.to;
        pass.to = byte % 2 ? job.result : spare;
        pass.shift = 8 * byte;
        call.launch(count_digits<Bits>,
                    {chunks, policy.count_threads, COUNT_DIGITS_BYTES, byte > 0}, pass.from.keys,
                    job.count, pass.chunk_keys, job.coding, pass.shift, histogram);
        call.launch(scatter_chunks<Bits>, {chunks, threads, shared_bytes, true}, pass);
    }
}

template void radix_sort(const sort_job<uint8_t> &, sort_call &);
template void radix_sort(const sort_job<uint16_t> &, sort_call &);
template void radix_sort(const sort_job<uint32_t> &, sort_call &);
template void radix_sort(const sort_job<uint64_t> &, sort_call &);

} // namespace wg
