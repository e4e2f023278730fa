/* For the tests of the flat sorts: awkward keys, and the plain C reference. */
#ifndef WG_TEST_SORTED_ARRAYS_H
#define WG_TEST_SORTED_ARRAYS_H

#include "device.h"
#include "test.h"

/* With random alignments, and at times as an argsort or with nans_last. It frees all. */
static inline void assert_row_sorts(const char *path, const wg_impl *row, keys input,
                                    wg_type value_type, bool descending)
{
    const bool argsort =
        (value_type == WG_UINT32 || value_type == WG_UINT64) && random_below(3) == 0;
    const keys values =
        argsort ? counting(value_type, input.count)
                : random_keys(value_type ? value_type : WG_UINT32, input.count, SHAPE_UNIFORM);
    const wg_sort_args args = {
        .type = input.type,
        .value_type = value_type,
        .descending = descending,
        .keys = upload(input, random_below(17)),
        .values = value_type && !argsort ? upload(values, random_below(5)) : NULL,
        .count = input.count,
        .result = device_output(input.type, input.count, random_below(17)),
        .result_values =
            value_type ? device_output(value_type, input.count, random_below(5)) : NULL,
        .nans_last = random_below(3) == 0,
        .argsort = argsort};
    run_impl_by(input.count > 0 ? path : NULL, row, &args);
    const keys result = download(args.result, input.type, input.count);
    input = args.nans_last ? with_one_nan(input) : input;
    const keys order = sorted_order(input, descending);
    assert_same_keys(args.nans_last ? with_one_nan(result) : result, gather(input, order));
    if (value_type)
        assert_same_keys(download(args.result_values, value_type, input.count),
                         gather(values, order));
    free_all();
}

/* Any shape, at times with a frequent key, NaNs, or an order. */
static inline keys some_keys(wg_type type, uint64_t count)
{
    const keys input = random_keys(type, count, (key_shape)random_below(SHAPE_COUNT));
    const wg_uint128 sign = (wg_uint128)1 << (8 * wg_type_size(type) - 1);
    const uint64_t gap = random_from(2, 300);
    const uint64_t change = random_below(4);
    for (uint64_t i = 0; change < 2 && i < count; i += 1 + random_below(gap))
        set_bits(input, i,
                 (change ? 0 : sign - 1 - random_below(3)) | (random_below(2) ? sign : 0));
    return random_below(4) ? input : gather(input, sorted_order(input, random_below(2)));
}

#define ANY_OF(array) (array)[random_below(WG_LENGTH(array))]

static inline round_range start_rounds(uint64_t seed, uint32_t count)
{
    const round_range rounds = share_of_rounds(count);
    seed_random(1000 * seed + rounds.first);
    forget_paths();
    return rounds;
}

#endif
