/* The baselines and checkers of segmented sort, scan by key and batched top-k. */
#include "support/cuts.h"
#include "support/device.h"
#include "support/sorted_segments.h"
#include "support/test.h"

#define OFFSETS(...) KEYS(WG_UINT32, __VA_ARGS__)
#define INDICES(...) KEYS(WG_UINT32, __VA_ARGS__)
#define NONE ((double)UINT32_MAX)

/* Sizes of all magnitudes up to 2^max_bits, with some empty segments. */
static keys mixed_offsets(uint64_t segments, uint32_t max_bits)
{
    const keys offsets = new_keys(WG_UINT32, segments + 1);
    for (uint64_t i = 0; i < segments; ++i)
        set_bits(offsets, i + 1, bits_at(offsets, i) + random_size(max_bits));
    return offsets;
}

static uint64_t total_of(keys offsets)
{
    return bits_at(offsets, offsets.count - 1);
}

static wg_segmented_sort_args sort_args(keys input, keys offsets, bool descending)
{
    return (wg_segmented_sort_args){.sort = {.type = input.type,
                                             .descending = descending,
                                             .keys = upload(input, 1),
                                             .count = input.count,
                                             .result = device_output(input.type, input.count, 1)},
                                    .segments = {upload(offsets, 1), offsets.count - 1}};
}

static void assert_vendor_sorts(keys input, keys offsets, wg_segmented_sort_args args)
{
    const wg_type value_type = args.sort.value_type;
    const keys values = value_type == WG_NO_TYPE
                            ? new_keys(value_type, input.count)
                            : random_keys(value_type, input.count, SHAPE_UNIFORM);
    args.sort.values = args.sort.argsort ? NULL : upload(values, 1);
    args.sort.result_values = device_output(value_type, input.count, 1);
    run_impl(wg_find_impl(wg_segmented_sort_vendor(), "vendor", input.type), &args);
    assert_segments_sorted(&args, input, values, offsets);
}

TEST(the_vendor_sorts_each_segment_like_the_reference)
{
    static const wg_type value_types[] = {WG_NO_TYPE, WG_UINT32, WG_UINT32, WG_UINT64};
    seed_random(1);
    for (wg_type type = WG_INT8; type <= WG_BFLOAT16; ++type) {
        for (int round = 0; round < 10; ++round) {
            const keys offsets = random_below(2) ? mixed_offsets(5, 12) : mixed_offsets(400, 5);
            const keys input = random_keys(type, total_of(offsets),
                                           is_float(type) && random_below(2)
                                               ? SHAPE_EXTREMES
                                               : (key_shape)random_below(SHAPE_COUNT));
            if (round >= 8)
                plant_nans_and_zeros(input, 5);
            wg_segmented_sort_args args = sort_args(input, offsets, round % 2);
            args.sort.value_type = value_types[round < 8 ? (uint64_t)round / 2 : random_below(4)];
            args.sort.argsort =
                args.sort.value_type != WG_NO_TYPE && (round < 6 ? round >= 4 : random_below(2));
            args.sort.nans_last = round >= 8;
            assert_vendor_sorts(input, offsets, args);
            free_all();
        }
    }
}

static const char *sort_verdict(keys input, keys offsets, keys result)
{
    const wg_segmented_sort_args args = sort_args(input, offsets, false);
    upload_to(args.sort.result, result);
    return verdict_of(wg_segmented_sort_check, &args);
}

TEST(the_segmented_sort_checker_rejects_planted_results)
{
    const keys input = KEYS(WG_INT16, 5, -2, 9, 1, 3);
    const keys offsets = OFFSETS(0, 0, 2, 2, 5, 5);
    assert_string_equal(sort_verdict(input, offsets, KEYS(WG_INT16, -2, 5, 1, 3, 9)), "");
    assert_contains(sort_verdict(input, offsets, KEYS(WG_INT16, -2, 5, 1, 9, 3)),
                    "result[4] is out of order");
    assert_contains(sort_verdict(input, offsets, KEYS(WG_INT16, -2, 1, 3, 5, 9)), "does not hold");
    assert_contains(sort_verdict(input, offsets, KEYS(WG_INT16, -2, 5, 1, 1, 9)), "does not hold");

    const keys zeros = KEYS(WG_FLOAT, +0., -0., NAN, -0., +0.);
    assert_string_equal(sort_verdict(zeros, offsets, KEYS(WG_FLOAT, +0., -0., -0., +0., NAN)), "");
    assert_contains(sort_verdict(zeros, offsets, KEYS(WG_FLOAT, +0., -0., +0., -0., NAN)),
                    "-0 and +0");
    free_all();
}

