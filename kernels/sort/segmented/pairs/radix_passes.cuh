/* An LSD radix sort of the segments that are longer than a tile, one byte in each pass.
 *
 * Each block moves its own stretches, tile after tile. Only its first and its last can belong to a
 * segment that other blocks have a share of. Before a pass, it publishes the counts of their digits
 * in two histograms: one for a stretch that continues a segment, and one for a stretch that begins
 * it. Those tell each block of the segment where its keys go. */
#ifndef WG_SORT_SEGMENTED_PAIRS_RADIX_PASSES_CUH
#define WG_SORT_SEGMENTED_PAIRS_RADIX_PASSES_CUH

#include "common/copy.cuh"
#include "sort/segmented/pairs/stage.cuh"

namespace wg
{

template <class Code>
struct byte_pass {
    const pairs_params<Code> &params;
    uint32_t number;

    WG_DEVICE uint32_t passes_left() const
    {
        return params.key_bytes() - number;
    }

    WG_DEVICE const char *keys_from(uint64_t position) const
    {
        return params.key_at(choose(number == 0, params.keys, params.array_before(passes_left())),
                             position);
    }

    /* Null if the values are still to be made. */
    WG_DEVICE const char *values() const
    {
        return choose(number == 0, params.values, params.values_before(passes_left()));
    }

    WG_DEVICE uint32_t digit_of(Code key) const
    {
        return static_cast<uint32_t>(params.encoding.encode(key) >>
                                     8 * (sizeof(Code) - passes_left())) &
               0xFF;
    }

    WG_DEVICE uint32_t *histogram_of(uint32_t block, bool begins_segment) const
    {
        return params.borders[block].histograms[begins_segment];
    }

