/* The functions of warpgauge/primitives.h, with each kind of scratch. */
#include <warpgauge/primitives.h>

#include "problems.h"

static wg_error call_algorithm(size_t which, void *scratch, size_t *bytes, const void *args)
{
    switch (which) {
    case SEARCH:
        return wg_search(scratch, bytes, args, device.stream);
    case MERGE:
        return wg_merge(scratch, bytes, args, device.stream);
    case SORT:
        return wg_sort(scratch, bytes, args, device.stream);
    case MERGE_SORT:
        return wg_merge_sort(scratch, bytes, args, device.stream);
    case SEGMENTED_SORT:
        return wg_segmented_sort(scratch, bytes, args, device.stream);
    case SCAN:
        return wg_scan(scratch, bytes, args, device.stream);
    case SCAN_BY_KEY:
        return wg_scan_by_key(scratch, bytes, args, device.stream);
    case TOPK:
        return wg_topk(scratch, bytes, args, device.stream);
    case REDUCE:
        return wg_reduce(scratch, bytes, args, device.stream);
    case REDUCE_BY_KEY:
        return wg_reduce_by_key(scratch, bytes, args, device.stream);
    case SELECT:
        return wg_select_flagged(scratch, bytes, args, device.stream);
    case TRANSFORM:
        return wg_transform(scratch, bytes, args, device.stream);
    default:
        return wg_batched_topk(scratch, bytes, args, device.stream);
    }
}

static void assert_ok(wg_error error)
{
    require(!error, "%s", error);
}

static void assert_error(wg_error error, const char *cause)
{
    require(error, "no error, instead of '%s'", cause);
    assert_contains(error, cause);
}

static void assert_solves(size_t which, wg_type type, uint64_t count)
{
    const algorithm *a = &algorithms[which];
    problem p = a->problem_of(type, count);
    size_t bytes = 0;
    assert_ok(call_algorithm(which, NULL, &bytes, &p.args));
    assert_true(bytes > 0);
    allocate_buffers(&p);

    fill_buffers(&p);
    void *scratch = device_output(WG_UINT8, bytes, random_below(256));
    assert_ok(call_algorithm(which, scratch, &bytes, &p.args));
    assert_string_equal(verdict_of(a->check, &p.args), "");
    download(scratch, WG_UINT8, bytes);

    fill_buffers(&p);
    assert_ok(call_algorithm(which, NULL, NULL, &p.args));
    assert_string_equal(verdict_of(a->check, &p.args), "");
    free_all();
}

TEST(each_algorithm_runs_in_the_callers_scratch_and_in_its_own)
{
    seed_random(19);
    for (size_t which = 0; which < ALGORITHMS; ++which) {
        assert_solves(which, WG_INT32, 20000);
        for (int round = 0; round < 3; ++round)
            assert_solves(which, (wg_type)random_from(WG_INT8, WG_DOUBLE), random_from(8, 2000));
    }
    assert_solves(SORT, WG_HALF, 100);
    assert_solves(BATCHED_TOPK, WG_BFLOAT16, 100);
}

TEST(sizing_and_refusals_write_nothing)
{
    problem p = sort_problem(WG_INT64, 100000);
    const wg_sort_args *args = &p.args.sort;
    allocate_buffers(&p);
    fill_buffers(&p);
    size_t bytes = 0;
    assert_ok(wg_sort(NULL, &bytes, args, device.stream));
    void *scratch = device_array(WG_UINT8, bytes, 1);
    assert_error(wg_sort(scratch, &(size_t){bytes - 2}, args, device.stream), "is smaller");
    assert_error(wg_sort(scratch, &(size_t){0}, args, device.stream), "is smaller");
    assert_error(wg_sort(scratch, NULL, args, device.stream), "scratch_bytes is NULL");
    const keys result = download(args->result, WG_UINT8, args->count);
    for (uint64_t i = 0; i < result.count; ++i)
        assert_int_equal(result.bytes[i], UNWRITTEN);
    free_all();
}

