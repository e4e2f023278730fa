/* Every row of every table refuses a bad call with an error, and writes nothing. */
#include "problems.h"

enum { COUNT = 300 };

/* A row, and a valid call of it that a test then spoils. */
typedef struct subject {
    const algorithm *algorithm;
    const wg_impl *row;
    problem problem;
    wg_call call;
} subject;

static void assert_nothing_written(const subject *s)
{
    for (const buffer *b = s->problem.buffers; b->type != WG_NO_TYPE; ++b) {
        if (b->contents != RESULTS)
            continue;
        const keys bytes =
            download(pointer_at(&s->problem, b->field), WG_UINT8, b->count * wg_type_size(b->type));
        for (uint64_t i = 0; i < bytes.count; ++i)
            require(bytes.bytes[i] == UNWRITTEN, "%s, %s: a refused call wrote a result",
                    s->algorithm->name, s->row->name);
    }
}

static void assert_call_refused(const subject *s, const wg_call *call, const char *cause)
{
    /* It has no way to report an error, but must return. */
    s->row->scratch_bytes(call);
    const wg_error error = s->row->launch(call);
    require(error && strstr(error, cause), "%s, %s for %s: expected an error with '%s', got '%s'",
            s->algorithm->name, s->row->name, wg_type_name(s->row->type), cause,
            error ? error : "no error");
    assert_nothing_written(s);
}

static void assert_refused_with(const subject *s, size_t field, const void *value, size_t bytes,
                                const char *cause)
{
    any_args args = s->problem.args;
    memcpy((char *)&args + field, value, bytes);
    wg_call call = s->call;
    call.args = &args;
    assert_call_refused(s, &call, cause);
}

static void assert_enum_refused(const subject *s, size_t field, int32_t value, const char *cause)
{
    assert_refused_with(s, field, &value, sizeof value, cause);
}

static void assert_count_refused(const subject *s, size_t field, uint64_t value, const char *cause)
{
    assert_refused_with(s, field, &value, sizeof value, cause);
}

static void assert_solved(const subject *s, const wg_call *call)
{
    const wg_error error = s->row->launch(call);
    require(!error, "%s, %s: %s", s->algorithm->name, s->row->name, error);
    assert_null(backend->synchronize());
    assert_string_equal(verdict_of(s->algorithm->check, &s->problem.args), "");
}

/* Two further baselines serve only one of the modes. */
static problem problem_for(const algorithm *a, const wg_impl *row, wg_type type, uint64_t count)
{
    problem p = a->problem_of(type, count);
    if (strcmp(row->name, "vendor_atomic") == 0)
        p.args.reduce.mode = WG_REDUCE_SUM;
    if (strcmp(row->name, "vendor_memcpy") == 0) {
        p.args.transform.mode = WG_TRANSFORM_COPY;
        p.buffers[1] = p.buffers[3];
        p.buffers[2] = (buffer){0};
    }
    return p;
}

static void with_row(const algorithm *a, const wg_impl *row, void (*test)(const subject *s))
{
    subject s = {
        a, row, problem_for(a, row, row->type == WG_NO_TYPE ? WG_INT32 : row->type, COUNT), {0}};
    allocate_buffers(&s.problem);
    fill_buffers(&s.problem);
    s.call = call_of(row, &s.problem, device.stream);
    test(&s);
    free_all();
}

/* Those that serve `type`, or all for WG_NO_TYPE. */
static void with_rows_of(const algorithm *a, wg_type type, void (*test)(const subject *s))
{
    const wg_impl *tables[] = {a->native(), a->vendor()};
    for (size_t i = 0; i < WG_LENGTH(tables); ++i)
        for (const wg_impl *row = tables[i]; row->name; ++row)
            if (type == WG_NO_TYPE || row->type == WG_NO_TYPE || row->type == type)
                with_row(a, row, test);
}

static void with_all_rows(wg_type type, void (*test)(const subject *s))
{
    for (size_t i = 0; i < ALGORITHMS; ++i)
        with_rows_of(&algorithms[i], type, test);
}

static void refuse_missing_call(const subject *s)
{
    wg_call call = s->call;
    call.args = NULL;
    assert_call_refused(s, &call, "NULL");
    assert_call_refused(s, NULL, "NULL");
}

static void refuse_other_types(const subject *s)
{
    const size_t field = s->problem.type_field;
    assert_enum_refused(s, field, 99, "type");
    assert_enum_refused(s, field, -1, "type");
    if (s->algorithm != &algorithms[BATCHED_TOPK] && s->algorithm != &algorithms[SORT] &&
        s->algorithm != &algorithms[MERGE_SORT] && s->algorithm != &algorithms[SEGMENTED_SORT] &&
        s->algorithm != &algorithms[TOPK])
        assert_enum_refused(s, field, WG_HALF, "type");
    if (s->row->type == WG_NO_TYPE)
        assert_enum_refused(s, field, WG_NO_TYPE, "type");
    else
        assert_enum_refused(s, field, s->row->type == WG_FLOAT ? WG_INT32 : WG_FLOAT, "type");
}

