#include "reduce/by_key_policy.h"
#include "reduce/policy.h"
#include "support/compaction.h"
#include "support/test.h"

static keys sum_of(keys values)
{
    const keys sum = new_keys(values.type, 1);
    for (uint64_t i = 0; i < values.count; ++i)
        add_item(sum, 0, values, i);
    return sum;
}

static keys max_of(keys values)
{
    keys max = is_float(values.type) ? KEYS(values.type, -INFINITY) : new_keys(values.type, 1);
    if (!is_float(values.type) && !wg_is_unsigned(values.type))
        set_bits(max, 0, (wg_uint128)1 << (8 * wg_type_size(values.type) - 1));
    for (uint64_t i = 0; i < values.count; ++i)
        if (is_less(max, 0, values, i))
            max = part_of(values, i, 1);
    return max;
}

static wg_reduce_args args_of(wg_reduce_mode mode, keys values)
{
    return (wg_reduce_args){mode,
                            values.type,
                            upload(values, random_shift()),
                            values.count,
                            device_output(values.type, 1, random_below(3)),
                            random_below(2)};
}

static void assert_reduces(wg_impl_table table, wg_reduce_mode mode, wg_type type, uint64_t count,
                           const wg_reduce_policy *policy)
{
    const keys values = mode == WG_REDUCE_SUM
                            ? exact_summands(type, count)
                            : random_keys(type, count, (key_shape)random_below(SHAPE_COUNT));
    if (mode == WG_REDUCE_MAX && is_float(type) && table == wg_reduce_native && random_below(2))
        plant_nans_and_zeros(values, count / 2 + 1);
    const wg_reduce_args args = args_of(mode, values);
    const wg_impl impl = row_of(table(), type, policy);
    run_impl(&impl, &args);
    const keys expected = mode == WG_REDUCE_SUM ? sum_of(values) : max_of(values);
    assert_true(is_equal(download(args.result, type, 1), 0, expected, 0));
    assert_string_equal(verdict_of(wg_reduce_check, &args), "");
    free_all();
}

TEST(every_strategy_reduces_every_type)
{
    forget_paths();
    const round_range rounds = share_of_rounds(3 * 6 * ARITHMETIC_TYPES);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        seed_random(round);
        const wg_reduce_policy policy = {.threads = 64 * random_from(1, 4),
                                         .thread_packs = random_from(1, 9),
                                         .min_blocks = random_from(1, 3),
                                         .max_blocks = random_from(1, 9),
                                         .small_threads = 64U << random_below(5),
                                         .block_max_bytes = round % 3 == 0 ? UINT32_MAX : 0,
                                         .cluster_max_bytes = round % 3 == 1 ? UINT32_MAX : 0,
                                         .atomics_max_bytes = random_below(2) ? UINT32_MAX : 0};
        assert_reduces(wg_reduce_native, (wg_reduce_mode)(round / 3 % 2),
                       arithmetic_type(round / 6), random_size(14), &policy);
    }
    ASSERT_PATHS_RAN("reduce/one block", "reduce/cluster", "reduce/atomics", "reduce/two launches");
}

TEST(the_default_policy_and_the_vendor_reduce_nothing_one_and_many)
{
    static const uint64_t counts[] = {0, 1, 70001};
    seed_random(1);
    for (uint32_t round = 0; round < 60; ++round)
        assert_reduces(round % 4 < 2 ? wg_reduce_native : wg_reduce_vendor,
                       (wg_reduce_mode)(round % 2), arithmetic_type(random_word()),
                       counts[round < 8 ? 2 : round / 4 % 2], NULL);
}

TEST(the_checker_sees_a_wrong_sum_or_maximum)
{
    for (uint32_t number = 0; number < ARITHMETIC_TYPES; ++number) {
        const wg_type type = arithmetic_type(number);
        wg_reduce_args args = args_of(WG_REDUCE_SUM, KEYS(type, 3, 9, 4));
        upload_to(args.result, KEYS(type, 17));
        assert_contains(verdict_of(wg_reduce_check, &args), "is not the sum");
        args.mode = WG_REDUCE_MAX;
        assert_contains(verdict_of(wg_reduce_check, &args), "is none of the values");
        upload_to(args.result, KEYS(type, 4));
        assert_contains(verdict_of(wg_reduce_check, &args), "values[1] is above");
        free_all();
    }
}

static wg_reduce_by_key_args by_key_args(keys run_keys, keys values, uint64_t runs)
{
    return (wg_reduce_by_key_args){.type = values.type,
                                   .key_type = run_keys.type,
                                   .keys = upload(run_keys, random_shift()),
                                   .values = upload(values, random_shift()),
                                   .count = values.count,
                                   .result = device_output(values.type, runs, random_shift()),
                                   .result_keys =
                                       device_output(run_keys.type, runs, random_shift()),
                                   .result_count = device_output(WG_UINT64, 1, 0)};
}

