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

static void assert_sorts(keys input, const wg_sort_args *args, keys order)
{
    run_impl(wg_find_impl(wg_sort_vendor(), "vendor", input.type), args);
    const keys result = download(args->result, input.type, input.count);
    assert_same_keys(args->nans_last ? with_one_nan(result) : result, gather(input, order));
    assert_same_keys(download(args->result_values, args->value_type, input.count),
                     gather(counting(args->value_type, input.count), order));
    assert_string_equal(verdict_of(wg_sort_check, args), "");
}

TEST(the_vendor_sorts_like_the_reference)
{
    seed_random(1);
    for (wg_type type = WG_INT8; type <= WG_UINT128; ++type) {
        for (key_shape shape = 0; shape < SHAPE_COUNT; ++shape) {
            keys input = random_keys(type, random_below(shape == SHAPE_CONSTANT ? 3 : 7000), shape);
            plant_nans_and_zeros(input, 30);
            wg_sort_args args =
                sort_args(input, counting(value_types[shape % 3], input.count), random_below(2));
            args.nans_last = shape % 2;
            args.argsort = args.value_type != WG_NO_TYPE && random_below(2);
            args.values = args.argsort ? NULL : args.values;
            input = args.nans_last ? with_one_nan(input) : input;
            assert_sorts(input, &args, sorted_order(input, args.descending));
            free_all();
        }
    }
}

/* Returns whether the row is built for this case. If not, it must say so. */
static bool passes_if_built(const wg_impl *row, const wg_sort_args *args)
{
    const wg_error error = row->launch(&(wg_call){.args = args});
    if (error && strstr(error, "unsupported"))
        return false;
    run_impl(row, args);
    assert_string_equal(verdict_of(wg_sort_check, args), "");
    return true;
}

TEST(the_vendors_pass_the_checker_in_each_case_that_they_are_built_for)
{
    const wg_type widths[] = {WG_NO_TYPE, WG_UINT32, WG_UINT8, WG_UINT16, WG_UINT64, WG_UINT128};
    seed_random(3);
    for (wg_type type = WG_INT8; type <= WG_UINT128; ++type) {
        const wg_impl *rows[] = {wg_find_impl(wg_sort_vendor(), "vendor", type),
                                 wg_find_impl(wg_merge_sort_vendor(), "vendor", type),
                                 wg_find_impl(wg_sort_vendor(), "vendor_merge_sort", type)};
        for (size_t round = 0; round < WG_LENGTH(rows) * WG_LENGTH(widths); ++round) {
            const wg_impl *row = rows[round % WG_LENGTH(rows)];
            const size_t width = round / WG_LENGTH(rows);
            if (!row)
                continue;
            const keys input = random_keys(type, random_from(1, 5000), SHAPE_SKEWED);
            wg_sort_args args = sort_args(input, counting(widths[width], input.count), false);
            args.argsort = widths[width] == WG_UINT32 && random_below(2);
            args.nans_last = random_below(2);
            if (args.nans_last || round % WG_LENGTH(rows) != 1)
                plant_nans_and_zeros(input, 5);
            args.keys = upload(input, 1);
            assert_true(passes_if_built(row, &args) || width > 1 || wg_is_unsigned(type));
            args.has_wide_offsets = random_below(2);
            args.descending = !args.has_wide_offsets;
            passes_if_built(row, &args);
            free_all();
        }
    }
}

TEST(zeros_tie_and_keep_their_signs)
{
    for (wg_type type = WG_FLOAT; type <= WG_BFLOAT16; ++type) {
        const keys input = KEYS(type, +0., -0., +0., -1);
        const wg_sort_args args = sort_args(input, counting(WG_UINT32, 4), false);
        assert_sorts(input, &args, KEYS(WG_UINT64, 3, 0, 1, 2));
    }
}

