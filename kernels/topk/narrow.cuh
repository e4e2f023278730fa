/* One pass of the radix select. It builds a histogram of the highest digit of the codes that are
 * still in range, and keeps the bin that holds the k-th best key. It also notes the bits in which
 * those codes all agree, so that the next pass can skip them. */
#ifndef WG_TOPK_NARROW_CUH
#define WG_TOPK_NARROW_CUH

#include "topk/reaching.cuh"
#include "topk/select_range.cuh"
#include "topk/thread_share.cuh"

namespace wg
{

/* Where a block writes its keys of one kind. */
template <class Bits>
struct block_output {
    indexed_keys<Bits> to;
    code_t<Bits> floor; /* the kind's lowest code, if there are slots */
    uint32_t slots;
    uint32_t taken; /* may exceed the slots */
};

/* Shared memory starts with this, and the threads' chunks follow. */
template <class Bits>
struct alignas(PACK_BYTES) radix_header {
    select_header<Bits> select; /* its histogram is clear between passes */
    seen_bits<Bits> seen;       /* so is this */
    uint32_t held[KINDS];       /* in this block's shares */
    block_output<Bits> outputs[KINDS];
    struct {
        uint64_t keys;
        uint64_t owed;        /* to the result */
    } source;                 /* only for select_steps.cuh */
    topk_params<Bits> params; /* what is used late waits here, as AMD's scalar registers are few */

    WG_DEVICE void clear_seen()
    {
        if (thread_index() == 0)
            seen = {};
    }
};

/* Narrower keys have at most two digits, and no time to spare for each key. */
template <class Bits>
constexpr bool SKIPS_BITS = sizeof(Bits) >= 4;

/* Fills the block's histogram and its seen bits, both of offsets from the range's start. */
template <class Bits>
WG_DEVICE void count_digits(const select_range<Bits> &range, topk_encoding<Bits> encoding,
                            thread_share<Bits> &share, radix_header<Bits> &header)
{
    /* Bytes have one pass, which all of them enter. */
    const code_t<Bits> span = sizeof(Bits) == 1 ? UINT8_MAX : range.span();
    const uint32_t shift = sizeof(Bits) == 1 ? 0 : shift_for(range.bits);
    encoding.count_from(static_cast<Bits>(range.low));
    code_t<Bits> ones = 0;
    code_t<Bits> zeros = 0;
    const auto count = [&](code_t<Bits> offset) {
        if (offset > span)
            return;
        atomic_add(&header.select.histogram[offset >> shift], 1U);
        ones |= offset;
        zeros |= ~offset;
    };
    share.for_each_chunk([&](const share_chunk<Bits> &chunk) {
        WG_NO_UNROLL
        for (uint32_t i = 0; i < chunk.packs; ++i) {
            const word_pack<Bits> offsets = encoding.encode(chunk.load(i));
            WG_UNROLL
            for (uint32_t j = 0; j < PACK_ITEMS<Bits>; ++j)
                count(offsets.item(j));
        }
        return true;
    });
    if (share.has_loose_key)
        count(encoding.encode(share.loose_key));
    if (SKIPS_BITS<Bits> && (ones | zeros))
        header.seen.include(ones, zeros);
}

/* Drops the range's leading bits as far as all keys of the pass agreed in them. */
template <class Bits>
WG_DEVICE void skip_shared_bits(select_range<Bits> &range, const seen_bits<Bits> &seen)
{
    const code_t<Bits> ones = seen.ones() & range.span();
    const uint32_t bits = bit_length(ones & seen.zeros());
    if (bits < range.bits)
        note_path("top-k/select, skipped bits");
    range.low |= ones >> bits << bits;
    range.bits = bits;
}

/* The block's own histogram says how many winners and ties it holds, so that collecting them needs
 * no pass to count. This also clears the histogram. */
template <class Bits>
WG_DEVICE void count_held(uint32_t chosen_digit, radix_header<Bits> &header)
{
    WG_NO_UNROLL
    for (uint32_t first = thread_index() * GROUP_DIGITS; first < DIGITS;
         first += block_threads() * GROUP_DIGITS) {
        auto &shared = *reinterpret_cast<digit_group<uint32_t> *>(header.select.histogram + first);
        if (chosen_digit - first < GROUP_DIGITS)
            header.held[TIES] = header.select.histogram[chosen_digit];
        const digit_group<uint32_t> group = shared;
        shared = {};
        uint32_t winners = 0;
        WG_UNROLL
        for (uint32_t j = 0; j < GROUP_DIGITS; ++j)
            winners += first + j > chosen_digit ? group.at[j] : 0;
        if (winners > 0)
            atomic_add(&header.held[WINNERS], winners);
    }
}

/* Blocks add up what count_digits found, after a barrier. */
template <class Bits>
WG_DEVICE void add_to_grid(uint32_t pass, topk_counters<Bits> *counters, radix_header<Bits> &header)
{
    const uint32_t own = thread_index();
    if (SKIPS_BITS<Bits> && own < seen_bits<Bits>::WORDS)
        atomic_or(&counters->seen[pass].words[own], header.seen.words[own]);
    WG_NO_UNROLL
    for (uint32_t digit = own; digit < DIGITS; digit += block_threads())
        if (const uint32_t keys = header.select.histogram[digit])
            atomic_add(&counters->histograms[pass][digit], keys);
}

/* The rest of a pass, once all blocks have added to `counters`. That is null if this block is
 * alone, and then count_digits and a barrier come before. Ends with a barrier. */
template <class Bits>
WG_DEVICE void narrow(select_range<Bits> &range, uint32_t pass, topk_counters<Bits> *counters,
                      radix_header<Bits> &header)
{
    if (grid_thread_index() == 0)
        note_path("top-k/select, pass");
    const uint32_t shift = shift_for(range.bits);
    const code_t<Bits> origin = range.low;
    seen_bits<Bits> seen = header.seen;
    if (counters) {
        seen = counters->seen[pass];
        choose_digit(range, shift, counters->histograms[pass], header.select);
    } else {
        choose_digit(range, shift, header.select.histogram, header.select);
    }
    count_held(static_cast<uint32_t>((range.low - origin) >> shift), header);
    if constexpr (SKIPS_BITS<Bits>) {
        skip_shared_bits(range, seen);
        header.clear_seen();
    }
    block_sync();
}

} // namespace wg

#endif
