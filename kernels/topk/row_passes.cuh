/* A radix select for a few long rows with a large k. Many blocks share each row. A launch for each
 * digit adds their counts to the row's histogram in scratch, and a last one writes the result. */
#ifndef WG_TOPK_ROW_PASSES_CUH
#define WG_TOPK_ROW_PASSES_CUH

#include "topk/batched_params.cuh"
#include "topk/key_source.cuh"
#include "topk/reaching.cuh"
#include "topk/select_range.cuh"

namespace wg
{

/* The keys of a row that one block takes. */
template <class Bits>
struct row_part {
    uint32_t row;
    uint32_t begin; /* within the row */
    key_source<Bits> source;
};

template <class Bits>
WG_DEVICE row_part<Bits> own_part(const batched_params<Bits> &params, uint32_t parts)
{
    const uint32_t row = block_index() / parts;
    const uint64_t whole = params.length(row);
    /* The parts of an aligned row then have no loose keys. */
    const uint64_t each = round_up(divide_up(whole, parts), PACK_ITEMS<Bits>);
    const uint64_t begin = min_of(block_index() % parts * each, whole);
    return {row, static_cast<uint32_t>(begin),
            key_source<Bits>::all_of(params.keys.items + params.begin(row) + begin,
                                     static_cast<uint32_t>(min_of(each, whole - begin)))};
}

template <class Bits>
struct alignas(PACK_BYTES) row_counters {
    uint32_t histograms[topk_counters<Bits>::MAX_PASSES][DIGITS];
    uint64_t reserved; /* the result's slots: those of winners in the low half, of ties above */
};

template <class Bits>
struct row_pass_header {
    select_header<Bits> select;
    uint64_t first_slots; /* as in row_counters::reserved */
    uint32_t claimed;     /* by a tile's winners and ties, in 16 bits each */
};

/* Every block of a row repeats the choices of the earlier passes, from their histograms. */
template <class Bits>
WG_DEVICE select_range<Bits> range_after(uint32_t passes, uint64_t length, uint64_t k,
                                         const row_counters<Bits> &counters)
{
    select_range<Bits> range = {0, 8 * sizeof(Bits), length, min_of(k, length)};
    WG_NO_UNROLL
    for (uint32_t pass = 0; pass < passes && !range.is_settled(); ++pass)
        choose_digit(range, shift_for(range.bits), counters.histograms[pass],
                     block_shared<row_pass_header<Bits>>()->select);
    return range;
}

template <class Bits>
WG_KERNEL(PLAIN_THREADS)
clear_row_counters(row_counters<Bits> *counters)
{
    allow_next_kernel();
    uint64_t *words = reinterpret_cast<uint64_t *>(counters + block_index());
    for (uint32_t i = thread_index(); i < sizeof *counters / sizeof *words; i += PLAIN_THREADS)
        words[i] = 0;
}

template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
count_row_digits(batched_params<Bits> params, uint32_t parts, row_counters<Bits> *counters,
                 uint32_t pass)
{
    const row_part<Bits> part = own_part(params, parts);
    uint32_t *histogram = block_shared<row_pass_header<Bits>>()->select.histogram;
    for (uint32_t digit = thread_index(); digit < DIGITS; digit += block_threads())
        histogram[digit] = 0;
    wait_for_previous_kernel();
    allow_next_kernel();
    const select_range<Bits> range =
        range_after(pass, params.length(part.row), params.k, counters[part.row]);
    if (range.is_settled())
        return;
    const uint32_t shift = shift_for(range.bits);
    const code_t<Bits> span = range.span();
    block_sync();
    part.source.template for_each_key<MARKED_PACKS<Bits>>(
        params.encoding, [&](code_t<Bits> code, uint32_t /*position*/) {
            if (const code_t<Bits> offset = code - range.low; offset <= span)
                atomic_add(&histogram[offset >> shift], 1U);
        });
    block_sync();
    for (uint32_t digit = thread_index(); digit < DIGITS; digit += block_threads())
        if (histogram[digit] > 0)
            atomic_add(&counters[part.row].histograms[pass][digit], histogram[digit]);
}

/* The whole block reserves slots for a batch's winners and ties, with one global atomic. `own` has
 * this thread's numbers of them in 16 bits each. Returns its wave's first slots, in 32 bits each.
 */
template <class Bits>
WG_DEVICE uint64_t reserve_slots(row_counters<Bits> &counters, uint32_t own)
{
    row_pass_header<Bits> &header = *block_shared<row_pass_header<Bits>>();
    const auto widen = [](uint32_t halves) {
        return uint64_t{halves >> 16} << 32 | (halves & 0xFFFF);
    };
    const uint32_t of_wave = wave_total(own);
    const uint32_t before =
        wave_shuffle(lane_index() == 0 ? atomic_add(&header.claimed, of_wave) : 0, 0);
    block_sync();
    if (thread_index() == 0 && header.claimed > 0) {
        header.first_slots = atomic_add(&counters.reserved, widen(header.claimed));
        header.claimed = 0;
    }
    block_sync();
    return of_wave > 0 ? header.first_slots + widen(before) : 0;
}

/* A wave calls store(slot, position) for the keys that its lanes have marked, in the batch that
 * starts at the pack `first`, until the slots reach `end`. Each round takes one key from each lane,
 * so that the wave writes adjacent slots. */
template <class Bits, class Store>
WG_DEVICE void store_marked(uint32_t marks, uint32_t first, uint32_t slot, uint32_t end,
                            Store store)
{
    constexpr uint32_t WIDTH = PACK_ITEMS<Bits>;
    WG_NO_UNROLL
    for (uint64_t lanes = wave_ballot(marks != 0); lanes != 0 && slot < end;
         lanes = wave_ballot(marks != 0)) {
        if (const uint32_t own = rank_in(lanes); marks != 0 && own < end - slot) {
            const uint32_t bit = highest_bit(marks);
            marks ^= 1U << bit;
            store(slot + own, (first + bit / WIDTH * block_threads()) * WIDTH + bit % WIDTH);
        }
        slot += count_ones(lanes);
    }
}

/* Winners fill a row's result from the front, and ties from the back. */
template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
collect_rows(batched_params<Bits> params, uint32_t parts, row_counters<Bits> *counters)
{
    constexpr uint32_t BATCH = MARKED_PACKS<Bits>;
    const row_part<Bits> part = own_part(params, parts);
    const key_source<Bits> &source = part.source;
    const uint64_t length = params.length(part.row);
    if (thread_index() == 0)
        block_shared<row_pass_header<Bits>>()->claimed = 0;
    wait_for_previous_kernel();
    block_sync();
    const select_range<Bits> range =
        range_after(topk_counters<Bits>::MAX_PASSES, length, params.k, counters[part.row]);
    const code_t<Bits> high = range.low + range.span();
    const uint32_t found = static_cast<uint32_t>(min_of(params.k, length));
    const uint32_t needed = static_cast<uint32_t>(range.needed);
    const auto store = [&](uint32_t slot, uint32_t index) {
        params.store(part.row, slot, source.keys[index], part.begin + index);
    };
    WG_NO_UNROLL
    for (uint32_t first = thread_index(); first - thread_index() < source.packs;
         first += BATCH * block_threads()) {
        uint32_t reaching = 0;
        uint32_t winners = 0;
        source.template visit_batch<BATCH>(
            first, [&](uint32_t j, const word_pack<Bits> &keys, bool exists) {
                if (!exists)
                    return;
                reaching |= keys_reaching(range.low, keys, params.encoding) << j * source.WIDTH;
                if (found > needed)
                    winners |= keys_reaching(high + 1, keys, params.encoding) << j * source.WIDTH;
            });
        const uint32_t ties = reaching & ~winners;
        const uint64_t slots =
            reserve_slots(counters[part.row], count_ones(ties) << 16 | count_ones(winners));
        store_marked<Bits>(winners, first, static_cast<uint32_t>(slots), found,
                           [&](uint32_t slot, uint32_t at) { store(slot, source.front + at); });
        store_marked<Bits>(
            ties, first, static_cast<uint32_t>(slots >> 32), needed,
            [&](uint32_t tie, uint32_t at) { store(found - 1 - tie, source.front + at); });
    }
    source.for_each_loose_key(params.encoding, [&](code_t<Bits> code, uint32_t position) {
        if (code < range.low)
            return;
        const uint32_t shift = code > high ? 0 : 32;
        const auto slot = static_cast<uint32_t>(
            atomic_add(&counters[part.row].reserved, uint64_t{1} << shift) >> shift);
        if (code > high || slot < needed)
            store(code > high ? slot : found - 1 - slot, source.index_at(position));
    });
    WG_NO_UNROLL
    for (uint64_t slot = length + block_index() % parts * block_threads() + thread_index();
         slot < params.k; slot += parts * block_threads())
        params.store(part.row, slot, 0, NO_INDEX);
}

template <class Bits>
void run_row_passes(const batched_params<Bits> &params, uint32_t parts, batched_call &call)
{
    const uint32_t rows = params.rows;
    row_counters<Bits> *counters = call.scratch.take<row_counters<Bits>>(rows);
    const launch_shape shape = {rows * parts, call.policy.threads, sizeof(row_pass_header<Bits>),
                                true};
    call.note_path("batched top-k/passes");
    call.launch(clear_row_counters<Bits>, {rows, PLAIN_THREADS}, counters);
    for (uint32_t pass = 0; pass < topk_counters<Bits>::MAX_PASSES; ++pass)
        call.launch(count_row_digits<Bits>, shape, params, parts, counters, pass);
    call.launch(collect_rows<Bits>, shape, params, parts, counters);
}

} // namespace wg

#endif
