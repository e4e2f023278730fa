/* Any keys, a byte at a time from the lowest. A histogram of each block's chunk tells it where to
 * write, so it waits for no other. A chunk is one tile if scratch allows: blocks that run together
 * then write next to each other, which doubles the memory's speed. */
#include "sort/radix_offsets.cuh"
#include "sort/stable_ranks.cuh"

namespace wg
{
namespace
{

constexpr uint32_t RADIX_ITEMS = 16;
using radix_rows = tile_rows<RADIX_ITEMS>;

/* Shared memory has this, the waves' counters, the sorted keys, their slots, and the values. */
struct alignas(16) radix_header {
    uint64_t next[COLUMNS];    /* where the block's next key with this digit goes */
    uint64_t offsets[COLUMNS]; /* from a place in the sorted tile to that in the output */
    uint32_t wave_totals[MAX_BLOCK_WAVES + 1];
    uint32_t only_digit; /* of the chunk, or COLUMNS */
};

template <class Bits>
struct radix_tile {
    const radix_pass<Bits> &pass;
    radix_header &header;
    uint64_t first;
    radix_rows rows;
    uint32_t *counters = reinterpret_cast<uint32_t *>(&header + 1);
    Bits *sorted_keys = reinterpret_cast<Bits *>(counters + block_threads() / wave_width() * COLUMNS / 2);
    uint16_t *slots = reinterpret_cast<uint16_t *>(sorted_keys + pass.tile_keys);
    const void *values = nullptr; /* in the order of the input */

    WG_DEVICE void load(Bits (&keys)[RADIX_ITEMS])
    {
        const Bits *from = pass.from.keys + first + rows.first;
        rows.for_items([&](uint32_t row) { keys[row] = from[size_t{row} * wave_width()]; });
        with_value_type(pass.value_bytes, [&](auto zero) {
            using Value = decltype(zero);
            char *shared = reinterpret_cast<char *>(slots + pass.tile_keys);
            values = stage_items<Value>(shared, {static_cast<const Value *>(pass.from.values), pass.count},
                                        first, rows.count);
        });
    }

    WG_DEVICE void copy(const Bits (&keys)[RADIX_ITEMS], uint64_t to) const
    {
        rows.store(pass.to.keys + to, [&](uint32_t row) { return keys[row]; });
        wait_for_copies();
        block_sync();
        with_value_type(pass.value_bytes, [&](auto zero) {
            using Value = decltype(zero);
            rows.store(static_cast<Value *>(pass.to.values) + to, [&](uint32_t row) {
                return static_cast<const Value *>(values)[rows.slot(row)];
            });
        });
    }

    WG_DEVICE void sort(const Bits (&keys)[RADIX_ITEMS]) const
    {
        uint32_t places[RADIX_ITEMS] = {};
        rows.for_rows([&](uint32_t row) { places[row] = pass.digit_of(keys[row]); });
        rank_stably<8>(rows, places, COLUMNS / 2, counters, header.wave_totals,
                       [&](uint32_t pair, uint32_t before, uint32_t counts) {
                           const uint32_t start = low_half(before) + high_half(before);
                           uint64_t *next = &header.next[size_t{2} * pair];
                           uint64_t *offsets = &header.offsets[size_t{2} * pair];
                           offsets[0] = next[0] - start;
                           offsets[1] = next[1] - start - low_half(counts);
                           next[0] += low_half(counts);
                           next[1] += high_half(counts);
                       });
        rows.for_rows([&](uint32_t row) {
            sorted_keys[places[row]] = keys[row];
            if (sizeof(Bits) <= 2 || values)
                slots[places[row]] = static_cast<uint16_t>(rows.slot(row));
        });
        wait_for_copies();
        block_sync();
    }

    /* Calls write(place in the sorted tile, place in the output) for each key that it has written. */
    template <class Write>
    WG_DEVICE void scatter(Write write) const
    {
        for (uint32_t i = thread_index(); i < rows.count; i += block_threads()) {
            const Bits key = sorted_keys[i];
            const uint64_t place = header.offsets[pass.digit_of(key)] + i;
            pass.to.keys[place] = key;
            write(i, place);
        }
    }