TEST(nans_last_puts_nans_last_or_first_in_their_input_order)
{
    for (wg_type type = WG_FLOAT; type <= WG_BFLOAT16; ++type) {
        const keys input = KEYS(type, NAN, INFINITY, -NAN, -2, NAN);
        wg_sort_args args = sort_args(input, counting(WG_UINT32, 5), false);
        args.nans_last = true;
        assert_sorts(with_one_nan(input), &args, KEYS(WG_UINT64, 3, 1, 0, 2, 4));
        args.descending = true;
        assert_sorts(with_one_nan(input), &args, KEYS(WG_UINT64, 0, 2, 4, 1, 3));
    }
}

TEST(argsort_needs_a_value_type_that_holds_the_positions)
{
    char any = 0;
    wg_sort_args args = {.type = WG_INT8,
                         .keys = &any,
                         .count = UINT64_C(1) << 32,
                         .result = &any,
                         .result_values = &any,
                         .argsort = true};
    assert_contains(wg_sort_args_error(&args), "needs a value_type");
    args.value_type = WG_UINT16;
    assert_contains(wg_sort_args_error(&args), "32 or 64 bits");
    args.value_type = WG_UINT32;
    assert_null(wg_sort_args_error(&args));
    ++args.count;
    assert_contains(wg_sort_args_error(&args), "too narrow");
    args.value_type = WG_UINT64;
    assert_null(wg_sort_args_error(&args));
    args.result_values = NULL;
    assert_contains(wg_sort_args_error(&args), "NULL buffer");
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

static const char *nans_last_argsort_verdict(keys input, keys result, keys positions)
{
    wg_sort_args args = sort_args(input, positions, false);
    args.values = NULL;
    args.nans_last = args.argsort = true;
    upload_to(args.result, result);
    upload_to(args.result_values, positions);
    return verdict_of(wg_sort_check, &args);
}

TEST(the_sort_checker_knows_positions_nans_last_and_every_float)
{
    for (wg_type type = WG_FLOAT; type <= WG_BFLOAT16; ++type) {
        const keys input = KEYS(type, NAN, -0., -NAN, 0, -3);
        const keys right = KEYS(type, -3, -0., 0, -NAN, -NAN);
        const keys order = KEYS(WG_UINT32, 4, 1, 3, 0, 2);
        assert_string_equal(nans_last_argsort_verdict(input, right, order), "");
        assert_contains(nans_last_argsort_verdict(input, right, KEYS(WG_UINT64, 4, 1, 3, 2, 0)),
                        "result_values[4] is not stable");
        assert_contains(nans_last_argsort_verdict(input, right, KEYS(WG_UINT32, 4, 1, 3, 0, 0)),
                        "does not hold");
        assert_contains(
            nans_last_argsort_verdict(input, KEYS(type, -3, -0., 0, INFINITY, NAN), order),
            "does not hold");
        const keys by_bits = KEYS(type, -NAN, -3, -0., 0, NAN);
        assert_contains(nans_last_argsort_verdict(input, by_bits, KEYS(WG_UINT32, 2, 4, 1, 3, 0)),
                        "result[1] is out of order");

        const keys none = new_keys(WG_NO_TYPE, 0);
        assert_string_equal(sort_verdict(input, by_bits, none), "");
        assert_contains(sort_verdict(input, KEYS(type, -3, -0., 0, NAN, NAN), none),
                        "does not hold");
        assert_contains(sort_verdict(input, KEYS(type, -NAN, -3, 0, -0., NAN), none), "-0 and +0");
        free_all();
    }
}

TEST(the_sort_checker_sees_one_flipped_bit_anywhere)
{
    seed_random(2);
    for (wg_type type = WG_INT8; type <= WG_BFLOAT16; ++type) {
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
        cmocka_unit_test(the_vendors_pass_the_checker_in_each_case_that_they_are_built_for),
        cmocka_unit_test(zeros_tie_and_keep_their_signs),
        cmocka_unit_test(nans_last_puts_nans_last_or_first_in_their_input_order),
        cmocka_unit_test(argsort_needs_a_value_type_that_holds_the_positions),
        cmocka_unit_test(the_sort_checker_rejects_planted_results),
        cmocka_unit_test(the_sort_checker_knows_positions_nans_last_and_every_float),
        cmocka_unit_test(the_sort_checker_sees_one_flipped_bit_anywhere),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