static void refuse_null_buffers(const subject *s)
{
    const void *null = NULL;
    for (const buffer *b = s->problem.buffers; b->type != WG_NO_TYPE; ++b)
        assert_refused_with(s, b->field, &null, sizeof null, "NULL buffer");
}

static void refuse_bad_scratch(const subject *s)
{
    if (s->call.scratch_bytes == 0)
        return;
    wg_call call = s->call;
    call.scratch = NULL;
    assert_call_refused(s, &call, "scratch");
    call = s->call;
    --call.scratch_bytes;
    assert_call_refused(s, &call, "scratch");
}

/* In one test, because making the inputs of all rows takes longer than the calls. */
static void refuse_common_mistakes(const subject *s)
{
    refuse_missing_call(s);
    refuse_other_types(s);
    refuse_null_buffers(s);
    refuse_bad_scratch(s);
    assert_count_refused(s, s->problem.count_field, UINT64_MAX, "too large");
}

TEST(every_row_refuses_wrong_types_missing_buffers_and_short_scratch)
{
    with_all_rows(WG_NO_TYPE, refuse_common_mistakes);
}

static void refuse_bad_search(const subject *s)
{
    assert_enum_refused(s, FIELD(search.mode), WG_BINARY_SEARCH + 1, "mode");
    assert_count_refused(s, FIELD(search.needle_count), UINT64_MAX, "too large");
}

static void refuse_bad_merge(const subject *s)
{
    assert_enum_refused(s, FIELD(merge.value_type), 99, "value_type");
    assert_enum_refused(s, FIELD(merge.value_type), -1, "value_type");
    assert_count_refused(s, FIELD(merge.lhs_count), UINT64_MAX, "too large");
}

static void refuse_bad_sort(const subject *s)
{
    assert_enum_refused(s, FIELD(sort.value_type), 99, "value_type");
    assert_enum_refused(s, FIELD(sort.value_type), WG_INT16, "value_type");
}

static void refuse_bad_segmented_sort(const subject *s)
{
    assert_enum_refused(s, FIELD(segmented_sort.sort.value_type), WG_INT16, "value_type");
    assert_count_refused(s, FIELD(segmented_sort.segments.count), 0, "no segments");
    assert_count_refused(s, FIELD(segmented_sort.segments.count), UINT64_MAX, "too large");
}

static void refuse_bad_scan(const subject *s)
{
    assert_enum_refused(s, FIELD(scan.mode), WG_INCLUSIVE_MAX + 1, "mode");
}

static void refuse_bad_scan_by_key(const subject *s)
{
    assert_enum_refused(s, FIELD(scan_by_key.key_type), WG_NO_TYPE, "key_type");
    assert_enum_refused(s, FIELD(scan_by_key.key_type), WG_FLOAT, "key_type");
    assert_enum_refused(s, FIELD(scan_by_key.key_type), 99, "key_type");
}

static void refuse_bad_topk(const subject *s)
{
    assert_count_refused(s, FIELD(topk.k), COUNT + 1, "k is above");
}

static void refuse_bad_batched_topk(const subject *s)
{
    assert_count_refused(s, FIELD(batched_topk.k), UINT64_MAX / 2, "too large");
}

static void refuse_bad_reduce(const subject *s)
{
    assert_enum_refused(s, FIELD(reduce.mode), WG_REDUCE_MAX + 1, "mode");
}

static void refuse_bad_reduce_by_key(const subject *s)
{
    assert_enum_refused(s, FIELD(reduce_by_key.key_type), WG_FLOAT, "key_type");
}

static void refuse_bad_select(const subject *s)
{
    assert_enum_refused(s, FIELD(select.mode), WG_SELECT_UNIQUE_BY_KEY + 1, "mode");
    assert_enum_refused(s, FIELD(select.mode), WG_SELECT_UNIQUE_BY_KEY, "value_type");
}

static void refuse_bad_transform(const subject *s)
{
    assert_enum_refused(s, FIELD(transform.mode), WG_TRANSFORM_NSTREAM + 1, "mode");
}