static const char *argsort_verdict(keys positions)
{
    wg_segmented_sort_args args =
        sort_args(KEYS(WG_INT8, 7, 7, 7, 1, 7), OFFSETS(0, 2, 2, 5), true);
    upload_to(args.sort.result, KEYS(WG_INT8, 7, 7, 7, 7, 1));
    args.sort.argsort = true;
    args.sort.value_type = positions.type;
    args.sort.result_values = upload(positions, 0);
    return verdict_of(wg_segmented_sort_check, &args);
}

TEST(the_segmented_sort_checker_counts_positions_from_each_segments_start)
{
    assert_string_equal(argsort_verdict(INDICES(0, 1, 0, 2, 1)), "");
    assert_contains(argsort_verdict(INDICES(0, 1, 2, 4, 3)), "does not hold");
    assert_contains(argsort_verdict(INDICES(0, 1, 2, 0, 1)), "result_values[3] is not stable");
    /* The same pairs as in the right result, but two have changed segments. */
    assert_contains(argsort_verdict(INDICES(0, 2, 0, 1, 1)), "does not hold");
    free_all();
}

static wg_scan_by_key_args scan_args(keys run_keys, keys values)
{
    return (wg_scan_by_key_args){.type = values.type,
                                 .key_type = run_keys.type,
                                 .keys = upload(run_keys, 1),
                                 .values = upload(values, 1),
                                 .count = values.count,
                                 .result = device_output(values.type, values.count, 1)};
}

static const char *scan_verdict(keys run_keys, keys values, keys result)
{
    const wg_scan_by_key_args args = scan_args(run_keys, values);
    upload_to(args.result, result);
    return verdict_of(wg_scan_by_key_check, &args);
}

TEST(the_vendor_sums_each_run_and_the_checker_sees_one_wrong_sum)
{
    seed_random(2);
    for (wg_type type = WG_INT8; type <= WG_DOUBLE; ++type) {
        for (int round = 0; round < 2; ++round) {
            const keys offsets = round ? mixed_offsets(6, 12) : mixed_offsets(900, 4);
            const uint64_t count = total_of(offsets);
            const keys run_keys = new_keys((wg_type)random_from(WG_INT8, WG_UINT64), count);
            const keys values = new_keys(type, count);
            const keys sums = new_keys(type, count);
            /* Keys come back, and differ only in their top bit. Small integers add exactly. */
            uint64_t key = 0;
            for (uint64_t run = 0; run + 1 < offsets.count; ++run) {
                double sum = 0;
                for (uint64_t i = bits_at(offsets, run); i < bits_at(offsets, run + 1); ++i) {
                    key ^= (uint64_t)(i == bits_at(offsets, run))
                           << (8 * wg_type_size(run_keys.type) - 1);
                    const double value = (double)random_below(201) - 100;
                    set_bits(run_keys, i, key);
                    set_value(values, i, value);
                    set_value(sums, i, sum);
                    sum += value;
                }
            }
            const wg_scan_by_key_args args = scan_args(run_keys, values);
            run_impl(wg_find_impl(wg_scan_by_key_vendor(), "vendor", type), &args);
            assert_same_keys(download(args.result, type, count), sums);
            assert_string_equal(verdict_of(wg_scan_by_key_check, &args), "");
            const uint64_t at = round ? count - 1 : random_below(count);
            set_bits(sums, at, bits_at(sums, at) ^ UINT64_C(1) << (8 * wg_type_size(type) - 2));
            assert_contains(scan_verdict(run_keys, values, sums), "is not the sum");
            free_all();
        }
    }
}

