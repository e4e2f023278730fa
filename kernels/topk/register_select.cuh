/* A block selects from a row that fits its registers, by a radix select with digits of a byte. That
 * takes far fewer steps than block_select.cuh, and the same few for any k. */
#ifndef WG_TOPK_REGISTER_SELECT_CUH
#define WG_TOPK_REGISTER_SELECT_CUH

#include "common/sums.cuh"
#include "topk/batched_params.cuh"

namespace wg
{

constexpr uint32_t REGISTER_KEYS = 4;   /* of a thread */
constexpr uint32_t REGISTER_BINS = 256; /* of a pass */

/* In shared memory. Each pass has a histogram of its own, which saves a barrier. */
template <class Bits>
struct alignas(PACK_BYTES) register_select_counters {
    uint32_t histograms[sizeof(Bits)][REGISTER_BINS];
    uint32_t winners;
    uint32_t ties;
};

/* The bin that holds the wanted-th best key. Its fields fit one word, for the lanes to share. */
struct chosen_bin {
    uint32_t digit : 8;
    uint32_t wanted : 23; /* of its keys */
    uint32_t is_wanted_whole : 1;
};

/* Each wave finds it by itself. */
WG_DEVICE chosen_bin choose_bin(const uint32_t *histogram, uint32_t wanted)
{
    constexpr uint32_t LANE_BINS = REGISTER_BINS / MIN_WAVE_WIDTH;
    using lane_bins = pack<uint32_t, LANE_BINS>;
    const uint32_t group = MIN_WAVE_WIDTH - 1 - lane_index();
    const lane_bins own = group < MIN_WAVE_WIDTH
                              ? reinterpret_cast<const lane_bins *>(histogram)[group]
                              : lane_bins{};
    uint32_t sum = 0;
    WG_UNROLL
    for (const uint32_t keys : own.at)
        sum += keys;
    /* This wraps around in the bins after the chosen one. */
    uint32_t better = wanted - 1 - (wave_inclusive_sum(sum) - sum);
    chosen_bin chosen = {};
    WG_UNROLL
    for (uint32_t j = LANE_BINS; j-- > 0; better -= own.at[j])
        if (better < own.at[j])
            chosen = {(group * LANE_BINS + j) & 0xFF, (better + 1) & 0x7FFFFF,
                      better + 1 == own.at[j]};
    return bit_cast<chosen_bin>(wave_max(bit_cast<uint32_t>(chosen)));
}

/* The row has more than k keys, and at most REGISTER_KEYS for each thread. */
template <class Bits>
WG_DEVICE void select_in_registers(const batched_params<Bits> &params, uint32_t row, uint64_t begin,
                                   uint32_t length)
{
    using Code = code_t<Bits>;
    using counters_type = register_select_counters<Bits>;
    note_path("batched top-k/row in registers");
    const auto index_of = [](uint32_t j) { return j * block_threads() + thread_index(); };
    Code codes[REGISTER_KEYS];
    WG_UNROLL
    for (uint32_t j = 0; j < REGISTER_KEYS; ++j)
        codes[j] = (params.keys.items + begin)[min_of(index_of(j), length - 1)];
    WG_NO_UNROLL
    for (uint32_t i = thread_index(); i < sizeof(counters_type) / PACK_BYTES; i += block_threads())
        block_shared<pack<uint32_t, 4>>()[i] = {};
    block_sync();
    WG_UNROLL
    for (Code &code : codes)
        code = params.encoding.encode(static_cast<Bits>(code));

    counters_type &counters = *block_shared<counters_type>();
    const auto k = static_cast<uint32_t>(params.k);
    chosen_bin bin = {0, k & 0x7FFFFF, false};
    Code prefix = 0; /* the digits of the k-th best code so far */
    uint32_t shift = 8 * sizeof(Bits);
    WG_NO_UNROLL
    while (shift > 0 && !bin.is_wanted_whole) {
        shift -= 8;
        prefix <<= 8;
        uint32_t *histogram = counters.histograms[shift / 8];
        WG_UNROLL
        for (uint32_t j = 0; j < REGISTER_KEYS; ++j)
            if (const Code digit = (codes[j] >> shift) ^ prefix;
                digit < REGISTER_BINS && index_of(j) < length)
                atomic_add(&histogram[digit], 1U);
        block_sync();
        bin = choose_bin(histogram, bin.wanted);
        prefix |= bin.digit;
    }

    /* The better keys fill the result from its start, and the bin's from its end. */
    WG_UNROLL
    for (uint32_t j = 0; j < REGISTER_KEYS; ++j) {
        if (index_of(j) >= length || codes[j] >> shift < prefix)
            continue;
        const bool is_tie = codes[j] >> shift == prefix;
        const uint32_t earlier = atomic_add(is_tie ? &counters.ties : &counters.winners, 1U);
        if (!is_tie || earlier < bin.wanted)
            params.store(row, is_tie ? k - 1 - earlier : earlier, params.encoding.decode(codes[j]),
                         index_of(j));
    }
}

} // namespace wg

#endif