static void assert_reduces_by_key(wg_impl_table table, wg_type key_type, wg_type type,
                                  uint64_t count, const wg_reduce_by_key_policy *policy)
{
    const keys run_keys = random_runs(key_type, count);
    const keys values = exact_summands(type, count);
    const keys heads = new_keys(key_type, count);
    const keys sums = new_keys(type, count);
    uint64_t runs = 0;
    for (uint64_t i = 0; i < count; ++i) {
        if (i == 0 || !is_equal(run_keys, i, run_keys, i - 1))
            set_bits(heads, runs++, wide_bits_at(run_keys, i));
        add_item(sums, runs - 1, values, i);
    }
    const wg_reduce_by_key_args args = by_key_args(run_keys, values, runs);
    const wg_impl impl = row_of(table(), type, policy);
    run_impl(&impl, &args);
    assert_int_equal(count_on_device(args.result_count), runs);
    assert_same_keys(download(args.result_keys, key_type, runs), part_of(heads, 0, runs));
    assert_same_keys(download(args.result, type, runs), part_of(sums, 0, runs));
    assert_string_equal(verdict_of(wg_reduce_by_key_check, &args), "");
    free_all();
}

TEST(every_strategy_reduces_every_type_by_key)
{
    forget_paths();
    const round_range rounds = share_of_rounds(IN_CLUSTER * 60);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        seed_random(round);
        const uint32_t strategy = round % IN_CLUSTER;
        const wg_reduce_by_key_policy policy = {RANDOM_COMPACTION_FIELDS(strategy)};
        const wg_type key_type = random_integer_type();
        assert_reduces_by_key(wg_reduce_by_key_native, key_type,
                              arithmetic_type(round / IN_CLUSTER), random_size(14), &policy);
    }
    ASSERT_PATHS_RAN(COMPACTION_PATHS, "compaction/a run over several tiles");
}

TEST(the_default_policy_and_the_vendor_reduce_by_key_at_every_size)
{
    seed_random(2);
    for (uint32_t bits = 0; bits <= (backend->is_emulated ? 16 : 21); ++bits) {
        const uint64_t count = (UINT64_C(1) << bits) + bits % 3 - 1;
        const wg_type type = arithmetic_type(bits);
        assert_reduces_by_key(wg_reduce_by_key_native, random_integer_type(), type, count, NULL);
        assert_reduces_by_key(wg_reduce_by_key_vendor, WG_INT32, type, count, NULL);
    }
}

/* Hundreds of tiles in one run, which publish in an order that differs from launch to launch. */
TEST(a_long_run_of_floats_has_the_same_sum_on_every_launch)
{
    seed_random(3);
    const keys values = new_keys(WG_FLOAT, backend->is_emulated ? 20000 : 1000000);
    for (uint64_t i = 0; i < values.count; ++i)
        set_value(values, i, (double)random_word() * 0x1p-64);
    const wg_reduce_by_key_args args = by_key_args(new_keys(WG_INT8, values.count), values, 1);
    for (uint32_t strategy = COUNT_FIRST; strategy <= STREAMING; ++strategy) {
        wg_reduce_by_key_policy policy = {RANDOM_COMPACTION_FIELDS(strategy)};
        policy.threads = 64;
        policy.tile_bytes = 0;
        const wg_impl impl = row_of(wg_reduce_by_key_native(), WG_FLOAT, &policy);
        run_impl(&impl, &args);
        assert_string_equal(verdict_of(wg_reduce_by_key_check, &args), "");
        const keys first = download(args.result, WG_FLOAT, 1);
        for (int launch = 0; launch < (backend->is_emulated ? 2 : 10); ++launch) {
            run_impl(&impl, &args);
            assert_same_keys(download(args.result, WG_FLOAT, 1), first);
        }
    }
    free_all();
}

TEST(the_checker_sees_any_change_to_the_runs)
{
    for (uint32_t number = 0; number < ARITHMETIC_TYPES; ++number) {
        const wg_type type = arithmetic_type(number);
        const wg_reduce_by_key_args args =
            by_key_args(KEYS(WG_INT16, 7, 7, 9, 7), KEYS(type, 1, 2, 3, 4), 3);
        upload_to(args.result_keys, KEYS(WG_INT16, 7, 9, 7));
        upload_to(args.result, KEYS(type, 3, 3, 4));
        upload_to(args.result_count, KEYS(WG_UINT64, 3));
        assert_string_equal(verdict_of(wg_reduce_by_key_check, &args), "");
        upload_to(args.result, KEYS(type, 3, 3, 5));
        assert_contains(verdict_of(wg_reduce_by_key_check, &args), "result[2]");
        upload_to(args.result_keys, KEYS(WG_INT16, 7, 7, 7));
        assert_contains(verdict_of(wg_reduce_by_key_check, &args), "result_keys[1]");
        upload_to(args.result_count, KEYS(WG_UINT64, 2));
        assert_contains(verdict_of(wg_reduce_by_key_check, &args), "there are 3 runs");
        free_all();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_strategy_reduces_every_type),
        cmocka_unit_test(the_default_policy_and_the_vendor_reduce_nothing_one_and_many),
        cmocka_unit_test(the_checker_sees_a_wrong_sum_or_maximum),
        cmocka_unit_test(every_strategy_reduces_every_type_by_key),
        cmocka_unit_test(the_default_policy_and_the_vendor_reduce_by_key_at_every_size),
        cmocka_unit_test(a_long_run_of_floats_has_the_same_sum_on_every_launch),
        cmocka_unit_test(the_checker_sees_any_change_to_the_runs),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
