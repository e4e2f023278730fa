#include "support/device.h"
#include "support/test.h"

static wg_topk_args topk_args(keys input, uint64_t k, bool smallest, bool with_indices)
{
    return (wg_topk_args){.type = input.type,
                          .smallest = smallest,
                          .with_indices = with_indices,
                          .keys = upload(input, random_below(3)),
                          .count = input.count,
                          .k = k,
                          .result = device_output(input.type, k, random_below(3)),
                          .result_indices = device_output(WG_UINT32, k, 0)};
}

static void hold_to_reference(const wg_impl *table, keys input, uint64_t k, bool smallest,
                              bool with_indices)
{
    const wg_topk_args args = topk_args(input, k, smallest, with_indices);
    run_table(table, input.type, &args);
    const keys result = download(args.result, input.type, k);
    const keys ranked = gather(result, sorted_order(result, !smallest));
    const keys expected = gather(input, sorted_order(input, !smallest));
    for (uint64_t i = 0; i < k; ++i)
        assert_true(value_at(ranked, i) == value_at(expected, i));
    if (with_indices) {
        const keys indices = download(args.result_indices, WG_UINT32, k);
        const keys ascending = sorted(indices);
        assert_in_range(bits_at(ascending, k - 1), 0, input.count - 1);
        for (uint64_t i = 1; i < k; ++i)
            assert_int_not_equal(bits_at(ascending, i), bits_at(ascending, i - 1));
        assert_same_keys(gather(input, indices), result);
    }
    assert_string_equal(verdict_of(wg_topk_check, &args), "");
}

static void test_table(const wg_impl *table)
{
    seed_random(1);
    hold_to_reference(table, KEYS(WG_INT32, 5, 7, 7, 7, 1), 2, false, true);
    hold_to_reference(table, KEYS(WG_FLOAT, -0., +0., -1, +0., -0.), 3, false, true);
    for (wg_type type = WG_INT8; type <= WG_DOUBLE; ++type) {
        for (key_shape shape = 0; shape < SHAPE_COUNT; ++shape) {
            const keys input = random_keys(type, 1 + random_below(6000), shape);
            const uint64_t ks[] = {1, input.count, 1 + random_below(input.count)};
            hold_to_reference(table, input, ks[random_below(3)], random_below(2), random_below(2));
            free_all();
        }
    }
}

TEST(the_vendor_matches_the_reference)
{
    test_table(wg_topk_vendor());
}

TEST(sort_then_take_matches_the_reference)
{
    assert_true(wg_topk_sort_then_take()->is_stand_in);
    test_table(wg_topk_sort_then_take());
}

static const char *verdict(keys input, keys result, keys indices)
{
    const wg_topk_args args = topk_args(input, result.count, false, indices.count > 0);
    upload_to(args.result, result);
    upload_to(args.result_indices, indices);
    return verdict_of(wg_topk_check, &args);
}

TEST(the_checker_rejects_planted_results)
{
    const keys input = KEYS(WG_INT32, 5, 7, 9, 7, 1, 8);
    const keys none = new_keys(WG_UINT32, 0);
    assert_string_equal(verdict(input, KEYS(WG_INT32, 7, 9, 8), KEYS(WG_UINT32, 3, 2, 5)), "");
    assert_contains(verdict(input, KEYS(WG_INT32, 7, 9, 7), none), "beat the result's worst");
    assert_contains(verdict(input, KEYS(WG_INT32, 7, 9, 9), none), "more often");
    assert_contains(verdict(input, KEYS(WG_INT32, 9, 9), none), "more often");
    assert_contains(verdict(input, KEYS(WG_INT32, 10), none), "more often");
    assert_contains(verdict(input, KEYS(WG_INT32, 9, 8), KEYS(WG_UINT32, 5, 2)), "not where");
    assert_contains(verdict(input, KEYS(WG_INT32, 9, 8), KEYS(WG_UINT32, 2, 6)), "not where");
    assert_contains(verdict(input, KEYS(WG_INT32, 9, 8, 7, 7), KEYS(WG_UINT32, 2, 5, 1, 1)),
                    "twice");

    const keys zeros = KEYS(WG_FLOAT, -0., +0., -1, NAN, -0.);
    assert_string_equal(verdict(zeros, KEYS(WG_FLOAT, -0., NAN, -0.), none), "");
    assert_contains(verdict(zeros, KEYS(WG_FLOAT, +0., NAN, +0.), none), "more often");
    assert_contains(verdict(zeros, KEYS(WG_FLOAT, +0., -0.), none), "beat the result's worst");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vendor_matches_the_reference),
        cmocka_unit_test(sort_then_take_matches_the_reference),
        cmocka_unit_test(the_checker_rejects_planted_results),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
