/* warpgauge/bench.hpp, and what the C core does for it: several benchmarks, and host references. */
#include "support/program.h"
#include "support/test.h"

#define TYPED "bench_typed --benchmark_min_warmup_time=0 --benchmark_min_time=2x "

static void require_emulator(void)
{
    if (!strstr(run("bench_scan --version").out, "host back end"))
        skip();
}

static const char *names_of(const char *options)
{
    return run(TYPED "--benchmark_list_tests %s | sed 's|/manual_time||' | tr '\\n' ' '", options)
        .out;
}

TEST(each_benchmark_has_its_own_axes_and_rows)
{
    require_emulator();
    assert_string_equal(names_of(""),
                        "halve,float,1 << 3,0,native halve,int64_t,1 << 3,0,native "
                        "total,2,1,mine total,2,1,theirs total,4,3,mine total,4,3,theirs "
                        "copy,checked,native copy,unchecked,native copy,skipped,native ");
    assert_string_equal(names_of("-a algo=copy,halve -a elements=5 -a input_type=f32 -a mode=x"),
                        "copy,x,native halve,float,5,0,native ");
    assert_string_equal(names_of("--benchmark_filter='^copy,c|3,mine'"),
                        "total,4,3,mine copy,checked,native ");
    assert_string_equal(names_of("--num_shards=4 --run_shard=0"),
                        "halve,float,1 << 3,0,native copy,checked,native ");
    write_text("c.yaml", "axes: {algo: [total], impl: mine, step: 2, mode: [a, b]}\n");
    assert_string_equal(names_of("--config c.yaml"), "total,2,2,mine total,4,2,mine ");
    assert_contains(
        run(TYPED "--help").out,
        "Of total:\n  elements       2, 4\n  step           1, 3  (zipped with elements)");
    assert_refused(run(TYPED "-a size=1"), 2,
                   "'size' is not one of: algo, impl, input_type, elements, error, step, mode");
    assert_refused(run(TYPED "-a input_type=f64"), 2,
                   "halve: --axis: axis input_type: 'double' is not one of");
}

TEST(rows_are_verified_unverified_or_skipped)
{
    require_emulator();
    const json_t *report = run_json(0, TYPED);
    assert_int_equal(row_count(report), 9);
    for (size_t i = 0; i < 7; ++i)
        assert_true(json_is_true(json_object_get(row_at(report, i), "verified")));
    assert_true(json_is_null(json_object_get(row_at(report, 7), "verified")));
    assert_string_equal(text_of(row_at(report, 8), "skip_message"), "asked to");
    assert_string_equal(text_of(row_at(report, 4), "baseline_impl"), "theirs");
    assert_near(number_of(row_at(report, 4), "low_bits"), 66, 0);
    assert_near(number_of(row_at(report, 5), "scratch_bytes"), 64, 0);
    const char *table = run(TYPED).out;
    assert_contains(table, "algo   input_type  elements  error  step  mode       impl  ");
    assert_contains(table, "\ncopy   -           -         -      -     unchecked  native");
}

static const char *failure_of(const char *fault, const char *options)
{
    return text_of(row_at(run_json(1, "FAULT=%s " TYPED "%s", fault, options), 0), "error_message");
}

TEST(a_wrong_result_says_where)
{
    require_emulator();
    run_json(0, TYPED "-a algo=halve -a error=-0.4,0.4");
    assert_contains(failure_of("", "-a algo=halve -a error=0.6"), "out[7] is ");
    assert_contains(
        failure_of(
            "",
            "-a algo=halve -a input_type=f32 -a error=-1 -a elements=1100000 --benchmark_dry_run"),
        "; 1 of 1100000 items are wrong");
    assert_contains(failure_of("one", "-a algo=total"),
                    "sum[0] is 72057594037927938, not 72057594037927937");
    assert_contains(failure_of("bit", "-a algo=copy"), "out[20] is ");
    assert_contains(failure_of("check", "-a algo=total"), "its check returned false");
    assert_contains(failure_of("throw", "-a algo=total"), "exception: no such luck");
    assert_contains(failure_of("index", "-a algo=halve"), "exception: ");
}

TEST(a_nan_or_an_infinity_matches_only_its_like)
{
    require_emulator();
    run_json(0, "SPECIAL=1 " TYPED "-a algo=special");
    assert_contains(failure_of("nan SPECIAL=1", "-a algo=special"), "out[3] is nan, not 1;");
    assert_contains(failure_of("infinity SPECIAL=1", "-a algo=special"),
                    "out[4] is inf, not -inf;");
}

