#include "scan/by_key_policy.h"
#include "support/cuts.h"
#include "support/device.h"
#include "support/runs.h"
#include "support/test.h"

/* Floats are small whole numbers, whose sums are exact in any order. */
static keys values_for(wg_type type, uint64_t count)
{
    const keys values = random_keys(type, count, SHAPE_UNIFORM);
    for (uint64_t i = 0; is_float(type) && i < count; ++i)
        set_value(values, i, (double)random_from(1, 9));
    return values;
}

static keys reference(keys run_keys, keys values, bool is_inclusive)
{
    const keys sums = is_inclusive ? copy_of(values) : new_keys(values.type, values.count);
    for (uint64_t i = 1; i < values.count; ++i) {
        if (wide_bits_at(run_keys, i) != wide_bits_at(run_keys, i - 1))
            continue;
        const uint64_t last = is_inclusive ? i : i - 1;
        if (is_float(values.type))
            set_value(sums, i, (double)(value_at(sums, i - 1) + value_at(values, last)));
        else
            set_bits(sums, i, wide_bits_at(sums, i - 1) + wide_bits_at(values, last));
    }
    return sums;
}

static const char RESIDENT[] = "scan by key/resident";
static const char STREAMING[] = "scan by key/streaming";

static void assert_scans(const char *path, wg_type type, uint64_t count,
                         const wg_scan_by_key_policy *policy)
{
    const keys offsets = random_offsets(count, random_below(4) ? count : 2);
    const wg_type key_type = random_below(4) ? (wg_type)random_from(WG_INT8, WG_UINT64)
                                             : (wg_type)random_from(WG_INT128, WG_UINT128);
    const keys run_keys = keys_of_runs(key_type, offsets, count);
    const keys values = values_for(type, count);
    const wg_scan_by_key_args args = {type,
                                      run_keys.type,
                                      upload(run_keys, random_below(17)),
                                      upload(values, random_below(3)),
                                      count,
                                      device_output(type, count, random_below(3)),
                                      random_below(2),
                                      false};
    const wg_impl impl = row_of(wg_scan_by_key_native(), type, policy);
    run_impl_by(count > 0 ? path : NULL, &impl, &args);
    assert_same_keys(download(args.result, type, count),
                     reference(run_keys, values, args.is_inclusive));
    assert_string_equal(verdict_of(wg_scan_by_key_check, &args), "");
    free_all();
}

static wg_type type_of_round(uint32_t round)
{
    return (wg_type)(round % 12 < 10 ? WG_INT8 + round % 12 : WG_INT128 + round % 2);
}

TEST(resident_tiles_scan_by_key)
{
    seed_random(1);
    for (uint32_t round = 0; round < 60; ++round)
        assert_scans(RESIDENT, type_of_round(round), random_size(12), NULL);
}

TEST(streaming_tiles_scan_by_key)
{
    forget_paths();
    seed_random(2);
    for (uint32_t round = 0; round < 80; ++round) {
        const wg_scan_by_key_policy policy = {.threads = 64 * random_from(1, 3),
                                              .tile_bytes = 256U << random_below(8),
                                              .resident_threads = 64};
        assert_scans(STREAMING, type_of_round(round), random_size(15), &policy);
    }
    ASSERT_PATHS_RAN("look-back/past an aggregate");
}

TEST(the_default_policy_streams)
{
    seed_random(3);
    assert_scans(STREAMING, WG_INT64, backend->is_emulated ? 100003 : 10000019, NULL);
}

TEST(without_a_cooperative_launch_a_small_input_streams)
{
    emulate_cooperative_launch(false);
    assert_scans(STREAMING, WG_INT32, 3000, NULL);
    emulate_cooperative_launch(true);
}

static wg_scan_by_key_args inclusive_args(keys run_keys, keys values)
{
    return (wg_scan_by_key_args){.type = values.type,
                                 .key_type = run_keys.type,
                                 .keys = upload(run_keys, 0),
                                 .values = upload(values, 0),
                                 .count = values.count,
                                 .result = device_output(values.type, values.count, 0),
                                 .is_inclusive = true};
}

TEST(an_inclusive_sum_is_each_rows_cumsum_and_the_checker_sees_any_change)
{
    const wg_impl_table tables[] = {wg_scan_by_key_native, wg_scan_by_key_vendor};
    for (wg_type type = WG_INT8; type <= WG_UINT128; type = next_arithmetic_type(type)) {
        const keys expected = KEYS(type, 1, 3, 6, 4, 9, 6);
        wg_scan_by_key_args args = inclusive_args(KEYS(type % 2             ? WG_INT32
                                                       : type == WG_UINT128 ? type
                                                                            : WG_UINT64,
                                                       7, 7, 7, 2, 2, 7),
                                                  KEYS(type, 1, 2, 3, 4, 5, 6));
        args.has_wide_offsets = type == WG_INT32 || type == WG_FLOAT;
        for (size_t i = 0; i < WG_LENGTH(tables); ++i) {
            args.result = device_output(type, args.count, 0);
            run_impl(wg_find_impl(tables[i](), i ? "vendor" : "native", type), &args);
            assert_same_keys(download(args.result, type, args.count), expected);
            assert_string_equal(verdict_of(wg_scan_by_key_check, &args), "");
        }
        for (uint64_t i = 0; i < args.count; ++i) {
            const keys wrong = copy_of(expected);
            set_value(wrong, i, 0);
            upload_to(args.result, wrong);
            assert_contains(verdict_of(wg_scan_by_key_check, &args), "values up to it");
        }
        free_all();
    }
}

/* Hundreds of tiles in one run, which publish in an order that differs from launch to launch. */
TEST(a_long_run_of_floats_has_the_same_bits_on_every_launch)
{
    forget_paths();
    seed_random(4);
    const keys values = new_keys(WG_FLOAT, backend->is_emulated ? 40000 : 1000000);
    for (uint64_t i = 0; i < values.count; ++i)
        set_value(values, i, (double)random_word() * 0x1p-64);
    const wg_scan_by_key_args args = inclusive_args(new_keys(WG_INT8, values.count), values);
    const wg_scan_by_key_policy policy = {.threads = 64, .resident_threads = 64};
    const wg_impl impl = row_of(wg_scan_by_key_native(), WG_FLOAT, &policy);
    run_impl_by(STREAMING, &impl, &args);
    assert_string_equal(verdict_of(wg_scan_by_key_check, &args), "");
    const keys first = download(args.result, WG_FLOAT, args.count);
    for (int launch = 0; launch < 2; ++launch) {
        run_impl(&impl, &args);
        assert_same_keys(download(args.result, WG_FLOAT, args.count), first);
    }
    ASSERT_PATHS_RAN("look-back/past an aggregate");
    free_all();
}

TEST(float_keys_are_refused)
{
    const wg_scan_by_key_args args = {.type = WG_INT32, .key_type = WG_FLOAT, .count = 1};
    const wg_impl impl = row_of(wg_scan_by_key_native(), WG_INT32, NULL);
    assert_contains(impl.launch(&(wg_call){.args = &args, .policy = impl.policy}), "key_type");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resident_tiles_scan_by_key),
        cmocka_unit_test(streaming_tiles_scan_by_key),
        cmocka_unit_test(the_default_policy_streams),
        cmocka_unit_test(without_a_cooperative_launch_a_small_input_streams),
        cmocka_unit_test(an_inclusive_sum_is_each_rows_cumsum_and_the_checker_sees_any_change),
        cmocka_unit_test(a_long_run_of_floats_has_the_same_bits_on_every_launch),
        cmocka_unit_test(float_keys_are_refused),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