TEST(each_algorithm_refuses_values_out_of_its_range)
{
    with_rows_of(&algorithms[SEARCH], WG_INT32, refuse_bad_search);
    with_rows_of(&algorithms[MERGE], WG_INT32, refuse_bad_merge);
    with_rows_of(&algorithms[SORT], WG_INT32, refuse_bad_sort);
    with_rows_of(&algorithms[SEGMENTED_SORT], WG_INT32, refuse_bad_segmented_sort);
    with_rows_of(&algorithms[SCAN], WG_INT32, refuse_bad_scan);
    with_rows_of(&algorithms[SCAN_BY_KEY], WG_INT32, refuse_bad_scan_by_key);
    with_rows_of(&algorithms[TOPK], WG_INT32, refuse_bad_topk);
    with_rows_of(&algorithms[BATCHED_TOPK], WG_INT32, refuse_bad_batched_topk);
    with_rows_of(&algorithms[REDUCE], WG_INT32, refuse_bad_reduce);
    with_rows_of(&algorithms[REDUCE_BY_KEY], WG_INT32, refuse_bad_reduce_by_key);
    with_rows_of(&algorithms[SELECT], WG_INT32, refuse_bad_select);
    with_rows_of(&algorithms[TRANSFORM], WG_INT32, refuse_bad_transform);
}

static void solve_without_type_or_policy(const subject *s)
{
    const wg_type none = WG_NO_TYPE;
    any_args args = s->problem.args;
    if (s->row->type != WG_NO_TYPE)
        memcpy((char *)&args + s->problem.type_field, &none, sizeof none);
    wg_call call = s->call;
    call.args = &args;
    call.policy = NULL;
    assert_int_equal(s->row->scratch_bytes(&call), s->call.scratch_bytes);
    assert_solved(s, &call);
}

TEST(a_type_or_policy_that_is_left_out_is_the_rows)
{
    with_all_rows(WG_INT32, solve_without_type_or_policy);
}

static void size_scratch_without_buffers(const subject *s)
{
    const problem bare = problem_for(s->algorithm, s->row, WG_INT32, COUNT);
    wg_call call = s->call;
    call.args = &bare.args;
    assert_int_equal(s->row->scratch_bytes(&call), s->call.scratch_bytes);
}

TEST(scratch_is_sized_without_the_buffers)
{
    with_all_rows(WG_INT32, size_scratch_without_buffers);
}

static void solve_empty_problem(const subject *s)
{
    const problem empty = problem_for(s->algorithm, s->row, WG_INT32, 0);
    const wg_call call = call_of(s->row, &empty, device.stream);
    const wg_error error = s->row->launch(&call);
    require(!error, "%s, %s: %s", s->algorithm->name, s->row->name, error);
    assert_null(backend->synchronize());
}

TEST(an_empty_input_needs_no_buffers)
{
    with_all_rows(WG_INT32, solve_empty_problem);
}

TEST(merge_moves_any_values_of_8_bytes)
{
    const wg_impl *tables[] = {wg_merge_native(), wg_merge_vendor()};
    for (size_t i = 0; i < WG_LENGTH(tables); ++i) {
        const wg_merge_args args = {.type = WG_INT32,
                                    .value_type = WG_DOUBLE,
                                    .lhs = upload(KEYS(WG_INT32, 1, 3), 0),
                                    .lhs_values = upload(KEYS(WG_DOUBLE, 0.1, 0.3), 0),
                                    .lhs_count = 2,
                                    .rhs = upload(KEYS(WG_INT32, 2), 0),
                                    .rhs_values = upload(KEYS(WG_DOUBLE, 0.2), 0),
                                    .rhs_count = 1,
                                    .result = device_output(WG_INT32, 3, 0),
                                    .result_values = device_output(WG_DOUBLE, 3, 0)};
        run_impl(wg_find_impl(tables[i], tables[i]->name, WG_INT32), &args);
        assert_same_keys(download(args.result_values, WG_DOUBLE, 3),
                         KEYS(WG_DOUBLE, 0.1, 0.2, 0.3));
    }
}

TEST(a_value_that_is_no_type_has_no_size)
{
    const int values[] = {WG_UINT128 + 1, 99, -1};
    for (size_t i = 0; i < WG_LENGTH(values); ++i) {
        assert_int_equal(wg_type_size((wg_type)values[i]), 0);
        assert_string_equal(wg_type_name((wg_type)values[i]), "unknown");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_refuses_wrong_types_missing_buffers_and_short_scratch),
        cmocka_unit_test(each_algorithm_refuses_values_out_of_its_range),
        cmocka_unit_test(a_type_or_policy_that_is_left_out_is_the_rows),
        cmocka_unit_test(scratch_is_sized_without_the_buffers),
        cmocka_unit_test(an_empty_input_needs_no_buffers),
        cmocka_unit_test(merge_moves_any_values_of_8_bytes),
        cmocka_unit_test(a_value_that_is_no_type_has_no_size),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
