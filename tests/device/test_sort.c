#include "support/device.h"
#include "support/test.h"

static const wg_type value_types[] = {WG_NO_TYPE, WG_UINT32, WG_UINT64};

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
    run_impl(wg_find_impl(wg_sort_vendor(), "vendor", input.type), &args);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vendor_sorts_like_the_reference),
        cmocka_unit_test(zeros_tie_and_keep_their_signs),
        cmocka_unit_test(the_sort_checker_rejects_planted_results),
        cmocka_unit_test(the_sort_checker_sees_one_flipped_bit_anywhere),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
