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
 * Each thread must see the items of its own rows. Ends with a barrier. */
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

/* Each thread makes the items of its rows. */
template <class Code>
WG_DEVICE void make_items(const pairs_params<Code> &params, uint32_t count, uint32_t slot_bits,
                          code_field field)
{
    const pairs_layout<Code> layout = {params};
    const pair_rows rows(count);
    params.encoding.with_encoder([&](auto encode) {
        rows.store(layout.items(), [&](uint32_t row) {
            const uint32_t slot = rows.slot(row);
            return field.of(encode(layout.template stage<Code>()[slot])) << slot_bits | slot;
        });
    });
}

/* A thread gives its items another field, unless each is a part by itself. */
template <class Code>
WG_DEVICE void renew_items(const pairs_params<Code> &params, uint32_t count, uint32_t slot_bits,
                           code_field field, part_index parts)
{
    note_path("segmented pairs/further round");
    if ((own_places(count) & ~(parts.ends & starts_of(parts))) == 0)
        return;
    thread_items own = own_items();
    params.encoding.with_encoder([&](auto encode) {
        WG_UNROLL
        for (uint32_t i = 0; i < THREAD_KEYS; ++i) {
            const uint32_t slot = own.at[i] & ((1U << slot_bits) - 1);
            own.at[i] = field.of(encode(layout_of(params).template stage<Code>()[slot]))
                            << slot_bits |
                        slot;
        }
    });
    own_items() = own;
}

/* The whole block puts each item's segment number on top of it, from bit `shift` on. One radix sort
 * then serves all segments. Starts and ends with a barrier. */
WG_DEVICE void number_items(part_index segments, uint32_t shift)
{
    block_sync();
    thread_items own = own_items();
    uint32_t number = segments.earlier_parts;
    WG_UNROLL
    for (uint32_t i = 0; i < THREAD_KEYS; ++i) {
        own.at[i] |= number << shift;
        number += segments.ends >> i & 1;
    }
    own_items() = own;
    block_sync();
}

/* The networks would sort a single segment of this many keys in a few waves, while the others idle.
 */
constexpr uint32_t MIN_LONE_RADIX_KEYS = 256;

/* The whole block sorts a window of at most `segments` segments, whose keys and ends are in place.
 * Its codes differ at most in the bits of `varying`. Afterwards the low `slot_bits` of the items
 * are the slots in sorted order. A barrier must precede it, and it ends with one. */
template <class Code>
WG_DEVICE void sort_in_rounds(const pairs_params<Code> &params, uint32_t count, uint32_t slot_bits,
                              uint32_t segments, Code varying)
{
    uint32_t ends = layout_of(params).segment_ends()[thread_index()];
    /* Even equal keys need one round, which makes their items. */
    varying = max_of(varying, 1);
    WG_NO_UNROLL
    for (bool is_first = true; varying != 0; is_first = false) {
        const part_index parts = index_parts(ends);
        const bool takes_radix =
            is_first &&
            count >= (segments == 1 ? MIN_LONE_RADIX_KEYS : segments * params.min_radix_mean_keys);
        const uint32_t segment_bits = takes_radix ? bit_length(segments - 1) : 0;
        const uint32_t room = min_of(32 - slot_bits, takes_radix ? 2 * params.max_digit_bits : 32);
        const code_field field = code_field::top_of(varying, room - segment_bits);
        if (is_first) {
            layout_of(params).segment_index()[thread_index()] = parts;
            make_items(params, count, slot_bits, field);
        } else {
            renew_items(params, count, slot_bits, field, parts);
        }
        if (segment_bits > 0)
            number_items(parts, slot_bits + field.bits);
        if (takes_radix)
            sort_items_by_digits(count, slot_bits, segment_bits + field.bits,
                                 params.max_digit_bits);
        else
            sort_parts(parts);
        varying = field.is_last ? 0 : split_parts(params, count, (1U << slot_bits) - 1, ends);
    }
}

} // namespace wg

#endif