    WG_DEVICE void scatter() const
    {
        if (sizeof(Bits) > 2 && !values)
            scatter([](uint32_t /*i*/, uint64_t /*place*/) {});
        with_value_type(pass.value_bytes, [&](auto zero) {
            using Value = decltype(zero);
            scatter([&](uint32_t i, uint64_t place) {
                static_cast<Value *>(pass.to.values)[place] = static_cast<const Value *>(values)[slots[i]];
            });
        });
    }
};

template <class Bits>
WG_DEVICE void load_starts(const radix_pass<Bits> &pass, radix_header &header)
{
    if (thread_index() < COLUMNS) {
        const uint32_t within = pass.within_group[size_t{block_index()} * COLUMNS + thread_index()];
        header.next[thread_index()] =
            pass.group_starts[(block_index() >> pass.group_bits) * COLUMNS + thread_index()] + within / 2;
        if (within % 2 == 1)
            header.only_digit = thread_index();
    }
    block_sync();
}

template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
scatter_chunks(radix_pass<Bits> pass)
{
    radix_header &header = *block_shared<radix_header>();
    const uint32_t count = pass.keys_in(block_index());
    if (thread_index() == 0)
        header.only_digit = COLUMNS;
    WG_NO_UNROLL
    for (uint32_t done = 0; done < count; done += pass.tile_keys) {
        radix_tile<Bits> tile = {pass, header, block_index() * pass.chunk_keys + done,
                                 radix_rows(min_of(count - done, pass.tile_keys))};
        Bits keys[RADIX_ITEMS] = {};
        block_sync();
        /* The keys are older than the previous kernel, which has waited for them. */
        tile.load(keys);
        if (done == 0) {
            wait_for_previous_kernel();
            allow_next_kernel();
            load_starts(pass, header);
        }
        if (header.only_digit < COLUMNS) {
            tile.copy(keys, header.next[header.only_digit] + done);
        } else {
            tile.sort(keys);
            tile.scatter();
        }
    }
}

/* Sizes tiles, chunks and groups. Returns the shape of the scatter. */
template <class Bits>
launch_shape plan_pass(radix_pass<Bits> &pass, const sort_call &call)
{
    const wg_sort_policy &policy = call.policy;
    const uint32_t blocks_at_once = 2 * call.limits.multiprocessors;
    const uint32_t fixed_bytes = uint32_t{sizeof(radix_header)} + PACK_BYTES +
                                 policy.radix_threads / call.limits.wave_width * COLUMNS * 2;
    const uint32_t item_bytes =
        uint32_t{sizeof(Bits)} + (pass.value_bytes > 0 ? 2 + pass.value_bytes : 0);
    const uint32_t room = min_of(call.limits.shared_bytes, policy.max_radix_tile_bytes) - fixed_bytes;
    /* Whole groups of rows, so that only a chunk's last tile has padding. */
    const uint64_t wanted = round_up(
        max_of(pass.count / blocks_at_once, policy.min_radix_tile_keys), MAX_PADDING);
    pass.tile_keys = static_cast<uint32_t>(
        min_of(wanted, min_of(policy.radix_threads * RADIX_ITEMS, room / item_bytes) / MAX_PADDING * MAX_PADDING));
    pass.chunk_keys = round_up(divide_up(pass.count, policy.max_radix_blocks), pass.tile_keys);
    pass.chunks = static_cast<uint32_t>(divide_up(pass.count, pass.chunk_keys));
    pass.group_bits = min_of(log2_down(pass.chunks / call.limits.multiprocessors),
                             log2_down(policy.radix_threads / MIN_WAVE_WIDTH));
    pass.groups = static_cast<uint32_t>(divide_up(pass.chunks, 1U << pass.group_bits));
    return {pass.chunks, policy.radix_threads, fixed_bytes + pass.tile_keys * item_bytes, true};
}

} // namespace

template <class Bits>
void radix_sort(const sort_job<Bits> &job, sort_call &call)
{
    radix_pass<Bits> pass = {};
    pass.count = job.count;
    pass.value_bytes = job.value_bytes;
    pass.coding = job.coding;
    const launch_shape shape = plan_pass(pass, call);
    pass.within_group = call.scratch.take<uint32_t>(uint64_t{pass.chunks} * COLUMNS);
    pass.below = call.scratch.take<uint32_t>(uint64_t{pass.groups} * (COLUMNS + 1));
    pass.group_starts = call.scratch.take<uint64_t>(uint64_t{pass.groups} * COLUMNS);
    const sort_arrays<Bits> spare = sizeof(Bits) > 1 ? take_spare_arrays(job, call) : job.result;
    pass.to = job.input;
    for (uint32_t byte = 0; byte < sizeof(Bits); ++byte) {
        pass.from = pass.to;
        pass.to = byte % 2 ? job.result : spare;
        pass.shift = 8 * byte;
        call.launch(count_group<Bits>,
                    {pass.groups, shape.threads, count_group_bytes(pass.group_bits), byte > 0}, pass);
        call.launch(sum_groups<Bits>,
                    {COLUMNS, PLAIN_THREADS, 2 * sizeof(uint64_t) * MAX_BLOCK_WAVES, true}, pass);
        call.launch(scatter_chunks<Bits>, shape, pass);
    }
}

template void radix_sort(const sort_job<uint8_t> &, sort_call &);
template void radix_sort(const sort_job<uint16_t> &, sort_call &);
template void radix_sort(const sort_job<uint32_t> &, sort_call &);
template void radix_sort(const sort_job<uint64_t> &, sort_call &);

} // namespace wg
