#include "support/device.h"
#include "support/test.h"

static const wg_type value_types[] = {WG_NO_TYPE, WG_UINT32, WG_UINT64};

static keys counting(wg_type type, uint64_t count)
{
    const keys values = new_keys(type, count);
    for (uint64_t i = 0; i < count; ++i)
        set_bits(values, i, i);
    return values;
}

static wg_sort_args sort_args(keys input, keys values, bool descending)
{
    return (wg_sort_args){.type = input.type,
                          .value_type = values.type,
                          .descending = descending,
                          .keys = upload(input, random_below(3)),
                          .values = upload(values, random_below(3)),
                          .count = input.count,
                          .result = device_output(input.type, input.count, random_below(3)),
                          .result_values = device_output(values.type, input.count, 0)};
}

static void assert_sorts(keys input, wg_type value_type, bool descending, keys order)
{
    const keys values = counting(value_type, input.count);
    const wg_sort_args args = sort_args(input, values, descending);
    run_table(wg_sort_vendor(), input.type, &args);
    assert_same_keys(download(args.result, input.type, input.count), gather(input, order));
    assert_same_keys(download(args.result_values, value_type, input.count), gather(values, order));
    assert_string_equal(verdict_of(wg_sort_check, &args), "");
}

TEST(the_vendor_sorts_like_the_reference)
{
    seed_random(1);
    for (wg_type type = WG_INT8; type <= WG_DOUBLE; ++type) {
        for (key_shape shape = 0; shape < SHAPE_COUNT; ++shape) {
            const keys input =
                random_keys(type, random_below(shape == SHAPE_CONSTANT ? 3 : 7000), shape);
            for (uint64_t i = 0; is_float(type) && i < input.count; i += 50)
                set_bits(input, i,
                         ~random_below(4) >> (random_below(2) ? 0 : 65 - 8 * wg_type_size(type)));
            const bool descending = random_below(2);
            assert_sorts(input, value_types[shape % 3], descending,
                         sorted_order(input, descending));
            free_all();
        }
    }
}

TEST(zeros_tie_and_keep_their_signs)
{
    assert_sorts(KEYS(WG_FLOAT, +0., -0., +0., -1), WG_UINT32, false, KEYS(WG_UINT64, 3, 0, 1, 2));
}

static const char *sort_verdict(keys input, keys result, keys result_values)
{
    const wg_sort_args args = sort_args(input, counting(result_values.type, input.count), false);
    upload_to(args.result, result);
    upload_to(args.result_values, result_values);
    return verdict_of(wg_sort_check, &args);
}

TEST(the_sort_checker_rejects_planted_results)
{
    const keys input = KEYS(WG_INT16, 5, -2, 5, 1);
    const keys right = KEYS(WG_INT16, -2, 1, 5, 5);
    const keys none = new_keys(WG_NO_TYPE, 0);
    assert_string_equal(sort_verdict(input, right, KEYS(WG_UINT32, 1, 3, 0, 2)), "");
    assert_contains(sort_verdict(input, KEYS(WG_INT16, 1, -2, 5, 5), none),
                    "result[1] is out of order");
    assert_contains(sort_verdict(input, KEYS(WG_INT16, -2, 1, 1, 5), none), "does not hold");
    assert_contains(sort_verdict(input, right, KEYS(WG_UINT32, 1, 3, 2, 0)), "not stable");
    assert_contains(sort_verdict(input, right, KEYS(WG_UINT64, 3, 1, 0, 2)), "does not hold");

    const keys zeros = KEYS(WG_DOUBLE, +0., -0., NAN, -1);
    assert_string_equal(sort_verdict(zeros, KEYS(WG_DOUBLE, -1, +0., -0., NAN), none), "");
    assert_contains(sort_verdict(zeros, KEYS(WG_DOUBLE, -1, -0., +0., NAN), none), "-0 and +0");
    assert_contains(sort_verdict(zeros, KEYS(WG_DOUBLE, -1, +0., +0., NAN), none), "does not hold");
    assert_contains(sort_verdict(zeros, KEYS(WG_DOUBLE, NAN, -1, +0., -0.), none), "out of order");
    free_all();
}

