/* A radix select for a few long rows with a large k. Many blocks share each row. A launch for each
 * digit adds their counts to the row's histogram in scratch, and a last one writes the result. */
#ifndef WG_TOPK_ROW_PASSES_CUH
#define WG_TOPK_ROW_PASSES_CUH

#include "topk/batched_params.cuh"
#include "topk/select_range.cuh"

namespace wg
{

/* A block reads this many keys for each thread at a time. */
constexpr uint32_t PASS_ITEMS = 8;

/* The keys of a row that one block takes. */
struct row_part {
    uint32_t row;
    uint32_t begin;
    uint32_t end;
};

template <class Bits>
WG_DEVICE row_part own_part(const batched_params<Bits> &params, uint32_t parts)
{
    const uint32_t row = block_index() / parts;
    const uint64_t whole = params.length(row);
    const uint64_t each = divide_up(whole, parts);
    const uint64_t begin = block_index() % parts * each;
    return {row, static_cast<uint32_t>(min_of(begin, whole)),
            static_cast<uint32_t>(min_of(begin + each, whole))};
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

WG_DEVICE uint32_t own_key_of(uint64_t tile, uint32_t item)
{
    return static_cast<uint32_t>(tile) + item * block_threads() + thread_index();
}

/* Returns a bit for each key that lies within the part. */
template <class Bits>
WG_DEVICE uint32_t load_tile(Bits (&keys)[PASS_ITEMS], const Bits *row, const row_part &part,
                             uint64_t tile)
{
    const uint32_t left = part.end - static_cast<uint32_t>(tile);
    uint32_t present = 0;
    WG_UNROLL
    for (uint32_t i = 0; i < PASS_ITEMS; ++i) {
        const uint32_t place = own_key_of(0, i);
        keys[i] = (row + tile)[min_of(place, left - 1)];
        present |= place < left ? 1U << i : 0;
    }
    return present;
}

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
    const row_part part = own_part(params, parts);
    const Bits *row = params.keys.items + params.begin(part.row);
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
    WG_NO_UNROLL
    for (uint64_t tile = part.begin; tile < part.end; tile += PASS_ITEMS * block_threads()) {
        Bits keys[PASS_ITEMS];
        const uint32_t present = load_tile(keys, row, part, tile);
        WG_UNROLL
        for (uint32_t i = 0; i < PASS_ITEMS; ++i)
            if (const code_t<Bits> offset = params.encoding.encode(keys[i]) - range.low;
                offset <= span && present >> i & 1)
                atomic_add(&histogram[offset >> shift], 1U);
    }
    block_sync();
    for (uint32_t digit = thread_index(); digit < DIGITS; digit += block_threads())
        if (histogram[digit] > 0)
            atomic_add(&counters[part.row].histograms[pass][digit], histogram[digit]);
}

/* The whole block reserves slots for a tile's winners and ties, with one global atomic. `own` has
 * this thread's numbers of them in 16 bits each. Returns its first slots, in 32 bits each. */
template <class Bits>
WG_DEVICE uint64_t reserve_slots(row_counters<Bits> &counters, uint32_t own)
{
    row_pass_header<Bits> &header = *block_shared<row_pass_header<Bits>>();
    const auto widen = [](uint32_t halves) {
        return uint64_t{halves >> 16} << 32 | (halves & 0xFFFF);
    };
    const uint32_t up_to_own = wave_inclusive_sum(own);
    const bool is_last_lane = lane_index() == wave_width() - 1;
    const uint32_t of_waves =
        last_lane_value(is_last_lane ? atomic_add(&header.claimed, up_to_own) : 0);
    block_sync();
    if (thread_index() == 0 && header.claimed > 0) {
        header.first_slots = atomic_add(&counters.reserved, widen(header.claimed));
        header.claimed = 0;
    }
    block_sync();
    return own > 0 ? header.first_slots + widen(of_waves + up_to_own - own) : 0;
}

/* Winners fill a row's result from the front, and ties from the back. */
template <class Bits>
WG_KERNEL(MAX_BLOCK_THREADS)
collect_rows(batched_params<Bits> params, uint32_t parts, row_counters<Bits> *counters)
{
    const row_part part = own_part(params, parts);
    const Bits *row = params.keys.items + params.begin(part.row);
    const uint64_t length = params.length(part.row);
    if (thread_index() == 0)
        block_shared<row_pass_header<Bits>>()->claimed = 0;
    wait_for_previous_kernel();
    block_sync();
    const select_range<Bits> range =
        range_after(topk_counters<Bits>::MAX_PASSES, length, params.k, counters[part.row]);
    const code_t<Bits> span = range.span();
    const uint32_t found = static_cast<uint32_t>(min_of(params.k, length));
    WG_NO_UNROLL
    for (uint64_t tile = part.begin; tile < part.end; tile += PASS_ITEMS * block_threads()) {
        Bits keys[PASS_ITEMS];
        const uint32_t present = load_tile(keys, row, part, tile);
        uint32_t reaching = 0;
        uint32_t ties = 0;
        WG_UNROLL
        for (uint32_t i = 0; i < PASS_ITEMS; ++i) {
            const code_t<Bits> code = params.encoding.encode(keys[i]);
            reaching |= code >= range.low ? 1U << i : 0;
            ties |= code - range.low <= span ? 1U << i : 0;
        }
        ties &= present;
        const uint32_t winners = reaching & present & ~ties;
        const uint64_t slots =
            reserve_slots(counters[part.row], count_ones(ties) << 16 | count_ones(winners));
        uint32_t winner = static_cast<uint32_t>(slots);
        uint32_t tie = static_cast<uint32_t>(slots >> 32);
        WG_UNROLL
        for (uint32_t i = 0; i < PASS_ITEMS; ++i) {
            if (winners >> i & 1)
                params.store(part.row, winner++, keys[i], own_key_of(tile, i));
            else if (ties >> i & 1 && tie < range.needed)
                params.store(part.row, found - 1 - tie++, keys[i], own_key_of(tile, i));
        }
    }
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
