/* Three quick ways to sort a piece that has the block to itself. They share out even a short piece
 * among all threads, where a network would keep only a few waves busy. */
#ifndef WG_SORT_SEGMENTED_ONE_PIECE_CUH
#define WG_SORT_SEGMENTED_ONE_PIECE_CUH

#include "sort/sample/bins.cuh"
#include "sort/segmented/staging.cuh"
#include "sort/stable_ranks.cuh"

namespace wg
{

constexpr uint32_t MAX_RANKED_KEYS = 128;

/* Each thread finds one key's place by comparing it with all others. The block works in teams of
 * `team_threads`, a power of two, and each has a piece of its own. Has a barrier. */
template <class Code>
WG_DEVICE void rank_piece(const segmented_params<Code> &params, const char *from, char *to,
                          uint32_t count, uint32_t team_threads)
{
    note_path("segmented sort/ranked piece");
    const uint32_t own = thread_index() & (team_threads - 1);
    Code *codes = shared_layout<Code>::codes() + (thread_index() - own);
    Code key = 0;
    if (own < count)
        params.with_key_type([&](auto zero) { key = keys_in(from, zero)[own]; });
    const Code code = params.order_of(key);
    codes[own] = own < count ? code : ~Code{0};
    block_sync();
    if (own >= count)
        return;
    uint32_t rank = 0;
    WG_NO_UNROLL
    for (uint32_t first = 0; first < count; first += 8) {
        const pack<Code, 8> others = *reinterpret_cast<const pack<Code, 8> *>(codes + first);
        WG_UNROLL
        for (uint32_t i = 0; i < 8; ++i)
            rank += first + i < own ? others.at[i] <= code : others.at[i] < code;
    }
    params.with_key_type(
        [&](auto zero) { keys_in(to, zero)[rank] = static_cast<decltype(zero)>(key); });
}

/* The whole block turns the bins' counts into starts, beginning at `first`, and notes the largest
 * count in the header. Each thread has `each` quads of bins. Starts and ends with a barrier. */
WG_DEVICE void find_bin_starts(pack<uint32_t, 4> *own, uint32_t each, uint32_t first)
{
    block_sync();
    const pack<uint32_t, 4> quads[] = {own[0], each > 1 ? own[1] : pack<uint32_t, 4>{}};
    pack<uint32_t, 4> starts[2];
    uint32_t sum = 0;
    uint32_t largest = 0;
    WG_UNROLL
    for (uint32_t i = 0; i < MAX_THREAD_BINS; ++i) {
        sum += quads[i / 4].at[i % 4];
        largest = max_of(largest, quads[i / 4].at[i % 4]);
    }
    atomic_max(&shared_header().fullest_bin, largest);
    first += of_earlier_threads(sum, add{});
    WG_UNROLL
    for (uint32_t i = 0; i < MAX_THREAD_BINS; ++i) {
        starts[i / 4].at[i % 4] = first;
        first += quads[i / 4].at[i % 4];
    }
    own[0] = starts[0];
    if (each > 1)
        own[1] = starts[1];
    block_sync();
}

/* Bins are not stable, which a -0 would reveal. It therefore counts as an overfull bin. */
constexpr uint32_t SAW_NEGATIVE_ZERO = UINT32_MAX;

/* Whether a sample shows that some bin would get far too many keys, as it does for most real floats
 * and for integers of a narrow range. Each wave looks for the bin of its first lane's key among
 * the others. Has a barrier. */
template <class Code>
WG_DEVICE bool bins_look_crowded(const segmented_params<Code> &params, const char *from,
                                 uint32_t count, uint32_t shift)
{
    constexpr uint32_t MIN_SAMPLED_KEYS = 1024;
    if (shift > 0 && count >= MIN_SAMPLED_KEYS) {
        Code key = 0;
        params.with_key_type([&](auto zero) {
            key = keys_in(from, zero)[lane_index() * (count / wave_width()) + wave_index()];
        });
        const auto bin = static_cast<uint32_t>(params.encoding.encode(key) >> shift);
        if (count_ones(wave_ballot(bin == wave_shuffle(bin, 0))) >= 3 && lane_index() == 0)
            atomic_or(&shared_header().is_sample_crowded, 1U);
    }
    block_sync();
    return shared_header().is_sample_crowded;
}

/* Drops the codes into bins by their top bits, and sorts within the bins. Returns false, after one
 * read of the keys, if a bin gets too many. Else the tile holds the sorted codes. Ends with a
 * barrier. */
template <class Code>
WG_DEVICE bool sort_by_bins(const segmented_params<Code> &params, const char *from, uint32_t count)
{
    using quad = pack<uint32_t, 4>;
    constexpr uint32_t MAX_BIN_KEYS = BIN_LANE_ITEMS<Code, false>;
    static_assert(3 * MAX_BIN_KEYS <= SPARE_CODES);
    Code *codes = shared_layout<Code>::codes();
    uint32_t *bins = shared_layout<Code>::template after_codes<uint32_t>();
    const uint32_t each = count > 4 * block_threads() ? 2 : 1;
    quad *own = reinterpret_cast<quad *>(bins) + each * thread_index();
    const uint32_t bin_bits = trailing_zeros(4 * each * block_threads());
    const uint32_t shift = max_of(8 * params.key_bytes(), bin_bits) - bin_bits;
    own[0] = own[each - 1] = {};
    if (thread_index() == 0)
        shared_header().fullest_bin = 0;
    if (bins_look_crowded(params, from, count, shift)) {
        note_path("segmented sort/crowded sample");
        if (thread_index() == 0)
            shared_header().have_bins_failed = 1;
        return false;
    }
    visit_piece<4>(params, from, count, [&](Code key) {
        if (params.is_negative_zero(key))
            atomic_max(&shared_header().fullest_bin, SAW_NEGATIVE_ZERO);
        atomic_add(&bins[params.encoding.encode(key) >> shift], 1U);
    });
    find_bin_starts(own, each, shift > 0 ? MAX_BIN_KEYS : 0);
    const uint32_t fullest = shared_header().fullest_bin;
    if (shift > 0 && fullest > MAX_BIN_KEYS) {
        note_path("segmented sort/overfull bin");
        if (thread_index() == 0)
            shared_header().have_bins_failed = 1;
        return false;
    }
    visit_piece<4>(params, from, count, [&](Code key) {
        const Code code = params.encoding.encode(key);
        codes[atomic_add(&bins[code >> shift], 1U)] = code;
    });
    note_path(shift > 0 ? "segmented sort/bins" : "segmented sort/bins of one code");
    if (shift > 0)
        sort_within_bins<Code, false>(codes, nullptr, count, fullest);
    else
        block_sync();
    return true;
}

/* Longer pieces keep enough waves busy in the general way. */
constexpr uint32_t RADIX_ROWS = 9;

/* A stable LSD radix sort of up to RADIX_ROWS keys for each thread, which leaves their codes in the
 * tile. A barrier must precede it, and it ends with one. */
WG_DEVICE void sort_by_digits(const segmented_params<uint32_t> &params, const char *from,
                              uint32_t count)
{
    note_path("segmented sort/digits");
    using layout = shared_layout<uint32_t>;
    const tile_rows<RADIX_ROWS> rows(count);
    uint32_t keys[RADIX_ROWS] = {};
    params.with_key_type([&](auto zero) {
        rows.for_items([&](uint32_t row) {
            keys[row] = (keys_in(from, zero) + rows.first)[row * wave_width()];
        });
    });
    WG_NO_UNROLL
    for (uint32_t byte = 0; byte < params.key_bytes(); ++byte) {
        uint32_t places[RADIX_ROWS] = {};
        rows.for_rows([&](uint32_t row) {
            if (byte > 0)
                keys[row] = params.encoding.decode(layout::codes()[rows.slot(row)]);
            places[row] = params.order_of(keys[row]) >> 8 * byte & 0xFF;
        });
        rank_stably<8>(rows, places, BYTE_PAIRS, layout::after_codes<uint32_t>(),
                       shared_header().wave_totals,
                       [](uint32_t /*pair*/, uint32_t /*before*/, uint32_t /*counts*/) {});
        rows.for_rows([&](uint32_t row) {
            layout::codes()[places[row]] = params.encoding.encode(keys[row]);
        });
        block_sync();
    }
}

/* Returns whether the tile now holds the piece's sorted codes. Once bins have failed, the block
 * tries them no more. */
template <class Code>
WG_DEVICE bool sort_quickly(const segmented_params<Code> &params, const char *from, uint32_t count)
{
    if (!shared_header().have_bins_failed && sort_by_bins(params, from, count))
        return true;
    if constexpr (sizeof(Code) == 4) {
        /* Four passes beat the networks only if those would have to set signs aside. */
        const bool digits_pay =
            params.key_bytes() < 4 || shared_header().fullest_bin == SAW_NEGATIVE_ZERO;
        if (digits_pay && count <= RADIX_ROWS * block_threads()) {
            sort_by_digits(params, from, count);
            return true;
        }
    }
    return false;
}

} // namespace wg

#endif
