#include "merge/policy.h"
#include "support/device.h"
#include "support/test.h"

static const wg_type value_types[] = {WG_NO_TYPE, WG_UINT32, WG_UINT64, WG_UINT16, WG_UINT128};

/* `both` is lhs followed by rhs. */
static wg_merge_args merge_args(keys both, uint64_t lhs_count, keys values)
{
    const wg_type value_type = values.type;
    const uint64_t rhs_count = both.count - lhs_count;
    return (wg_merge_args){.type = both.type,
                           .value_type = value_type,
                           .lhs = upload(part_of(both, 0, lhs_count), random_below(17)),
                           .lhs_values = upload(part_of(values, 0, lhs_count), random_below(5)),
                           .lhs_count = lhs_count,
                           .rhs = upload(part_of(both, lhs_count, rhs_count), random_below(17)),
                           .rhs_values = upload(part_of(values, lhs_count, rhs_count), 0),
                           .rhs_count = rhs_count,
                           .result = device_output(both.type, both.count, random_below(17)),
                           .result_values = device_output(value_type, both.count, random_below(5))};
}

static keys sorted_sides(wg_type type, uint64_t lhs_count, uint64_t rhs_count, key_shape shape)
{
    const keys both = random_keys(type, lhs_count + rhs_count, shape);
    /* Sometimes all of one side lies below the other. */
    const keys source = random_below(5) ? both : sorted(both);
    const uint64_t lhs_from = random_below(2) * rhs_count;
    const keys lhs = sorted(part_of(source, lhs_from, lhs_count));
    const keys rhs = sorted(part_of(source, lhs_from ? 0 : lhs_count, rhs_count));
    memcpy(both.bytes, lhs.bytes, lhs_count * wg_type_size(type));
    memcpy(part_of(both, lhs_count, 0).bytes, rhs.bytes, rhs_count * wg_type_size(type));
    return both;
}

/* The vendors' rows take all of these with int32_t keys only. */
static wg_type rare_value_type(const wg_impl *impl)
{
    static const wg_type types[] = {WG_UINT8, WG_HALF, WG_INT128};
    const bool takes_all = impl->role == WG_ROLE_NATIVE || impl->type == WG_INT32;
    return takes_all ? types[random_below(WG_LENGTH(types))] : WG_FLOAT;
}

static void hold_to_reference(const wg_impl *impl, uint64_t count, key_shape shape,
                              const char *path)
{
    const uint64_t lhs_count = random_below(5) ? random_below(count + 1) : count * random_below(2);
    const keys both = sorted_sides(impl->type, lhs_count, count - lhs_count, shape);
    const keys order = sorted_order(both, false);
    const wg_type tried[] = {WG_NO_TYPE, WG_UINT32, WG_UINT64, rare_value_type(impl)};
    for (size_t i = 0; i < WG_LENGTH(tried); ++i) {
        const keys values =
            i ? random_keys(tried[i], count, SHAPE_UNIFORM) : new_keys(WG_NO_TYPE, count);
        const wg_merge_args args = merge_args(both, lhs_count, values);
        run_impl_by(count > 0 ? path : NULL, impl, &args);
        assert_same_keys(download(args.result, both.type, count), gather(both, order));
        assert_same_keys(download(args.result_values, values.type, count), gather(values, order));
        assert_string_equal(verdict_of(wg_merge_check, &args), "");
    }
    free_all();
}

static wg_merge_policy random_policy(void)
{
    return (wg_merge_policy){.min_threads = 128U << random_below(2),
                             .thread_bytes = 64U << random_below(3),
                             .max_tile_items = 1U << random_from(9, 15),
                             .max_tile_bytes = 1U << random_from(10, 15),
                             .tiles_per_multiprocessor = random_from(1, 60),
                             .one_launch_max_tiles = random_below(2) ? 0 : UINT32_MAX,
                             .split_threads = 1U << random_from(0, 12)};
}

static const char *path_of(const wg_merge_policy *policy)
{
    return policy->one_launch_max_tiles ? "merge/splits in each block" : "merge/split kernel";
}

