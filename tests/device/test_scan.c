#include "scan/policy.h"
#include "support/device.h"
#include "support/test.h"

static wg_scan_args scan_args(wg_scan_mode mode, keys values)
{
    return (wg_scan_args){
        .mode = mode,
        .type = values.type,
        .values = upload(values, random_below(2) * random_below(17)),
        .count = values.count,
        .result = device_output(values.type, values.count, random_below(2) * random_below(17)),
        .has_wide_offsets = values.count % 2};
}

static keys scan_by(const char *path, wg_impl impl, wg_scan_mode mode, keys values)
{
    const wg_scan_args args = scan_args(mode, values);
    run_impl_by(values.count > 0 ? path : NULL, &impl, &args);
    assert_string_equal(verdict_of(wg_scan_check, &args), "");
    return download(args.result, values.type, values.count);
}

static keys scan(wg_impl impl, wg_scan_mode mode, keys values)
{
    return scan_by(NULL, impl, mode, values);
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
    else if (!is_sum && !wg_is_unsigned(values.type))
        set_bits(prefixes, 0, (wg_uint128)1 << (8 * wg_type_size(values.type) - 1));
    for (uint64_t i = 0; i < values.count; ++i) {
        const bool is_larger = is_less(prefixes, i, values, i);
        if (!is_sum)
            set_bits(prefixes, i + 1, wide_bits_at(is_larger ? values : prefixes, i));
        else if (is_float(values.type))
            set_value(prefixes, i + 1, (double)(value_at(prefixes, i) + value_at(values, i)));
        else
            set_bits(prefixes, i + 1, wide_bits_at(prefixes, i) + wide_bits_at(values, i));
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
    for (wg_type type = WG_INT8; type <= WG_UINT128; type = next_arithmetic_type(type)) {
        for (wg_scan_mode mode = WG_EXCLUSIVE_SUM; mode <= WG_INCLUSIVE_MAX; ++mode) {
            const wg_impl vendor = row_of(wg_scan_vendor(), type, NULL);
            assert_int_equal(scan(vendor, mode, new_keys(type, 0)).count, 0);
            const keys values = exact_values(type, 1 + random_below(9000));
            const keys result = scan(vendor, mode, values);
            assert_same_keys(result, reference(mode, values));

            const uint64_t places[] = {0, random_below(values.count), values.count - 1};
            for (size_t i = 0; i < WG_LENGTH(places); ++i) {
                const keys wrong = copy_of(result);
                if (is_float(type))
                    set_value(wrong, places[i],
                              fmax((double)value_at(result, places[i]), -1e6) + 1);
                else
                    set_bits(wrong, places[i],
                             wide_bits_at(result, places[i]) ^
                                 (wg_uint128)1 << random_below(8 * wg_type_size(type)));
                assert_contains(verdict(mode, values, wrong), "not the prefix");
            }
            free_all();
        }
    }
}

typedef enum strategy { RESIDENT, STREAMING, CLUSTER, STRATEGY_COUNT } strategy;

/* The last stands for the default policy, which may take either. */
static const char *const paths[STRATEGY_COUNT + 1] = {"scan/resident", "scan/streaming",
                                                      "scan/cluster", NULL};

static wg_scan_policy policy_for(strategy chosen)
{
    return (wg_scan_policy){.resident_max_bytes = chosen == STREAMING ? 0 : UINT32_MAX,
                            .resident_min_threads = random_from(1, 300),
                            .resident_max_threads = 64 * random_from(1, 3),
                            .threads = 64 * random_from(1, 3),
                            .tile_bytes = 1024 * random_from(1, 6),
                            .cluster_max_bytes = chosen == CLUSTER ? UINT32_MAX : 0,
                            .cluster_max_threads = 64 * random_from(1, 3),
                            .cluster_min_bytes = random_from(0, 4096),
                            .round_bytes = random_from(1, 6000),
                            .prefetch_rounds = random_from(0, 3),
                            .spare_rounds = random_from(0, 2),
                            .few_tiles_threads = 64 * random_from(0, 5)};
}

TEST(every_strategy_matches_the_reference)
{
    forget_paths();
    seed_random(3);
    for (wg_type type = WG_INT8; type <= WG_UINT128; type = next_arithmetic_type(type)) {
        for (wg_scan_mode mode = WG_EXCLUSIVE_SUM; mode <= WG_INCLUSIVE_MAX; ++mode) {
            for (strategy chosen = RESIDENT; chosen <= STRATEGY_COUNT; ++chosen) {
                if (wg_is_128_bit(type) && (chosen == RESIDENT || chosen == CLUSTER))
                    continue;
                const wg_scan_policy policy = policy_for(chosen);
                const wg_impl impl =
                    row_of(wg_scan_native(), type, chosen < STRATEGY_COUNT ? &policy : NULL);
                const keys random = exact_values(type, random_size(chosen == STREAMING ? 16 : 13));
                /* A maximum of random values soon stops changing. */
                const keys values =
                    mode >= WG_EXCLUSIVE_MAX && random_below(2) ? sorted(random) : random;
                assert_same_keys(scan_by(paths[chosen], impl, mode, values),
                                 reference(mode, values));
                free_all();
            }
        }
    }
    ASSERT_PATHS_RAN("scan/resident, one round", "scan/resident, several rounds",
                     "scan/stores of packs", "scan/stores of items", "look-back/earlier groups");
}

TEST(without_a_cooperative_launch_a_small_input_streams)
{
    emulate_cooperative_launch(false);
    const wg_scan_policy policy = policy_for(RESIDENT);
    const keys values = exact_values(WG_INT32, 3000);
    assert_same_keys(scan_by(paths[STREAMING], row_of(wg_scan_native(), WG_INT32, &policy),
                             WG_INCLUSIVE_SUM, values),
                     reference(WG_INCLUSIVE_SUM, values));
    /* Around the default policy's smallest tile. */
    for (uint64_t count = 3060; count < 3080; ++count) {
        const keys few = exact_values(WG_INT32, count);
        assert_same_keys(scan_by(count < 3069 ? "scan/streaming, one tile" : paths[STREAMING],
                                 row_of(wg_scan_native(), WG_INT32, NULL), WG_EXCLUSIVE_SUM, few),
                         reference(WG_EXCLUSIVE_SUM, few));
    }
    emulate_cooperative_launch(true);
}

TEST(ones_sum_to_their_count_around_the_size_of_a_tile)
{
    static const uint64_t counts[] = {0, 1, 255, 256, 257, 32 * 256, 64 * 256 + 1};
    seed_random(4);
    for (strategy chosen = RESIDENT; chosen < STRATEGY_COUNT; ++chosen) {
        wg_scan_policy policy = policy_for(chosen);
        policy.threads = 64;
        policy.tile_bytes = 1024;
        for (size_t i = 0; i < WG_LENGTH(counts); ++i) {
            const keys ones = new_keys(WG_UINT32, counts[i]);
            for (uint64_t j = 0; j < ones.count; ++j)
                set_bits(ones, j, 1);
            assert_same_keys(scan_by(paths[chosen], row_of(wg_scan_native(), WG_UINT32, &policy),
                                     WG_INCLUSIVE_SUM, ones),
                             part_of(counting(WG_UINT32, ones.count + 1), 1, ones.count));
            free_all();
        }
    }
}

TEST(a_maximum_passes_over_nans)
{
    seed_random(6);
    for (wg_type type = WG_FLOAT; type <= WG_DOUBLE; ++type) {
        for (strategy chosen = RESIDENT; chosen < STRATEGY_COUNT; ++chosen) {
            const wg_scan_policy policy = policy_for(chosen);
            const keys values = new_keys(type, 5000);
            for (uint64_t i = 0; i < values.count; ++i)
                set_value(values, i, random_below(3) ? (double)random_below(i + 1) : NAN);
            assert_same_keys(scan_by(paths[chosen], row_of(wg_scan_native(), type, &policy),
                                     WG_INCLUSIVE_MAX, values),
                             reference(WG_INCLUSIVE_MAX, values));
        }
    }
    free_all();
}

TEST(the_output_may_be_shifted_by_one_item)
{
    const wg_scan_args args = {.mode = WG_INCLUSIVE_SUM,
                               .type = WG_INT32,
                               .values = upload(KEYS(WG_INT32, 1, 2), 0),
                               .count = 2,
                               .result = device_output(WG_INT32, 2, 1)};
    run_impl(wg_find_impl(wg_scan_native(), "native", WG_INT32), &args);
    assert_same_keys(download(args.result, WG_INT32, 2), KEYS(WG_INT32, 1, 3));
}

static keys random_fractions(wg_type type, uint64_t count)
{
    const keys values = new_keys(type, count);
    for (uint64_t i = 0; i < count; ++i)
        set_value(values, i, (double)random_word() * 0x1p-63 - 1);
    return values;
}

/* Enough tiles for hundreds to be resident, in an order that differs from run to run. */
TEST(float_sums_have_the_same_bits_on_every_run)
{
    forget_paths();
    seed_random(5);
    for (wg_type type = WG_FLOAT; type <= WG_DOUBLE; ++type) {
        wg_scan_policy policy = policy_for(STREAMING);
        policy.threads = 64;
        policy.tile_bytes = 1024;
        const wg_impl impl = row_of(wg_scan_native(), type, &policy);
        const wg_scan_args args = scan_args(
            WG_INCLUSIVE_SUM, random_fractions(type, backend->is_emulated ? 200000 : 2000000));
        run_impl_by(paths[STREAMING], &impl, &args);
        assert_string_equal(verdict_of(wg_scan_check, &args), "");
        const keys first = download(args.result, type, args.count);
        for (int run = 0; run < 3; ++run) {
            run_impl_by(paths[STREAMING], &impl, &args);
            assert_same_keys(download(args.result, type, args.count), first);
        }
        free_all();
    }
    ASSERT_PATHS_RAN("look-back/past an aggregate");
}

TEST(float_ones_sum_exactly)
{
    const keys ones = new_keys(WG_FLOAT, 1 << 20);
    for (uint64_t i = 0; i < ones.count; ++i)
        set_value(ones, i, 1);
    assert_true(value_at(scan(row_of(wg_scan_native(), WG_FLOAT, NULL), WG_INCLUSIVE_SUM, ones),
                         ones.count - 1) == 1048576);
    free_all();
}

TEST(float_sums_may_round_but_not_drift_or_be_nan)
{
    seed_random(2);
    const keys values = random_fractions(WG_FLOAT, 50000);
    const keys result = scan(row_of(wg_scan_native(), WG_FLOAT, NULL), WG_INCLUSIVE_SUM, values);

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
        cmocka_unit_test(every_strategy_matches_the_reference),
        cmocka_unit_test(without_a_cooperative_launch_a_small_input_streams),
        cmocka_unit_test(ones_sum_to_their_count_around_the_size_of_a_tile),
        cmocka_unit_test(a_maximum_passes_over_nans),
        cmocka_unit_test(the_output_may_be_shifted_by_one_item),
        cmocka_unit_test(float_sums_have_the_same_bits_on_every_run),
        cmocka_unit_test(float_ones_sum_exactly),
        cmocka_unit_test(float_sums_may_round_but_not_drift_or_be_nan),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
