/* A guess for 128-bit keys, whose general sort takes six launches: that all segments are short. A
 * team of lanes takes each segment, and ranks each of its keys against all others. */
#ifndef WG_SORT_SEGMENTED_SHORT_SEGMENTS_CUH
#define WG_SORT_SEGMENTED_SHORT_SEGMENTS_CUH

#include "common/look_back.cuh"
#include "sort/params.cuh"
#include "sort/segmented/planning.cuh"

namespace wg
{

constexpr uint32_t MAX_SHORT_SEGMENT_KEYS = 96;

struct short_segments {
    sort_params<uint128_t> sort;
    segment_offsets offsets;
    uint64_t segments;
    uint32_t lane_bits; /* a team has 2^lane_bits lanes */
    uint64_t *has_failed;
};

/* By halves, this takes half as many instructions as two comparisons of whole codes. */
WG_DEVICE bool precedes(uint128_t a, uint128_t b, bool wins_tie)
{
    const auto by_half = [](uint64_t left, uint64_t right, bool tie) {
        return left < right || (left == right && tie);
    };
    return by_half(high_half(a), high_half(b), by_half(low_half(a), low_half(b), wins_tie));
}

WG_KERNEL(PLAIN_THREADS) rank_short_segments(short_segments params)
{
    const sort_params<uint128_t> &sort = params.sort;
    const uint64_t segment = grid_thread_index() >> params.lane_bits;
    if (segment >= params.segments)
        return;
    const uint64_t begin = params.offsets[segment];
    const uint64_t end = params.offsets[segment + 1];
    if (end - begin > MAX_SHORT_SEGMENT_KEYS)
        return atomic_store(params.has_failed, 1);
    const auto length = static_cast<uint32_t>(end - begin);
    const uint128_t *keys = sort.input.keys + begin;
    const uint32_t lanes = 1U << params.lane_bits;
    WG_NO_UNROLL
    for (uint32_t own = thread_index() & (lanes - 1); own < length; own += lanes) {
        const uint128_t key = keys[own];
        /* An argsort counts its positions from the start of the segment. */
        const uint128_t value =
            load_value(sort.input.values, sort.value_bytes, (sort.input.values ? begin : 0) + own);
        const uint128_t code = sort.code_of(key);
        uint32_t rank = 0;
        for (uint32_t other = 0; other < length; ++other)
            rank += precedes(sort.code_of(keys[other]), code, other < own);
        sort.result.keys[begin + rank] = key;
        store_value(sort.result.values, sort.value_bytes, begin + rank, value);
    }
}

/* Returns the word that the device sets if the guess was wrong, or null if none was made. */
inline const uint64_t *guess_short_segments(const wg_segmented_sort_args &a, segmented_call &call)
{
    const uint64_t mean = divide_up(a.sort.count, a.segments.count);
    if (!wg_is_128_bit(a.sort.type) || mean > call.policy.max_short_mean_keys ||
        a.segments.count > INT32_MAX / MIN_WAVE_WIDTH)
        return nullptr;
    const short_segments params = {
        params_of<uint128_t>(a.sort), offsets_of(a.segments, a.sort.count), a.segments.count,
        log2_up(min_of(mean, MIN_WAVE_WIDTH)), call.scratch.take<uint64_t>(1)};
    const uint64_t blocks = divide_up(params.segments << params.lane_bits, PLAIN_THREADS);
    call.note_path("segmented sort/short segments");
    call.launch(clear_words, plain_shape(1), params.has_failed, 1);
    call.launch(rank_short_segments, {static_cast<uint32_t>(blocks), PLAIN_THREADS}, params);
    return params.has_failed;
}

} // namespace wg

#endif