TEST(the_scan_by_key_checker_rejects_planted_results)
{
    static const wg_type types[] = {WG_INT32, WG_FLOAT};
    const keys run_keys = KEYS(WG_INT8, 7, 7, 7, 2, 7, 7);
    for (size_t t = 0; t < WG_LENGTH(types); ++t) {
        const keys values = KEYS(types[t], 1, 2, 3, 4, 5, 6);
        assert_string_equal(scan_verdict(run_keys, values, KEYS(types[t], 0, 1, 3, 0, 0, 5)), "");
        assert_contains(scan_verdict(run_keys, values, KEYS(types[t], 1, 3, 6, 4, 5, 11)),
                        "result[0]");
        assert_contains(scan_verdict(run_keys, values, KEYS(types[t], 0, 1, 3, 6, 10, 15)),
                        "result[3]");
        assert_contains(scan_verdict(run_keys, values, KEYS(types[t], 0, 1, 3, 0, 6, 11)),
                        "result[4]");
    }
    /* A run of large values earns the next one no tolerance. */
    const keys values = KEYS(WG_FLOAT, 1e9, 1, 1, 1, 1, 1);
    assert_string_equal(scan_verdict(run_keys, values, KEYS(WG_FLOAT, 0, 1e9, 1e9, 0, 0, 1)), "");
    assert_contains(scan_verdict(run_keys, values, KEYS(WG_FLOAT, 0, 1e9, 1e9, 0, 0, 1.001)),
                    "result[5]");
    assert_contains(scan_verdict(run_keys, values, KEYS(WG_FLOAT, 0, 1e9, NAN, 0, 0, 1)),
                    "result[2]");
    free_all();
}

static wg_batched_topk_args topk_args(keys input, keys offsets, uint64_t k, bool smallest)
{
    const uint64_t rows = offsets.count - 1;
    return (wg_batched_topk_args){.type = input.type,
                                  .smallest = smallest,
                                  .keys = upload(input, 1),
                                  .count = input.count,
                                  .rows = {upload(offsets, 1), rows},
                                  .k = k,
                                  .result = device_output(input.type, rows * k, 1),
                                  .result_indices = device_output(WG_UINT32, rows * k, 1)};
}

/* Sixteen bits of either float, as the top of a float, keep their order. */
static keys comparable(keys array)
{
    if (!wg_is_16_bit_float(array.type))
        return array;
    const keys widened = new_keys(WG_FLOAT, array.count);
    for (uint64_t i = 0; i < array.count; ++i)
        set_bits(widened, i, bits_at(array, i) << 16);
    return widened;
}

static void assert_row_is_best(keys row, keys indices, bool smallest)
{
    const keys best = gather(row, sorted_order(row, !smallest));
    for (uint64_t i = 0; i < indices.count; ++i) {
        if (i < row.count)
            assert_true(value_at(row, bits_at(indices, i)) == value_at(best, i));
        else
            assert_int_equal(bits_at(indices, i), UINT32_MAX);
    }
}

TEST(sort_then_take_finds_the_best_of_each_row)
{
    static const uint64_t row_counts[] = {1, 7, 300};
    seed_random(3);
    for (wg_type type = WG_INT8; type <= WG_BFLOAT16; ++type) {
        for (size_t r = 0; r < WG_LENGTH(row_counts); ++r) {
            const keys offsets = mixed_offsets(row_counts[r], r < 2 ? 10 : 4);
            const bool is_half = wg_is_16_bit_float(type);
            keys input = random_keys(is_half ? WG_UINT16 : type, total_of(offsets),
                                     (key_shape)random_below(SHAPE_COUNT));
            for (uint64_t i = 0; is_half && i < input.count; ++i)
                set_bits(input, i, bits_at(input, i) & 0xBFFF);
            input.type = type;
            const uint64_t k = 1 + random_below(20);
            const wg_batched_topk_args args = topk_args(input, offsets, k, random_below(2));
            run_impl(wg_batched_topk_sort_then_take(), &args);
            assert_string_equal(verdict_of(wg_batched_topk_check, &args), "");
            const keys indices = download(args.result_indices, WG_UINT32, row_counts[r] * k);
            const keys values = comparable(input);
            for (uint64_t row = 0; row < row_counts[r]; ++row)
                assert_row_is_best(segment_of(values, offsets, row), part_of(indices, row * k, k),
                                   args.smallest);
            free_all();
        }
    }
}

