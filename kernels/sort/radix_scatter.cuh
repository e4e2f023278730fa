/* The last step of a radix pass: a block sorts a chunk by digit in shared memory, a tile at a time,
 * and scatters it. The size of a tile decides the layout of the whole pass. */
#ifndef WG_SORT_RADIX_SCATTER_CUH
#define WG_SORT_RADIX_SCATTER_CUH

#include "common/cache_lines.cuh"
#include "sort/radix_offsets.cuh"
#include "sort/stable_ranks.cuh"

namespace wg
{

constexpr uint32_t RADIX_ITEMS = 32;
using radix_rows = tile_rows<RADIX_ITEMS>;

/* Shared memory starts with this. Then come the waves' counters, the slots in sorted order, the
 * keys and the values. */
struct alignas(16) radix_header {
    uint64_t next[BYTE_VALUES];    /* where the block's next key with this digit goes */
    uint64_t offsets[BYTE_VALUES]; /* from a place in the sorted tile to that in the output */
    uint32_t wave_totals[MAX_BLOCK_WAVES + 1];
    uint32_t only_digit; /* if all keys of the chunk share it; else BYTE_VALUES */
};

template <class Bits>
struct radix_tile {
    const radix_pass<Bits> &pass;
    radix_header &header;
    uint64_t first;
    radix_rows rows;
    uint32_t *counters = reinterpret_cast<uint32_t *>(&header + 1);
    uint16_t *slots =
        reinterpret_cast<uint16_t *>(counters + block_threads() / wave_width() * BYTE_VALUES / 2);
    const Bits *keys = nullptr;
    const void *values = nullptr;

    template <class Value>
    WG_DEVICE void stage_positions(Value *shared)
    {
        for (uint32_t i = thread_index(); i < rows.count; i += block_threads())
            shared[i] = static_cast<Value>(first + i);
        values = shared;
    }

    /* Starts to copy the tile into shared memory. */
    WG_DEVICE void stage()
    {
        char *shared = reinterpret_cast<char *>(slots + pass.tile_keys);
        keys = stage_items<Bits>(shared, {pass.from.keys, pass.count}, first, rows.count);
        with_value_type(pass.value_bytes, [&](auto zero) {
            using Value = decltype(zero);
            if (!pass.from.values)
                return stage_positions(reinterpret_cast<Value *>(shared));
            values = stage_items<Value>(shared,
                                        {static_cast<const Value *>(pass.from.values), pass.count},
                                        first, rows.count);
        });
    }

    /* Calls write(output, staged items) for the keys, and for the values. */
    template <class Write>
    WG_DEVICE void for_arrays(Write write) const
    {
        write(pass.to.keys, keys);
        with_value_type(pass.value_bytes, [&](auto zero) {
            using Value = decltype(zero);
            write(static_cast<Value *>(pass.to.values), static_cast<const Value *>(values));
        });
    }

    /* For a tile whose keys all have the same digit. */
    WG_DEVICE void copy(uint64_t place) const
    {
        for_arrays([&](auto *to, const auto *items) {
            write_by_lines(to + place, rows.count, [&](int32_t i) { return items[i]; });
        });
    }

    /* Lists the tile's slots in the order of their digits, and advances the digits' offsets. */
    WG_DEVICE void sort() const
    {
        uint32_t places[RADIX_ITEMS] = {};
        pass.with_digit_of([&](auto digit_of) {
            rows.for_rows([&](uint32_t row) {
                places[row] = digit_of((keys + rows.first)[row * wave_width()]);
            });
        });
        rank_stably<8>(rows, places, BYTE_VALUES / 2, counters, header.wave_totals,
                       [&](uint32_t pair, uint32_t before, uint32_t counts) {
                           const uint32_t start = low_half(before) + high_half(before);
                           uint64_t *next = &header.next[size_t{2} * pair];
                           uint64_t *offsets = &header.offsets[size_t{2} * pair];
                           offsets[0] = next[0] - start;
                           offsets[1] = next[1] - start - low_half(counts);
                           next[0] += low_half(counts);
                           next[1] += high_half(counts);
                       });
        rows.for_rows(
            [&](uint32_t row) { slots[places[row]] = static_cast<uint16_t>(rows.slot(row)); });
        block_sync();
    }

