/* Sorts the items of a window in rounds, from the top bits of their codes down.
 *
 * An item has room for 18 or more bits of its code. A round puts there the highest bits in which
 * codes of one part differ, and sorts each part. Items that still tie form the next round's parts.
 * The slot settles every tie, so nothing here needs to be stable for the result to be. */
#ifndef WG_SORT_SEGMENTED_PAIRS_ROUNDS_CUH
#define WG_SORT_SEGMENTED_PAIRS_ROUNDS_CUH

#include "sort/segmented/pairs/parts.cuh"
#include "sort/segmented/tile_merge.cuh"

namespace wg
{

/* The bits of the codes that a round sorts by. */
struct code_field {
    uint32_t shift;
    uint32_t bits;
    bool is_last; /* no lower bit varies */

    /* `varying` is not 0. */
    template <class Code>
    static WG_DEVICE code_field top_of(Code varying, uint32_t room)
    {
        const uint32_t top = bit_length(varying);
        const uint32_t span = top + 1 - bit_length(varying & (0 - varying));
        const uint32_t bits = min_of(span, room);
        return {top - bits, bits, bits == span};
    }

    template <class Code>
    WG_DEVICE uint32_t of(Code code) const
    {
        return static_cast<uint32_t>(code >> shift) & ((1U << bits) - 1);
    }
};

/* The whole block sorts each part by networks and merges. Starts and ends with a barrier. */
WG_DEVICE void sort_parts(part_index own)
{
    note_path("segmented pairs/networks");
    const block_header &header = shared_header();
    clear_lists();
    block_sync();
    list_parts(own);
    block_sync();
    sort_listed_runs<uint32_t>();
    tile_part merged = {};
    uint32_t longest = 0;
    WG_NO_UNROLL
    for (uint32_t i = 0; i < header.large_piece_count; ++i) {
        const tile_part piece = header.large_pieces[i];
        merged = thread_index() * THREAD_KEYS - piece.first < piece.count ? piece : merged;
        longest = max_of(longest, piece.count);
    }
    block_sync();
    merge_runs<uint32_t>(merged, agreed(longest));
}

/* The whole block sorts all items by the `bits` above their slots, in one or two stable passes.
 * Each thread must have written its own rows. Ends with a barrier. */
WG_DEVICE void sort_items_by_digits(uint32_t count, uint32_t slot_bits, uint32_t bits,
                                    uint32_t max_digit_bits)
{
    note_path(bits > max_digit_bits ? "segmented pairs/two digits" : "segmented pairs/one digit");
    uint32_t *items = item_layout::codes();
    const pair_rows rows(count);
    const uint32_t digit_bits = bits > max_digit_bits ? (bits + 1) / 2 : bits;
    WG_NO_UNROLL
    for (uint32_t done = 0; done < bits; done += digit_bits) {
        uint32_t places[THREAD_KEYS] = {};
        rows.for_rows([&](uint32_t row) {
            places[row] = items[rows.slot(row)] >> (slot_bits + done) & ((1U << digit_bits) - 1);
        });
        rank_stably<10>(rows, places, 1U << (digit_bits - 1), item_layout::after_codes<uint32_t>(),
                        shared_header().wave_totals,
                        [](uint32_t /*pair*/, uint32_t /*before*/, uint32_t /*counts*/) {});
        /* Reading the items again keeps them out of the registers that the ranking needs. */
        uint32_t own[THREAD_KEYS] = {};
        rows.for_rows([&](uint32_t row) { own[row] = items[rows.slot(row)]; });
        block_sync();
        rows.for_rows([&](uint32_t row) { items[places[row]] = own[row]; });
        block_sync();
    }
}

/* The first round of a window of few segments. Each item has its segment's number on top, so one
 * radix sort serves them all. Returns whether it was the last round. Starts and ends with a
 * barrier. */
template <class Code>
WG_DEVICE bool run_radix_round(const pairs_params<Code> &params, uint32_t count, uint32_t slot_bits,
                               uint32_t segments, Code varying)
{
    const pairs_layout<Code> layout = {params};
    const uint32_t segment_bits = bit_length(segments - 1);
    const code_field field = code_field::top_of(
        varying, min_of(2 * params.max_digit_bits, 32 - slot_bits) - segment_bits);
    const pair_rows rows(count);
    block_sync();
    rows.for_rows([&](uint32_t row) {
        const uint32_t slot = rows.slot(row);
        const uint32_t segment = number_of_part(layout.segment_index()[slot / THREAD_KEYS], slot);
        layout.items()[slot] =
            (segment << field.bits | field.of(layout.template stage<Code>()[slot])) << slot_bits |
            slot;
    });
    sort_items_by_digits(count, slot_bits, segment_bits + field.bits, params.max_digit_bits);
    return field.is_last;
}

/* Any other round. Returns whether it was the last. Ends with a barrier. */
template <class Code>
WG_DEVICE bool run_network_round(const pairs_params<Code> &params, uint32_t count,
                                 uint32_t slot_bits, part_index parts, Code varying, bool is_first)
{
    const pairs_layout<Code> layout = {params};
    const code_field field = code_field::top_of(varying, 32 - slot_bits);
    const pair_rows rows(count);
    rows.store(layout.items(), [&](uint32_t row) {
        const uint32_t slot =
            is_first ? rows.slot(row) : layout.items()[rows.slot(row)] & ((1U << slot_bits) - 1);
        return field.of(layout.template stage<Code>()[slot]) << slot_bits | slot;
    });
    sort_parts(parts);
    return field.is_last;
}

/* The whole block sorts a window of at most `segments` segments, whose codes and ends are in place.
 * Its codes differ at most in the bits of `varying`. Afterwards the low `slot_bits` of the items
 * are the slots in sorted order. A barrier must precede it, and it ends with one. */
template <class Code>
WG_DEVICE void sort_in_rounds(const pairs_params<Code> &params, uint32_t count, uint32_t slot_bits,
                              uint32_t segments, Code varying)
{
    const pairs_layout<Code> layout = {params};
    /* Even equal keys need one round, which makes their items. */
    varying = max_of(varying, 1);
    WG_NO_UNROLL
    for (bool is_first = true; varying != 0; is_first = false) {
        const part_index parts = index_parts(layout.part_ends());
        if (is_first)
            layout.segment_index()[thread_index()] = parts;
        else
            note_path("segmented pairs/further round");
        const bool was_last =
            is_first && count >= segments * params.min_radix_mean_keys
                ? run_radix_round(params, count, slot_bits, segments, varying)
                : run_network_round(params, count, slot_bits, parts, varying, is_first);
        varying = was_last ? 0 : split_parts(params, count, (1U << slot_bits) - 1);
    }
}

} // namespace wg

#endif
