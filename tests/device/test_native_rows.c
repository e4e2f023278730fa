/* What common/native.cuh does for every native row, beyond the checks that baselines make too. */
#include "support/device.h"
#include "support/test.h"

/* Large enough that the default policies of the sort and the scan ask for scratch. */
enum { COUNT = 20000 };

static wg_call call_for(const wg_impl *impl, const void *args, uint64_t scratch_shift)
{
    wg_call call = {.args = args, .policy = impl->policy, .stream = device.stream};
    call.scratch_bytes = impl->scratch_bytes(&call);
    call.scratch = device_array(WG_UINT8, call.scratch_bytes, scratch_shift);
    return call;
}

static void assert_refused(const wg_impl *impl, const wg_call *call, const void *result,
                           const char *cause)
{
    const keys before = download(result, WG_INT32, COUNT);
    const wg_error error = impl->launch(call);
    assert_non_null(error);
    assert_contains(error, cause);
    assert_same_keys(download(result, WG_INT32, COUNT), before);
}

static wg_sort_args int32_sort(keys input)
{
    return (wg_sort_args){.type = WG_INT32,
                          .keys = upload(input, 0),
                          .count = input.count,
                          .result = device_output(WG_INT32, input.count, 0)};
}

TEST(a_merge_refuses_values_that_it_cannot_move)
{
    static const wg_type value_types[] = {(wg_type)99, WG_UINT128 + 1};
    const wg_impl impl = row_of(wg_merge_native(), WG_INT32, NULL);
    const void *side = upload(counting(WG_INT32, COUNT / 2), 0);
    for (size_t i = 0; i < WG_LENGTH(value_types); ++i) {
        const wg_merge_args args = {.type = WG_INT32,
                                    .value_type = value_types[i],
                                    .lhs = side,
                                    .lhs_values = side,
                                    .lhs_count = COUNT / 2,
                                    .rhs = side,
                                    .rhs_values = side,
                                    .rhs_count = COUNT / 2,
                                    .result = device_output(WG_INT32, COUNT, 0),
                                    .result_values = device_output(WG_INT32, COUNT, 0)};
        const wg_call call = call_for(&impl, &args, 0);
        assert_refused(&impl, &call, args.result, "value_type");
        assert_refused(&impl, &call, args.result_values, "value_type");
    }
    free_all();
}

TEST(the_int32_sort_refuses_floats)
{
    const wg_impl impl = row_of(wg_sort_native(), WG_INT32, NULL);
    wg_sort_args args = int32_sort(random_keys(WG_INT32, COUNT, SHAPE_UNIFORM));
    const wg_call call = call_for(&impl, &args, 0);
    args.type = WG_FLOAT;
    assert_int_equal(impl.scratch_bytes(&call), 0);
    assert_refused(&impl, &call, args.result, "type");
    free_all();
}

TEST(scratch_that_is_null_short_or_misaligned_is_refused)
{
    const wg_impl impl = row_of(wg_sort_native(), WG_INT32, NULL);
    const wg_sort_args args = int32_sort(random_keys(WG_INT32, COUNT, SHAPE_UNIFORM));
    wg_call call = call_for(&impl, &args, 4);
    assert_refused(&impl, &call, args.result, "not aligned");
    call.scratch = NULL;
    assert_refused(&impl, &call, args.result, "NULL");
    call = call_for(&impl, &args, 0);
    --call.scratch_bytes;
    assert_refused(&impl, &call, args.result, "smaller");
    free_all();
}

TEST(a_call_that_needs_no_scratch_may_pass_any)
{
    const wg_impl impl = row_of(wg_sort_native(), WG_INT32, NULL);
    const wg_sort_args args = int32_sort(KEYS(WG_INT32, 3, 1, 2));
    const wg_call call = call_for(&impl, &args, 1);
    assert_int_equal(call.scratch_bytes, 0);
    assert_null(impl.launch(&call));
    assert_same_keys(download(args.result, WG_INT32, 3), KEYS(WG_INT32, 1, 2, 3));
    free_all();
}

TEST(a_null_policy_is_the_default_of_the_rows_type)
{
    /* The scan's tiles, and so its scratch, differ between types. */
    for (const wg_impl *row = wg_scan_native(); row->name; ++row) {
        const wg_scan_args args = {.type = row->type, .count = UINT64_C(1) << 30};
        const uint64_t bytes = row->scratch_bytes(&(wg_call){.args = &args, .policy = row->policy});
        assert_int_not_equal(bytes, 0);
        assert_int_equal(row->scratch_bytes(&(wg_call){.args = &args}), bytes);
    }

    wg_impl impl = row_of(wg_sort_native(), WG_INT32, NULL);
    impl.policy = NULL;
    const keys input = random_keys(WG_INT32, COUNT, SHAPE_UNIFORM);
    const wg_sort_args args = int32_sort(input);
    run_impl(&impl, &args);
    assert_same_keys(download(args.result, WG_INT32, COUNT), sorted(input));
    free_all();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_merge_refuses_values_that_it_cannot_move),
        cmocka_unit_test(the_int32_sort_refuses_floats),
        cmocka_unit_test(scratch_that_is_null_short_or_misaligned_is_refused),
        cmocka_unit_test(a_call_that_needs_no_scratch_may_pass_any),
        cmocka_unit_test(a_null_policy_is_the_default_of_the_rows_type),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