TEST(bad_arguments_are_named)
{
    for (size_t which = 0; which < ALGORITHMS; ++which) {
        size_t bytes = 7;
        problem p = algorithms[which].problem_of(WG_INT32, 100);
        assert_error(call_algorithm(which, NULL, NULL, NULL), "args is NULL");
        assert_error(call_algorithm(which, NULL, NULL, &p.args), "NULL buffer");
        memset((char *)&p.args + p.type_field, 0, sizeof(wg_type));
        assert_error(call_algorithm(which, NULL, &bytes, &p.args), "type is no");
        assert_int_equal(bytes, 7);
    }
    assert_error(wg_lower_bound(NULL, NULL, NULL, NULL), "args is NULL");
    assert_error(wg_inclusive_sum(NULL, NULL, NULL, NULL), "args is NULL");
    assert_error(wg_lower_bound(NULL, NULL, &(wg_search_args){.mode = WG_BINARY_SEARCH}, NULL),
                 "function's name");
    assert_error(wg_inclusive_sum(NULL, NULL, &(wg_scan_args){.mode = WG_INCLUSIVE_MAX}, NULL),
                 "function's name");
}

TEST(an_empty_problem_needs_no_buffers)
{
    assert_ok(wg_sort(NULL, NULL, &(wg_sort_args){.type = WG_FLOAT}, device.stream));
    assert_ok(wg_merge(NULL, NULL, &(wg_merge_args){.type = WG_FLOAT}, device.stream));
    assert_ok(wg_scan(NULL, NULL, &(wg_scan_args){.type = WG_FLOAT}, device.stream));
}

static void assert_holds(const void *result, keys expected)
{
    assert_same_keys(download(result, expected.type, expected.count), expected);
}

TEST(a_functions_name_gives_its_mode)
{
    void *result = device_array(WG_INT32, 3, 0);
    wg_search_args search = {.type = WG_INT32,
                             .haystack = upload(KEYS(WG_INT32, 1, 3, 3, 7), 0),
                             .count = 4,
                             .needles = upload(KEYS(WG_INT32, 3, 4, 7), 0),
                             .needle_count = 3,
                             .result = result};
    assert_ok(wg_lower_bound(NULL, NULL, &search, device.stream));
    assert_holds(result, KEYS(WG_UINT32, 1, 3, 3));
    assert_ok(wg_upper_bound(NULL, NULL, &search, device.stream));
    assert_holds(result, KEYS(WG_UINT32, 3, 3, 4));
    search.mode = WG_BINARY_SEARCH;
    assert_ok(wg_binary_search(NULL, NULL, &search, device.stream));
    assert_holds(result, KEYS(WG_UINT8, 1, 0, 1));

    const wg_scan_args scan = {.type = WG_INT32,
                               .values = upload(KEYS(WG_INT32, 2, 1, 5), 0),
                               .count = 3,
                               .result = result};
    assert_ok(wg_exclusive_sum(NULL, NULL, &scan, device.stream));
    assert_holds(result, KEYS(WG_INT32, 0, 2, 3));
    assert_ok(wg_inclusive_sum(NULL, NULL, &scan, device.stream));
    assert_holds(result, KEYS(WG_INT32, 2, 3, 8));
    assert_ok(wg_exclusive_max(NULL, NULL, &scan, device.stream));
    assert_holds(result, KEYS(WG_INT32, INT32_MIN, 2, 2));
    assert_ok(wg_inclusive_max(NULL, NULL, &scan, device.stream));
    assert_holds(result, KEYS(WG_INT32, 2, 2, 5));
    free_all();
}

/* ASan ends a program that asks for too much, unless it is told otherwise. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "allocator_may_return_null=1";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

TEST(a_lack_of_memory_is_an_error_that_does_not_linger)
{
    static char unread[1];
    const wg_sort_args huge = {
        .type = WG_INT64, .keys = unread, .count = UINT64_C(1) << 46, .result = unread};
    assert_non_null(wg_sort(NULL, NULL, &huge, device.stream));
    void *memory = unread;
    assert_non_null(wg_allocate_on_stream(&memory, (size_t)1 << 60, device.stream));
    assert_null(memory);
    assert_solves(SCAN, WG_INT32, 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_algorithm_runs_in_the_callers_scratch_and_in_its_own),
        cmocka_unit_test(sizing_and_refusals_write_nothing),
        cmocka_unit_test(bad_arguments_are_named),
        cmocka_unit_test(an_empty_problem_needs_no_buffers),
        cmocka_unit_test(a_functions_name_gives_its_mode),
        cmocka_unit_test(a_lack_of_memory_is_an_error_that_does_not_linger),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