/* Of the two largest. */
static const char *topk_verdict(keys input, keys offsets, keys result, keys indices)
{
    const wg_batched_topk_args args = topk_args(input, offsets, 2, false);
    upload_to(args.result, result);
    upload_to(args.result_indices, indices);
    return verdict_of(wg_batched_topk_check, &args);
}

static const char *two_rows_verdict(keys result, keys indices)
{
    return topk_verdict(KEYS(WG_INT8, 5, 7, 7, 7, -1, -4), OFFSETS(0, 5, 6), result, indices);
}

TEST(the_batched_checker_rejects_planted_results)
{
    const keys right = KEYS(WG_INT8, 7, 7, -4, 0);
    assert_string_equal(two_rows_verdict(right, INDICES(3, 1, 0, NONE)), "");
    assert_string_equal(two_rows_verdict(KEYS(WG_INT8, 7, 7, 0, -4), INDICES(1, 2, NONE, 0)), "");
    assert_contains(two_rows_verdict(right, INDICES(1, 1, 0, NONE)), "given twice");
    assert_contains(two_rows_verdict(right, INDICES(0, 1, 0, NONE)),
                    "result_indices[0] is not where");
    assert_contains(two_rows_verdict(right, INDICES(1, 2, 5, NONE)),
                    "result_indices[2] is not where");
    assert_contains(two_rows_verdict(KEYS(WG_INT8, 7, -4, -4, 0), INDICES(1, 5, 0, NONE)),
                    "is not where");
    assert_contains(two_rows_verdict(KEYS(WG_INT8, 7, 0, -4, 0), INDICES(1, NONE, 0, NONE)),
                    "is not where");
    assert_contains(two_rows_verdict(KEYS(WG_INT8, 7, 5, -4, 0), INDICES(1, 0, 0, NONE)),
                    "keys[2] is missing");
    assert_contains(two_rows_verdict(KEYS(WG_INT8, 7, 7, 0, 0), INDICES(1, 2, NONE, NONE)),
                    "keys[5] is missing");
    assert_contains(two_rows_verdict(KEYS(WG_INT8, 7, 7, -4, 1), INDICES(1, 2, 0, NONE)), "pads");

    /* The NaN is the largest, and the zeros tie. */
    const keys halves = KEYS(WG_HALF, 0, -0., -1, NAN);
    const keys row = OFFSETS(0, 4);
    assert_string_equal(topk_verdict(halves, row, KEYS(WG_HALF, -0., NAN), INDICES(1, 3)), "");
    assert_contains(topk_verdict(halves, row, KEYS(WG_HALF, 0, NAN), INDICES(1, 3)),
                    "is not where");
    assert_contains(topk_verdict(halves, row, KEYS(WG_HALF, 0, -0.), INDICES(0, 1)),
                    "keys[3] is missing");
    assert_contains(topk_verdict(halves, row, KEYS(WG_HALF, -1, NAN), INDICES(2, 3)),
                    "keys[0] is missing");
    free_all();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vendor_sorts_each_segment_like_the_reference),
        cmocka_unit_test(the_segmented_sort_checker_rejects_planted_results),
        cmocka_unit_test(the_segmented_sort_checker_counts_positions_from_each_segments_start),
        cmocka_unit_test(the_vendor_sums_each_run_and_the_checker_sees_one_wrong_sum),
        cmocka_unit_test(the_scan_by_key_checker_rejects_planted_results),
        cmocka_unit_test(sort_then_take_finds_the_best_of_each_row),
        cmocka_unit_test(the_batched_checker_rejects_planted_results),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
