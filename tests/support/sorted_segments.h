/* For the tests of the segmented sort: segments of given lengths, and the plain C reference. */
#ifndef WG_TEST_SORTED_SEGMENTS_H
#define WG_TEST_SORTED_SEGMENTS_H

#include "device.h"
#include "test.h"

#define LENGTHS(...) KEYS(WG_UINT32, __VA_ARGS__)

/* The lengths repeat until the keys run out. */
static inline keys offsets_of_lengths(uint64_t count, keys lengths)
{
    const keys offsets = new_keys(WG_UINT32, (count + 1) * lengths.count + 1);
    uint64_t segments = 0;
    set_bits(offsets, 0, 0);
    for (uint64_t end = 0; end < count;) {
        end += bits_at(lengths, segments % lengths.count);
        set_bits(offsets, ++segments, end < count ? end : count);
    }
    return part_of(offsets, 0, segments + 1);
}

/* Sorts all keys together, and deals their indices back to their segments in that order. Fills
 * `positions` with the same indices, counted from their segments' starts. */
static inline keys order_within_segments(keys input, keys offsets, bool descending, keys positions)
{
    const keys segments = new_keys(WG_UINT32, input.count);
    for (uint64_t segment = 0; segment + 1 < offsets.count; ++segment)
        for (uint64_t i = bits_at(offsets, segment); i < bits_at(offsets, segment + 1); ++i)
            set_bits(segments, i, segment);
    const keys overall = sorted_order(input, descending);
    const keys places = copy_of(offsets);
    const keys order = new_keys(WG_UINT64, input.count);
    for (uint64_t i = 0; i < input.count; ++i) {
        const uint64_t index = bits_at(overall, i);
        const uint64_t segment = bits_at(segments, index);
        set_bits(order, bits_at(places, segment), index);
        set_bits(positions, bits_at(places, segment), index - bits_at(offsets, segment));
        set_bits(places, segment, bits_at(places, segment) + 1);
    }
    return order;
}

/* Both the reference and the checker must accept the results. The other arguments are the host's
 * copies of the inputs. */
static inline void assert_segments_sorted(const wg_segmented_sort_args *args, keys input,
                                          keys values, keys offsets)
{
    const wg_sort_args *a = &args->sort;
    const keys result = download(a->result, a->type, a->count);
    const keys compared = a->nans_last ? with_one_nan(input) : input;
    const keys positions = new_keys(a->value_type, a->count);
    const keys order = order_within_segments(compared, offsets, a->descending, positions);
    assert_same_keys(a->nans_last ? with_one_nan(result) : result, gather(compared, order));
    if (a->value_type != WG_NO_TYPE)
        assert_same_keys(download(a->result_values, a->value_type, a->count),
                         a->argsort ? positions : gather(values, order));
    assert_string_equal(verdict_of(wg_segmented_sort_check, args), "");
}

#endif
