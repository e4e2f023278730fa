/* The native kernels at sizes and under loads that only a GPU can take. */
#include "support/device.h"
#include "support/test.h"

static void *generated_sorted(wg_type type, uint64_t count)
{
    const wg_sort_args sort = {.type = type,
                               .keys = generated(type, count, (wg_data){0}),
                               .count = count,
                               .result = device_array(type, count, 0)};
    run_impl(wg_find_impl(wg_sort_vendor(), "vendor", type), &sort);
    return sort.result;
}

/* Each launch writes a poisoned output, whose digest is taken in the stream without a pause. */
static void assert_steady(const wg_impl *table, wg_type type, const void *args,
                          void (*check)(wg_case *c, const void *args), void *output, uint64_t bytes,
                          uint64_t steady_bytes)
{
    enum { LAUNCHES = 10000 };
    const wg_impl impl = row_of(table, type, NULL);
    wg_call call = {.args = args, .policy = impl.policy, .stream = device.stream};
    call.scratch_bytes = impl.scratch_bytes(&call);
    call.scratch = device_array(WG_UINT8, call.scratch_bytes, 0);
    uint64_t *digests = device_zeros(LAUNCHES * sizeof(uint64_t));
    for (int i = 0; i < LAUNCHES; ++i) {
        assert_null(backend->fill(output, (uint8_t)i, bytes));
        assert_null(impl.launch(&call));
        assert_null(wg_digest(output, steady_bytes, &digests[i], device.stream));
    }
    assert_string_equal(verdict_of(check, args), "");
    const keys all = download(digests, WG_UINT64, LAUNCHES);
    for (uint64_t i = 0; i < LAUNCHES; ++i)
        assert_int_equal(bits_at(all, i), bits_at(all, LAUNCHES - 1));
    free_all();
}

static const uint64_t counts[] = {100001, 9000001};

TEST(ten_thousand_scans_agree)
{
    require_gpu();
    for (size_t i = 0; i < WG_LENGTH(counts); ++i) {
        const wg_data fractions = {.has_range = true, .min = -1, .max = 1};
        const wg_scan_args args = {WG_INCLUSIVE_SUM, WG_DOUBLE,
                                   generated(WG_DOUBLE, counts[i], fractions), counts[i],
                                   device_array(WG_DOUBLE, counts[i], 0)};
        assert_steady(wg_scan_native(), args.type, &args, wg_scan_check, args.result,
                      8 * args.count, 8 * args.count);
    }
}

TEST(ten_thousand_merges_agree)
{
    require_gpu();
    for (size_t i = 0; i < WG_LENGTH(counts); ++i) {
        const wg_merge_args args = {.type = WG_INT32,
                                    .lhs = generated_sorted(WG_INT32, counts[i] / 3),
                                    .lhs_count = counts[i] / 3,
                                    .rhs = generated_sorted(WG_INT32, counts[i] - counts[i] / 3),
                                    .rhs_count = counts[i] - counts[i] / 3,
                                    .result = device_array(WG_INT32, counts[i], 0)};
        assert_steady(wg_merge_native(), args.type, &args, wg_merge_check, args.result,
                      4 * counts[i], 4 * counts[i]);
    }
}

TEST(ten_thousand_sorts_agree)
{
    require_gpu();
    static const wg_type types[] = {WG_INT16, WG_FLOAT};
    for (size_t i = 0; i < 4 * WG_LENGTH(counts); ++i) {
        const wg_type type = types[i % 2];
        const bool has_values = i / 2 % 2;
        const uint64_t count = counts[i / 4] / 3;
        const wg_sort_args args = {
            .type = type,
            .value_type = has_values ? WG_UINT32 : WG_NO_TYPE,
            .keys = generated(type, count, (wg_data){.entropy = WG_ENTROPY_0_544}),
            .values = generated(WG_UINT32, count, (wg_data){.counting = true}),
            .count = count,
            .result = device_array(type, count, 0),
            .result_values = device_array(WG_UINT32, count, 0)};
        const uint64_t bytes = count * (has_values ? 4 : wg_type_size(type));
        assert_steady(wg_sort_native(), type, &args, wg_sort_check,
                      has_values ? args.result_values : args.result, bytes, bytes);
    }
}

/* Top-k comes in any order, so each result is sorted before its digest is taken. */
static wg_call sort_call;

static wg_error launch_topk_and_sort(const wg_call *call)
{
    const wg_error error = row_of(wg_topk_native(), WG_INT32, NULL).launch(call);
    return error ? error : row_of(wg_sort_vendor(), WG_INT32, NULL).launch(&sort_call);
}

TEST(ten_thousand_selections_agree)
{
    require_gpu();
    for (size_t i = 0; i < WG_LENGTH(counts); ++i) {
        const uint64_t k = 2000;
        int32_t *results = device_array(WG_INT32, 2 * k, 0);
        const wg_topk_args args = {.type = WG_INT32,
                                   .keys = generated(WG_INT32, counts[i], (wg_data){0}),
                                   .count = counts[i],
                                   .k = k,
                                   .result = results + k};
        const wg_sort_args sort = {
            .type = WG_INT32, .keys = args.result, .count = k, .result = results};
        sort_call =
            (wg_call){&sort, NULL, device_array(WG_UINT8, 1 << 20, 0), 1 << 20, device.stream};
        wg_impl impl = row_of(wg_topk_native(), WG_INT32, NULL);
        impl.launch = launch_topk_and_sort;
        assert_steady(&impl, args.type, &args, wg_topk_check, results, 8 * k, 4 * k);
    }
}

TEST(counts_pass_2_to_the_32)
{
    require_gpu();
    const uint64_t count = (UINT64_C(1) << 32) + 12345;
    const void *items = generated(WG_INT16, count, (wg_data){0});
    const wg_scan_args scan = {WG_EXCLUSIVE_SUM, WG_INT16, items, count,
                               device_array(WG_INT16, count, 0)};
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ten_thousand_scans_agree), cmocka_unit_test(ten_thousand_merges_agree),
        cmocka_unit_test(ten_thousand_sorts_agree), cmocka_unit_test(ten_thousand_selections_agree),
        cmocka_unit_test(counts_pass_2_to_the_32),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