TEST(integers_of_128_bits_are_compared_and_printed_exactly)
{
    require_emulator();
    run_json(0, "WIDE=1 " TYPED "-a algo=negate");
    assert_contains(failure_of("last WIDE=1", "-a algo=negate"),
                    "out[0] is -85070591730234615865843651857942052863, "
                    "not -85070591730234615865843651857942052864;");
}

TEST(a_mistaken_declaration_is_refused)
{
    require_emulator();
    assert_refused(run("FAULT=axes " TYPED), 2, "the limit of 12 axes");
    assert_refused(run("FAULT=twin " TYPED), 2, "two benchmarks are named total");
    assert_refused(run("FAULT=name " TYPED), 2, "the launch 'other' needs an impl()");
    assert_refused(run("FAULT=idle " TYPED), 2, "neither launch() nor skip()");
    assert_refused(run("FAULT=range " TYPED), 2, "in holds structs, which have no range");
    const outcome ended = run("FAULT=length " TYPED);
    assert_int_equal(ended.status, 2);
    assert_contains(ended.err, "sum has 1 items, but its reference has 2");
}

TEST(a_suite_runs_them_all)
{
    require_emulator();
    write_text("s.yaml", "warpgauge_suite: 1\nbenchmarks:\n  - name: typed\n");
    assert_contains(run("warpgauge run s.yaml --benchmark-min-time=1x").out, "8 new, 1 skipped");
    assert_contains(run("warpgauge run s.yaml --benchmark-min-time=1x -a algo=total").out,
                    "4 new.");
}

TEST(a_launch_error_counts_though_the_lambda_drops_it)
{
    require_emulator();
    const outcome ended = run("FAULT=block " TYPED "-a algo=copy -a mode=unchecked");
    assert_int_not_equal(ended.status, 0);
    assert_contains(ended.out, "a block must have 1 to 1024 threads");
}

TEST(every_name_can_be_chosen_and_read_back)
{
    require_emulator();
    assert_refused(run("FAULT=space " TYPED), 2, "'block size': a name cannot hold a space or =");
    assert_refused(run("FAULT=case " TYPED), 2, "b and B differ only in letter case");
    assert_contains(run("FAULT=words " TYPED "-a 'algo=two words' --benchmark_format=txt").out,
                    "algo=\"two words\" impl=native ");
}

TEST(a_string_keeps_its_own_brackets)
{
    require_emulator();
    assert_string_equal(names_of("-a algo=copy -a 'mode=[x],[y]'"),
                        "copy,[x],native copy,[y],native ");
    assert_string_equal(names_of("-a algo=copy -a 'mode=[[x],y]'"),
                        "copy,[x],native copy,y,native ");
}

TEST(the_gate_marks_a_row_without_a_check)
{
    require_emulator();
    run(TYPED "-a algo=copy -a impl=native,read --benchmark_out=a.json");
    const outcome ended = run("warpgauge compare a.json a.json");
    assert_int_equal(ended.status, 0);
    assert_contains(ended.out, "copy,unchecked,native  (unverified)\n");
    assert_contains(ended.out, "unverified, as their benchmark has no check: 1.\n");
    assert_int_equal(
        count_of(run("warpgauge compare a.json a.json --format=json").out, "\"unverified\": true"),
        1);
}

TEST(a_batch_takes_the_benchmarks_without_a_reset)
{
    const json_t *report = run_json(0, TYPED "--launch=batch --inputs=fresh -a algo=halve,total");
    assert_true(json_is_true(json_object_get(row_at(report, 0), "verified")));
    assert_contains(text_of(row_at(report, row_count(report) - 1), "skip_message"), "need a reset");
    run_json(0, TYPED "--launch=graph --inputs=fresh --check_streams");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_benchmark_has_its_own_axes_and_rows),
        cmocka_unit_test(rows_are_verified_unverified_or_skipped),
        cmocka_unit_test(a_wrong_result_says_where),
        cmocka_unit_test(a_nan_or_an_infinity_matches_only_its_like),
        cmocka_unit_test(integers_of_128_bits_are_compared_and_printed_exactly),
        cmocka_unit_test(a_mistaken_declaration_is_refused),
        cmocka_unit_test(a_suite_runs_them_all),
        cmocka_unit_test(a_launch_error_counts_though_the_lambda_drops_it),
        cmocka_unit_test(every_name_can_be_chosen_and_read_back),
        cmocka_unit_test(a_string_keeps_its_own_brackets),
        cmocka_unit_test(the_gate_marks_a_row_without_a_check),
        cmocka_unit_test(a_batch_takes_the_benchmarks_without_a_reset),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