    WG_DEVICE stretch own_stretch(uint32_t i) const
    {
        const stretch own = params.own_stretch(i);
        return {agreed(own.segment_begin), agreed(own.begin), agreed(own.end),
                agreed(own.first_block), agreed(own.last_block)};
    }
};

WG_DEVICE uint32_t keys_of_tile(uint64_t position, uint64_t end)
{
    return static_cast<uint32_t>(min_of(end - min_of(position, end), tile_keys()));
}

/* The whole block calls visit(digit) for each digit, always from the same thread. */
template <class Visit>
WG_DEVICE void for_each_digit(Visit visit)
{
    WG_NO_UNROLL
    for (uint32_t digit = thread_index(); digit < BYTE_CODES; digit += block_threads())
        visit(digit);
}

/* The whole block counts a stretch's digits into its table. Ends with a barrier. */
template <class Code>
WG_DEVICE void count_digits(byte_pass<Code> pass, uint64_t begin, uint64_t end)
{
    uint32_t *counts = pairs_layout<Code>::tables().counts;
    for_each_digit([&](uint32_t digit) { counts[digit] = 0; });
    block_sync();
    WG_NO_UNROLL
    for (uint64_t position = begin; position < end; position += tile_keys()) {
        const pair_rows rows(keys_of_tile(position, end));
        Code keys[THREAD_KEYS] = {};
        pass.params.with_key_type(
            [&](auto zero) { load_rows(keys, zero, rows, one_array{pass.keys_from(position)}); });
        rows.for_items([&](uint32_t row) { atomic_add(&counts[pass.digit_of(keys[row])], 1U); });
    }
    block_sync();
}

/* The whole block writes its two histograms. One that it has no stretch for is all zeros. */
template <class Code>
WG_DEVICE void publish_histograms(byte_pass<Code> pass, uint32_t stretches)
{
    WG_NO_UNROLL
    for (uint32_t begins = 0; begins < 2; ++begins) {
        const stretch own =
            stretches > 0 ? pass.own_stretch(begins ? stretches - 1 : 0) : stretch{};
        const bool is_shared =
            own.first_block < own.last_block && (own.first_block == block_index()) == (begins != 0);
        count_digits(pass, own.begin, is_shared ? own.end : own.begin);
        uint32_t *histogram = pass.histogram_of(block_index(), begins);
        for_each_digit(
            [&](uint32_t digit) { histogram[digit] = pairs_layout<Code>::tables().counts[digit]; });
    }
}

/* The whole block adds up the histograms of a segment: all of them into `totals`, and those of the
 * earlier blocks into `earlier`. */
template <class Code>
WG_DEVICE void add_histograms(byte_pass<Code> pass, const stretch &own, uint64_t *totals,
                              uint64_t *earlier)
{
    note_path("segmented pairs/shared segment");
    constexpr uint32_t BATCH = 8;
    const uint32_t groups = max_of(block_threads() / BYTE_CODES, 1);
    const uint32_t first_block = own.first_block;
    const uint32_t last_block = own.last_block;
    WG_NO_UNROLL
    for (uint32_t digit = thread_index() % BYTE_CODES; digit < BYTE_CODES;
         digit += block_threads()) {
        uint64_t of_all = 0;
        uint64_t of_earlier = 0;
        WG_NO_UNROLL
        for (uint32_t first = first_block + thread_index() / BYTE_CODES; first <= last_block;
             first += BATCH * groups) {
            WG_UNROLL
            for (uint32_t i = 0; i < BATCH; ++i) {
                const uint32_t block = first + i * groups;
                const uint32_t count =
                    pass.histogram_of(min_of(block, last_block), block == first_block)[digit];
                of_all += block <= last_block ? count : 0;
                of_earlier += block < block_index() ? count : 0;
            }
        }
        atomic_add(&totals[digit], of_all);
        atomic_add(&earlier[digit], of_earlier);
    }
}

/* The whole block finds where the stretch's first key of each digit goes. Ends with a barrier. */
template <class Code>
WG_DEVICE void find_first_places(byte_pass<Code> pass, const stretch &own)
{
    digit_tables &tables = pairs_layout<Code>::tables();
    uint64_t *totals = tables.tile_origins;
    const bool is_shared = own.first_block < own.last_block;
    count_digits(pass, own.begin, is_shared ? own.begin : own.end);
    for_each_digit([&](uint32_t digit) {
        totals[digit] = tables.counts[digit];
        tables.next_places[digit] = own.segment_begin;
    });
    block_sync();
    if (is_shared) {
        add_histograms(pass, own, totals, tables.next_places);
        block_sync();
    } else {
        note_path("segmented pairs/whole long segment");
    }
    if (own_wave() == 0) {
        uint64_t before = 0;
        WG_NO_UNROLL
        for (uint32_t digit = lane_index(); digit < BYTE_CODES; digit += wave_width()) {
            const uint64_t with = before + wave_inclusive_sum(totals[digit]);
            tables.next_places[digit] += with - totals[digit];
            before = last_lane_value(with);
        }
    }
    block_sync();
}

/* The whole block stages a tile's keys, and sorts items that have a digit above a slot. Ends with a
 * barrier. */
template <class Code>
WG_DEVICE void rank_tile(byte_pass<Code> pass, uint64_t position, uint32_t count)
{
    const pairs_layout<Code> layout = {pass.params};
    digit_tables &tables = layout.tables();
    const pair_rows rows(count);
    Code keys[THREAD_KEYS] = {};
    stage_keys(pass.params, keys, rows, one_array{pass.keys_from(position)});
    uint32_t digits[THREAD_KEYS / 4] = {}; /* four to a register */
    uint32_t places[THREAD_KEYS] = {};
    rows.for_rows([&](uint32_t row) {
        places[row] = pass.digit_of(keys[row]);
        digits[row / 4] |= places[row] << row % 4 * 8;
    });
    /* Padding inflates the last digit's count, but only in a segment's last tile. */
    const auto advance = [&](uint32_t digit, uint32_t tile_place, uint32_t digit_count) {
        tables.tile_origins[digit] = tables.next_places[digit] - tile_place;
        tables.next_places[digit] += digit_count;
    };
    rank_stably<8>(rows, places, BYTE_PAIRS, layout.counters(), shared_header().wave_totals,
                   [&](uint32_t pair, uint32_t before, uint32_t counts) {
                       const uint32_t start = low_half(before) + high_half(before);
                       advance(2 * pair, start, low_half(counts));
                       advance(2 * pair + 1, start + low_half(counts), high_half(counts));
                   });
    rows.for_rows([&](uint32_t row) {
        layout.items()[places[row]] =
            (digits[row / 4] >> row % 4 * 8 & 0xFF) << 16 | rows.slot(row);
    });
    block_sync();
}

/* The whole block writes of_slot(slot) to the place of each item of a ranked tile. */
template <class T, class Of>
WG_DEVICE void scatter_tile(T *to, const digit_tables &tables, uint32_t count, Of of_slot)
{
    constexpr uint32_t BATCH = 4;
    WG_NO_UNROLL
    for (uint32_t first = thread_index(); first < count; first += BATCH * block_threads()) {
        uint64_t places[BATCH];
        T moved[BATCH];
        WG_UNROLL
        for (uint32_t i = 0; i < BATCH; ++i) {
            const uint32_t place = min_of(first + i * block_threads(), count - 1);
            const uint32_t item = item_layout::codes()[place];
            places[i] = tables.tile_origins[high_half(item)] + place;
            moved[i] = static_cast<T>(of_slot(low_half(item)));
        }
        WG_UNROLL
        for (uint32_t i = 0; i < BATCH; ++i)
            if (first + i * block_threads() < count)
                to[places[i]] = moved[i];
    }
}

/* The whole block moves the tile at `position`. Ends with a barrier. */
template <class Code>
WG_DEVICE void move_tile(byte_pass<Code> pass, const stretch &own, uint64_t position)
{
    const pairs_params<Code> &params = pass.params;
    const pairs_layout<Code> layout = {params};
    const uint32_t count = keys_of_tile(position, own.end);
    if (pass.values())
        prefetch_share(pass.values() + position * params.value_bytes, count * params.value_bytes,
                       thread_index(), block_threads());
    rank_tile(pass, position, count);
    prefetch_share(pass.keys_from(position + count),
                   keys_of_tile(position + count, own.end) * params.key_bytes(), thread_index(),
                   block_threads());
    params.with_key_type([&](auto zero) {
        scatter_tile(keys_in(params.array_before(pass.passes_left() - 1), zero), layout.tables(),
                     count, [&](uint32_t slot) { return layout.template stage<Code>()[slot]; });
    });
    params.with_value_type([&](auto zero) {
        using Value = decltype(zero);
        const bool makes_positions = !pass.values();
        const Value first_position = static_cast<Value>(position - own.segment_begin);
        if (!makes_positions)
            stage_values(params, zero, count, one_array{pass.values() + position * sizeof zero});
        params.with_value_array(zero, pass.passes_left() - 1, [&](auto *to) {
            scatter_tile(to, layout.tables(), count, [&](uint32_t slot) {
                return makes_positions ? first_position + slot
                                       : layout.template stage<Value>()[slot];
            });
        });
    });
    block_sync();
}

/* The whole block counts in an even step, and moves its stretches in an odd one. */
template <class Code>
WG_DEVICE void run_radix_step(pairs_params<Code> &params, uint32_t step)
{
    const byte_pass<Code> pass = {params, step / 2};
    const uint32_t stretches = agreed(params.borders[block_index()].stretch_count);
    if (step % 2 == 0)
        return publish_histograms(pass, stretches);
    WG_NO_UNROLL
    for (uint32_t i = 0; i < stretches; ++i) {
        const stretch own = pass.own_stretch(i);
        find_first_places(pass, own);
        WG_NO_UNROLL
        for (uint64_t position = own.begin; position < own.end; position += tile_keys()) {
            params.hide_values();
            move_tile(pass, own, position);
        }
    }
}

} // namespace wg

#endif
