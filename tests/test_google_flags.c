/* Google Benchmark's flags and variables: each is honoured, or refused with the reason. */
#include "support/program.h"
#include "support/test.h"

#define SCRIPTED "bench_scripted -a elements=9 -a impl=native --benchmark_min_time=1x "

TEST(all_its_flags_are_taken_at_their_defaults)
{
    const json_t *report = run_json(
        0, SCRIPTED
        "--benchmark_list_tests=false --benchmark_filter= "
        "--benchmark_min_warmup_time=0 --benchmark_repetitions=1 --benchmark_dry_run=f "
        "--benchmark_enable_random_interleaving=false --benchmark_report_aggregates_only=n "
        "--benchmark_display_aggregates_only=false --benchmark_out_format=json --benchmark_out= "
        "--benchmark_color=auto --benchmark_counters_tabular=true --benchmark_perf_counters= "
        "--v=0");
    assert_int_equal(row_count(report), 1);
}

TEST(what_cannot_be_done_is_refused_with_the_reason)
{
    assert_refused(run(SCRIPTED "--benchmark_enable_random_interleaving"), 2, "always take turns");
    assert_refused(run("BENCHMARK_PERF_COUNTERS=CYCLES " SCRIPTED), 2,
                   "BENCHMARK_PERF_COUNTERS: not supported: libpfm");
    assert_refused(run(SCRIPTED "--v=2"), 2, "no verbose log");
    assert_int_equal(run("V=1 " SCRIPTED).status, 0);
}

TEST(only_the_display_loses_its_repetitions)
{
    const char *command =
        "BENCHMARK_DISPLAY_AGGREGATES_ONLY=1 " SCRIPTED "--benchmark_out=all.json";
    assert_int_equal(row_count(run_json(0, "%s --benchmark_repetitions=3", command)), 4);
    assert_int_equal(row_count(parse_json(read_text("all.json"))), 7);
    assert_int_equal(row_count(run_json(0, "%s", command)), 1);
}

TEST(no_variable_reaches_the_benchmarks_of_a_suite)
{
    write_text("s.yaml", "warpgauge_suite: 1\nbenchmarks:\n  - name: scripted\n");
    run("bench_scripted --help | sed -n 's/^ *--\\(benchmark_[a-z_]*\\).*/\\U\\1\\E=(/p' "
        ">variables");
    assert_true(count_of(read_text("variables"), "\n") >= 17);
    assert_contains(
        run("env $(cat variables) warpgauge run s.yaml -a elements=9 --benchmark-min-time=1x").out,
        "2 new");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_its_flags_are_taken_at_their_defaults),
        cmocka_unit_test(what_cannot_be_done_is_refused_with_the_reason),
        cmocka_unit_test(only_the_display_loses_its_repetitions),
        cmocka_unit_test(no_variable_reaches_the_benchmarks_of_a_suite),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