static void test_table(const wg_impl *table, bool varies_policy, uint32_t count_bits)
{
    for (wg_type type = WG_INT8; type <= WG_UINT128; type = next_arithmetic_type(type)) {
        for (key_shape shape = 0; shape < SHAPE_COUNT; ++shape) {
            const wg_merge_policy policy = random_policy();
            const wg_impl impl = row_of(table, type, varies_policy ? &policy : NULL);
            const char *path = varies_policy ? path_of(&policy) : NULL;
            hold_to_reference(&impl, random_size(count_bits), shape, path);
            hold_to_reference(&impl, random_below(4), shape, path);
        }
    }
}

TEST(the_vendor_matches_the_reference)
{
    seed_random(1);
    test_table(wg_merge_vendor(), false, 12);
}

TEST(the_default_policy_matches_the_reference)
{
    seed_random(2);
    test_table(wg_merge_native(), false, backend->is_emulated ? 13 : 17);
}

TEST(every_path_matches_the_reference)
{
    forget_paths();
    seed_random(3);
    test_table(wg_merge_native(), true, 15);
    ASSERT_PATHS_RAN("merge/splits in each block", "merge/split kernel", "merge/values as bytes");
}

TEST(constant_tiles_of_bytes_match_the_reference)
{
    seed_random(4);
    for (int round = 0; round < 8; ++round) {
        wg_merge_policy policy = random_policy();
        policy.max_tile_bytes = 1024;
        policy.one_launch_max_tiles = 0;
        const wg_impl impl = row_of(wg_merge_native(), round % 2 ? WG_INT8 : WG_UINT8, &policy);
        forget_paths();
        hold_to_reference(&impl, 20000 + random_below(100),
                          round < 6 ? SHAPE_FEW_VALUES : SHAPE_EXTREMES, path_of(&policy));
        ASSERT_PATHS_RAN("merge/constant tile");
    }
}

TEST(unsorted_sides_do_no_harm)
{
    seed_random(5);
    for (int round = 0; round < 20; ++round) {
        const wg_merge_policy policy = random_policy();
        const wg_impl impl = row_of(wg_merge_native(), round % 2 ? WG_INT8 : WG_FLOAT, &policy);
        const keys both = random_keys(impl.type, 9000, SHAPE_UNIFORM);
        const wg_merge_args args =
            merge_args(both, 4000, counting(value_types[round % 5], both.count));
        run_impl_by(path_of(&policy), &impl, &args);
        download(args.result, both.type, both.count);
        assert_string_not_equal(verdict_of(wg_merge_check, &args), "");
        free_all();
    }
}

static void merge_zeros_with_ones(uint64_t side)
{
    unsigned char *ones = device_zeros(side);
    assert_null(backend->fill(ones, 1, side));
    const wg_merge_args args = {.type = WG_UINT8,
                                .lhs = ones,
                                .lhs_count = side,
                                .rhs = device_zeros(side),
                                .rhs_count = side,
                                .result = device_array(WG_UINT8, 2 * side, 0)};
    run_impl(wg_find_impl(wg_merge_native(), "native", WG_UINT8), &args);
    assert_same_keys(download((char *)args.result + side - 1, WG_UINT8, 2), KEYS(WG_UINT8, 0, 1));
    assert_string_equal(verdict_of(wg_merge_check, &args), "");
    free_all();
}

TEST(counts_pass_2_to_the_31_and_32)
{
    require_gpu();
    merge_zeros_with_ones((UINT64_C(1) << 30) + 1);
    merge_zeros_with_ones((UINT64_C(1) << 32) + 1);
}

static const char *merge_verdict(keys result, keys result_values)
{
    const wg_merge_args args = merge_args(KEYS(WG_INT32, 1, 4, 2, 4), 2, counting(WG_UINT32, 4));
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
        cmocka_unit_test(the_vendor_matches_the_reference),
        cmocka_unit_test(the_default_policy_matches_the_reference),
        cmocka_unit_test(every_path_matches_the_reference),
        cmocka_unit_test(constant_tiles_of_bytes_match_the_reference),
        cmocka_unit_test(unsorted_sides_do_no_harm),
        cmocka_unit_test(counts_pass_2_to_the_31_and_32),
        cmocka_unit_test(the_merge_checker_rejects_planted_results),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
