#include "support/device.h"
#include "support/test.h"

static wg_scan_args scan_args(wg_scan_mode mode, keys values)
{
    return (wg_scan_args){.mode = mode,
                          .type = values.type,
                          .values = upload(values, random_below(3)),
                          .count = values.count,
                          .result = device_output(values.type, values.count, random_below(3))};
}

static keys scan(wg_scan_mode mode, keys values)
{
    const wg_scan_args args = scan_args(mode, values);
    run_table(wg_scan_vendor(), values.type, &args);
    assert_string_equal(verdict_of(wg_scan_check, &args), "");
    return download(args.result, values.type, values.count);
}

static const char *verdict(wg_scan_mode mode, keys values, keys result)
{
    const wg_scan_args args = scan_args(mode, values);
    upload_to(args.result, result);
    return verdict_of(wg_scan_check, &args);
}

static keys reference(wg_scan_mode mode, keys values)
{
    const bool is_sum = mode == WG_EXCLUSIVE_SUM || mode == WG_INCLUSIVE_SUM;
    const keys prefixes = new_keys(values.type, values.count + 1);
    if (!is_sum && is_float(values.type))
        set_value(prefixes, 0, -INFINITY);
    else if (!is_sum && values.type <= WG_INT64)
        set_bits(prefixes, 0, UINT64_C(1) << (8 * wg_type_size(values.type) - 1));
    for (uint64_t i = 0; i < values.count; ++i) {
        const bool is_larger = value_at(values, i) > value_at(prefixes, i);
        if (!is_sum)
            set_bits(prefixes, i + 1, bits_at(is_larger ? values : prefixes, i));
        else if (is_float(values.type))
            set_value(prefixes, i + 1, (double)(value_at(prefixes, i) + value_at(values, i)));
        else
            set_bits(prefixes, i + 1, bits_at(prefixes, i) + bits_at(values, i));
    }
    const bool is_inclusive = mode == WG_INCLUSIVE_SUM || mode == WG_INCLUSIVE_MAX;
    return (keys){values.type, values.count,
                  prefixes.bytes + is_inclusive * wg_type_size(values.type)};
}

/* Floats are small whole numbers, whose sums are exact in any order. */
static keys exact_values(wg_type type, uint64_t count)
{
    const keys values = random_keys(type, count, SHAPE_UNIFORM);
    for (uint64_t i = 0; is_float(type) && i < count; ++i)
        set_value(values, i, (double)random_below(200) - 100);
    return values;
}

TEST(the_vendor_matches_the_reference_and_the_checker_sees_any_change)
{
    seed_random(1);
    for (wg_type type = WG_INT8; type <= WG_DOUBLE; ++type) {
        for (wg_scan_mode mode = WG_EXCLUSIVE_SUM; mode <= WG_INCLUSIVE_MAX; ++mode) {
            assert_int_equal(scan(mode, new_keys(type, 0)).count, 0);
            const keys values = exact_values(type, 1 + random_below(9000));
            const keys result = scan(mode, values);
            assert_same_keys(result, reference(mode, values));

            const uint64_t places[] = {0, random_below(values.count), values.count - 1};
            for (size_t i = 0; i < WG_LENGTH(places); ++i) {
                const keys wrong = copy_of(result);
                if (is_float(type))
                    set_value(wrong, places[i],
                              fmax((double)value_at(result, places[i]), -1e6) + 1);
                else
                    set_bits(wrong, places[i], bits_at(result, places[i]) + 1);
                assert_contains(verdict(mode, values, wrong), "not the prefix");
            }
            free_all();
        }
    }
}

TEST(float_ones_sum_exactly)
{
    const keys ones = new_keys(WG_FLOAT, 1 << 20);
    for (uint64_t i = 0; i < ones.count; ++i)
        set_value(ones, i, 1);
    assert_true(value_at(scan(WG_INCLUSIVE_SUM, ones), ones.count - 1) == 1048576);
    free_all();
}

TEST(float_sums_may_round_but_not_drift_or_be_nan)
{
    seed_random(2);
    const keys values = new_keys(WG_FLOAT, 50000);
    for (uint64_t i = 0; i < values.count; ++i)
        set_value(values, i, (double)random_word() * 0x1p-63 - 1);
    const keys result = scan(WG_INCLUSIVE_SUM, values);

    const keys changed = copy_of(result);
    set_bits(changed, 40000, bits_at(result, 40000) + 3);
    assert_string_equal(verdict(WG_INCLUSIVE_SUM, values, changed), "");
    set_value(changed, 40000, NAN);
    assert_contains(verdict(WG_INCLUSIVE_SUM, values, changed), "result[40000]");
    for (uint64_t i = 0; i < values.count; ++i)
        set_value(changed, i, (double)value_at(result, i) + 1e-6 * (double)i);
    assert_contains(verdict(WG_INCLUSIVE_SUM, values, changed), "not the prefix");
    assert_contains(verdict(WG_EXCLUSIVE_SUM, values, result), "result[0]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vendor_matches_the_reference_and_the_checker_sees_any_change),
        cmocka_unit_test(float_ones_sum_exactly),
        cmocka_unit_test(float_sums_may_round_but_not_drift_or_be_nan),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