    WG_DEVICE void scatter() const
    {
        pass.with_digit_of([&](auto digit_of) {
            for_arrays([&](auto *to, const auto *items) {
                for (uint32_t i = thread_index(); i < rows.count; i += block_threads())
                    to[header.offsets[digit_of(keys[slots[i]])] + i] = items[slots[i]];
            });
        });
    }
};

template <class Bits>
WG_DEVICE void load_starts(const radix_pass<Bits> &pass, uint32_t chunk, radix_header &header)
{
    if (thread_index() < BYTE_VALUES) {
        const uint32_t within = pass.within_group[size_t{chunk} * BYTE_VALUES + thread_index()];
        header.next[thread_index()] =
            pass.group_starts[pass.start_index(chunk >> pass.group_bits, thread_index())] +
            within / 2;
        if (within % 2 == 1)
            header.only_digit = thread_index();
    }
}

template <class Bits>
WG_DEVICE void scatter_chunk(const radix_pass<Bits> &pass, uint32_t chunk)
{
    radix_header &header = *block_shared<radix_header>();
    optimization_barrier(chunk);
    const uint32_t count = pass.keys_in(chunk);
    if (thread_index() == 0)
        header.only_digit = BYTE_VALUES;
    WG_NO_UNROLL
    for (uint32_t done = 0; done < count; done += pass.tile_keys) {
        optimization_barrier(done);
        radix_tile<Bits> tile = {pass, header, chunk * pass.chunk_keys + done,
                                 radix_rows(min_of(count - done, pass.tile_keys))};

        block_sync();
        /* The keys can be read before the wait. They were written earlier than the previous
         * kernel, which has itself waited for them. */
        tile.stage();
        if (done == 0) {
            wait_for_previous_kernel();
            allow_next_kernel();
            load_starts(pass, chunk, header);
        }
        wait_for_copies();
        block_sync();
        if (header.only_digit < BYTE_VALUES) {
            note_path("sort/radix, one digit");
            tile.copy(header.next[header.only_digit] + done);
        } else {
            tile.sort();
            tile.scatter();
        }
    }
}

struct radix_blocks {
    uint32_t threads;
    uint32_t max_shared_bytes;
    uint32_t per_multiprocessor;
};

/* Sizes tiles, chunks and groups, and takes the tables. Returns the shape of the scatter. */
template <class Bits>
launch_shape plan_pass(radix_pass<Bits> &pass, const sort_params<Bits> &params, radix_blocks blocks,
                       sort_call &call)
{
    const wg_sort_policy &policy = call.policy;
    pass.count = params.count;
    pass.value_bytes = params.value_bytes;
    pass.order = params;
    const uint32_t blocks_at_once = blocks.per_multiprocessor * call.limits.multiprocessors;
    const uint32_t fixed_bytes = uint32_t{sizeof(radix_header)} + 2 * PACK_BYTES +
                                 blocks.threads / call.limits.wave_width * BYTE_VALUES * 2;
    const uint32_t item_bytes = uint32_t{sizeof(uint16_t) + sizeof(Bits)} + pass.value_bytes;
    const uint32_t capacity =
        min_of(call.limits.shared_bytes, blocks.max_shared_bytes) - fixed_bytes;
    /* A tile is a multiple of MAX_PADDING, so that only a chunk's last tile needs padding. */
    const uint64_t wanted =
        round_up(max_of(pass.count / blocks_at_once, policy.min_radix_tile_keys), MAX_PADDING);
    pass.tile_keys = static_cast<uint32_t>(
        min_of(wanted, min_of(blocks.threads * RADIX_ITEMS, capacity / item_bytes) / MAX_PADDING *
                           MAX_PADDING));
    pass.chunk_keys = round_up(divide_up(pass.count, policy.max_radix_blocks), pass.tile_keys);
    pass.chunks = static_cast<uint32_t>(divide_up(pass.count, pass.chunk_keys));
    pass.group_bits = min_of(log2_down(pass.chunks / call.limits.multiprocessors),
                             log2_down(blocks.threads / MIN_WAVE_WIDTH));
    pass.groups = static_cast<uint32_t>(divide_up(pass.chunks, 1U << pass.group_bits));
    pass.within_group = call.scratch.take<uint32_t>(uint64_t{pass.chunks} * BYTE_VALUES);
    pass.below = call.scratch.take<uint32_t>(uint64_t{pass.groups} * (BYTE_VALUES + 1));
    pass.group_starts = call.scratch.take<uint64_t>(uint64_t{pass.groups} * BYTE_VALUES);
    return {pass.chunks, blocks.threads, fixed_bytes + pass.tile_keys * item_bytes, true};
}

} // namespace wg

#endif