TEST(the_sort_checker_sees_one_flipped_bit_anywhere)
{
    seed_random(2);
    for (wg_type type = WG_INT8; type <= WG_DOUBLE; ++type) {
        const keys input = random_keys(type, 5000, SHAPE_SKEWED);
        const keys result = sorted(input);
        const uint64_t at = type % 2 ? input.count - 1 : random_below(input.count);
        set_bits(result, at, bits_at(result, at) ^ 1);
        assert_string_not_equal(sort_verdict(input, result, new_keys(WG_NO_TYPE, 0)), "");
        free_all();
    }
}

static keys part_of(keys array, uint64_t first, uint64_t count)
{
    return (keys){array.type, count, array.bytes + first * wg_type_size(array.type)};
}

/* `both` is lhs followed by rhs. */
static wg_merge_args merge_args(keys both, uint64_t lhs_count, wg_type value_type)
{
    const keys values = counting(value_type, both.count);
    const uint64_t rhs_count = both.count - lhs_count;
    return (wg_merge_args){.type = both.type,
                           .value_type = value_type,
                           .lhs = upload(part_of(both, 0, lhs_count), random_below(3)),
                           .lhs_values = upload(part_of(values, 0, lhs_count), 0),
                           .lhs_count = lhs_count,
                           .rhs = upload(part_of(both, lhs_count, rhs_count), random_below(3)),
                           .rhs_values = upload(part_of(values, lhs_count, rhs_count), 0),
                           .rhs_count = rhs_count,
                           .result = device_output(both.type, both.count, random_below(3)),
                           .result_values = device_output(value_type, both.count, 0)};
}

static void sort_in_place(keys array)
{
    memcpy(array.bytes, sorted(array).bytes, array.count * wg_type_size(array.type));
}

TEST(the_vendor_merges_like_the_reference)
{
    seed_random(3);
    for (wg_type type = WG_INT8; type <= WG_DOUBLE; ++type) {
        for (key_shape shape = 0; shape < SHAPE_COUNT; ++shape) {
            const keys both = random_keys(type, random_below(7000), shape);
            const uint64_t lhs_count =
                random_below(4) ? random_below(both.count) : both.count * random_below(2);
            sort_in_place(part_of(both, 0, lhs_count));
            sort_in_place(part_of(both, lhs_count, both.count - lhs_count));
            const wg_merge_args args = merge_args(both, lhs_count, value_types[shape % 3]);
            run_table(wg_merge_vendor(), type, &args);
            const keys order = sorted_order(both, false);
            assert_same_keys(download(args.result, type, both.count), gather(both, order));
            assert_same_keys(download(args.result_values, args.value_type, both.count),
                             gather(counting(args.value_type, both.count), order));
            assert_string_equal(verdict_of(wg_merge_check, &args), "");
            free_all();
        }
    }
}

static const char *merge_verdict(keys result, keys result_values)
{
    const wg_merge_args args = merge_args(KEYS(WG_INT32, 1, 4, 2, 4), 2, WG_UINT32);
    upload_to(args.result, result);
    upload_to(args.result_values, result_values);
    return verdict_of(wg_merge_check, &args);
}

TEST(the_merge_checker_rejects_planted_results)
{
    const keys right = KEYS(WG_INT32, 1, 2, 4, 4);
    assert_string_equal(merge_verdict(right, KEYS(WG_UINT32, 0, 2, 1, 3)), "");
    assert_contains(merge_verdict(right, KEYS(WG_UINT32, 0, 2, 3, 1)), "not stable");
    assert_contains(merge_verdict(right, KEYS(WG_UINT32, 0, 2, 1, 1)), "does not hold");
    assert_contains(merge_verdict(KEYS(WG_INT32, 1, 4, 2, 4), KEYS(WG_UINT32, 0, 1, 2, 3)),
                    "out of order");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vendor_sorts_like_the_reference),
        cmocka_unit_test(zeros_tie_and_keep_their_signs),
        cmocka_unit_test(the_sort_checker_rejects_planted_results),
        cmocka_unit_test(the_sort_checker_sees_one_flipped_bit_anywhere),
        cmocka_unit_test(the_vendor_merges_like_the_reference),
        cmocka_unit_test(the_merge_checker_rejects_planted_results),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
