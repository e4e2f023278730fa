/* The native kernels at sizes that only a GPU can take. */
#include "support/device.h"
#include "support/test.h"

TEST(counts_pass_2_to_the_32)
{
    require_gpu();
    const uint64_t count = (UINT64_C(1) << 32) + 12345;
    const void *items = generated(WG_INT16, count, (wg_data){0});
    const wg_scan_args scan = {
        WG_EXCLUSIVE_SUM, WG_INT16, items, count, device_array(WG_INT16, count, 0), false};
    run_impl(wg_find_impl(wg_scan_native(), "native", WG_INT16), &scan);
    assert_string_equal(verdict_of(wg_scan_check, &scan), "");

    /* A small k is filtered for, and a large one is not. */
    for (uint64_t k = 100; k <= 10000000; k *= 100000) {
        const wg_topk_args topk = {.type = WG_INT16,
                                   .with_indices = true,
                                   .keys = items,
                                   .count = count,
                                   .k = k,
                                   .result = device_array(WG_INT16, k, 0),
                                   .result_indices = device_array(WG_UINT64, k, 0)};
        run_impl(wg_find_impl(wg_topk_native(), "native", WG_INT16), &topk);
        assert_string_equal(verdict_of(wg_topk_check, &topk), "");
    }
    free_all();
}

static void assert_solves(wg_impl_table table, void (*check)(wg_case *, const void *),
                          const void *args)
{
    run_impl(wg_find_impl(table(), "native", WG_UINT8), args);
    assert_string_equal(verdict_of(check, args), "");
}

/* More than 2^32 items are selected, too. */
TEST(reduce_select_and_transform_pass_2_to_the_32)
{
    require_gpu();
    const uint64_t count = (UINT64_C(33) << 27) + 12345;
    const uint8_t *items = generated(WG_UINT8, count + 1, (wg_data){0});
    void *result = device_array(WG_UINT8, count, 0);
    void *second_result = device_array(WG_UINT8, count, 0);
    uint64_t *result_count = device_array(WG_UINT64, 1, 0);
    assert_solves(wg_transform_native, wg_transform_check,
                  &(wg_transform_args){
                      WG_TRANSFORM_TRIAD, WG_UINT8, items, items + 1, NULL, count, {3}, result, 0});
    assert_solves(wg_reduce_native, wg_reduce_check,
                  &(wg_reduce_args){WG_REDUCE_SUM, WG_UINT8, items, count, result, false});
    assert_solves(wg_reduce_by_key_native, wg_reduce_by_key_check,
                  &(wg_reduce_by_key_args){WG_UINT8, WG_UINT8, items, items + 1, count, result,
                                           second_result, result_count, false});
    for (wg_select_mode mode = WG_SELECT_LESS; mode <= WG_SELECT_UNIQUE_BY_KEY; ++mode) {
        assert_solves(wg_select_native, wg_select_check,
                      &(wg_select_args){mode,
                                        WG_UINT8,
                                        WG_UINT8,
                                        items,
                                        items + 1,
                                        items + 1,
                                        count,
                                        {255},
                                        result,
                                        second_result,
                                        result_count,
                                        false,
                                        0});
        assert_true(bits_at(download(result_count, WG_UINT64, 1), 0) > UINT32_MAX);
    }
    free_all();
}

TEST(the_merge_sort_passes_2_to_the_32)
{
    require_gpu();
    const uint64_t count = (UINT64_C(1) << 32) + 12345;
    const wg_type cases[][2] = {{WG_INT32, WG_NO_TYPE}, {WG_UINT8, WG_UINT8}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        const wg_type type = cases[i][0];
        const wg_type value_type = cases[i][1];
        const wg_sort_args args = {.type = type,
                                   .value_type = value_type,
                                   .keys = generated(type, count, (wg_data){0}),
                                   .values = value_type ? generated(value_type, count, (wg_data){0})
                                                        : NULL,
                                   .count = count,
                                   .result = device_array(type, count, 0),
                                   .result_values = device_array(value_type, count, 0)};
        run_impl(wg_find_impl(wg_merge_sort_native(), "native", type), &args);
        assert_string_equal(verdict_of(wg_sort_check, &args), "");
        free_all();
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_pass_2_to_the_32),
        cmocka_unit_test(reduce_select_and_transform_pass_2_to_the_32),
        cmocka_unit_test(the_merge_sort_passes_2_to_the_32),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
