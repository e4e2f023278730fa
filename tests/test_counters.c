/* Float, string and zipped axes; counters, from a benchmark to the gate. */
#include "support/program.h"
#include "support/test.h"

#define COUNTED "bench_counted --benchmark_min_warmup_time=0 --benchmark_min_time=1x "
#define ONE_CASE COUNTED "-a m=2 -a n=5 "

/* The names, without what they all share. */
static const char *cases_of(const char *options)
{
    return run(COUNTED "-a impl=native --benchmark_list_tests %s | "
                       "sed 's/^counted,//; s/,native.*//' | tr '\\n' ' '",
               options)
        .out;
}

TEST(zipped_axes_go_in_step)
{
    assert_string_equal(cases_of(""), "2,0.5,5,rows 2,0.5,7,rows 3,0.5,7,rows ");
    assert_string_equal(cases_of("-a m=4"), "4,0.5,5,rows 4,0.5,7,rows ");
    assert_string_equal(cases_of("-a m=1:2:1 -a n=9,8 -a alpha=1,2"),
                        "1,1,9,rows 1,2,9,rows 2,1,8,rows 2,2,8,rows ");
    assert_refused(run(COUNTED "-a m=1,2"), 2, "m and n are zipped, but have 2 and 3 values");
    assert_refused(run("ZIP=layout " COUNTED), 2, "must be an earlier axis");
}

TEST(floats_and_strings_are_read_and_spelt_one_way)
{
    assert_string_equal(cases_of("-a m=1 -a n=1 -a alpha=-0.3:0.1:0.1,-0,1e-5,.10,2e3"),
                        "1,-0.3,1,rows 1,-0.2,1,rows 1,-0.1,1,rows 1,0,1,rows 1,0.1,1,rows "
                        "1,1e-5,1,rows 1,2000,1,rows ");
    assert_string_equal(cases_of("-a m=1 -a n=1 -a 'layout=[a:b, A b,a:b]'"),
                        "1,0.5,1,a:b 1,0.5,1,A b ");
    static const char *const refusals[][2] = {
        {"alpha=nan", "is not a number"},  {"alpha=", "is not a number"},
        {"alpha=1e999", "out of range"},   {"alpha=0:1", "needs a step"},
        {"alpha=0:1:0", "a step above 0"}, {"alpha=0:1:1e-300", "limit of 1024"},
        {"layout=a,,b", "1 to 63 bytes"},  {"layout=a\"b", "cannot hold"},
        {"layout=1<<4", "cannot hold"}};
    for (size_t i = 0; i < WG_LENGTH(refusals); ++i)
        assert_refused(run(COUNTED "-a '%s'", refusals[i][0]), 2, refusals[i][1]);
}

TEST(each_row_has_its_own_counters)
{
    const json_t *report =
        run_json(0, "MISSES=3 " ONE_CASE "-a impl=native,vendor,copy -a layout=rows,sparse");
    const json_t *native = row_at(report, 0);
    assert_near(number_of(json_object_get(native, "axes"), "alpha"), 0.5, 0);
    assert_near(number_of(native, "scaled"), 5, 0);
    assert_near(number_of(native, "misses"), 3, 0);
    assert_near(number_of(native, "FLOP/s") * number_of(native, "real_time") * 1e-6, 20, 1e-6);
    assert_string_equal(
        text_of(json_object_get(json_object_get(native, "counters"), "misses"), "better"), "lower");
    assert_true(json_is_null(json_object_get(row_at(report, 1), "misses")));
    assert_null(json_object_get(row_at(report, 2), "FLOP/s"));
    assert_string_equal(text_of(row_at(report, 3), "skip_message"),
                        "no kernel for the layout sparse");
}

TEST(every_format_and_aggregate_has_them)
{
    const char *command = "MISSES=12345 " ONE_CASE "-a impl=native --benchmark_repetitions=2";
    const char *table = run("%s", command).out;
    assert_contains(table, "FLOP/s      scaled      misses  check\n");
    assert_contains(table, "5      12.35k  ok (median of 2)");
    assert_contains(table, "0.00%       0.00%  ok (cv of 2)");
    assert_contains(run("%s --benchmark_format=txt", command).out, " scaled=5.0 misses=12345.0 ");
    const char *csv = run("%s --benchmark_format=csv", command).out;
    assert_contains(csv, ",FLOP/s,scaled,misses\n");
    assert_int_equal(count_of(csv, ",5.0,12345.0\n"), 4);
}

TEST(a_bad_counter_is_refused)
{
    assert_refused(run("NAME='a b' " ONE_CASE), 2, "only letters");
    assert_refused(run("NAME=alpha " ONE_CASE), 2, "an axis has this name");
    const outcome late = run("CHECKED=other " ONE_CASE);
    assert_int_equal(late.status, 2);
    assert_contains(late.err, "the setup must set it first");
    write_text("s.yaml", "warpgauge_suite: 1\nbenchmarks:\n  - name: counted\n");
    run("warpgauge run s.yaml -a m=2 -a n=5 --benchmark-min-time=1x -o keys.json");
    json_t *row = row_at(parse_json(read_text("keys.json")), 0);
    const char *key;
    const json_t *value;
    json_object_foreach (row, key, value)
        if (!json_object_get(json_object_get(row, "counters"), key))
            assert_refused(run("NAME=%s " ONE_CASE, key), 2, "the report sets this key itself");
}

static void write_rate(const char *path, const char *rate)
{
    char text[512] = "";
    wg_append(text, sizeof text,
              "{\"context\": {}, \"benchmarks\": [{\"name\": \"a\", \"real_time\": 1, "
              "\"time_unit\": \"ms\", \"FLOP/s\": %s}]}",
              rate);
    write_text(path, text);
}

TEST(a_rate_is_better_when_higher)
{
    write_rate("fast.json", "2e12");
    write_rate("slow.json", "1e12");
    write_rate("near.json", "1.99e12");
    const outcome fallen =
        run("warpgauge compare fast.json slow.json --metric FLOP/s --format=json");
    assert_int_equal(fallen.status, 1);
    const json_t *row = json_array_get(json_object_get(parse_json(fallen.out), "rows"), 0);
    assert_near(number_of(row, "base_value"), 2e12, 1);
    assert_near(number_of(row, "change"), -0.5, 1e-9);
    assert_true(number_of(row, "change_low") < -0.5 && number_of(row, "change_high") > -0.5);
    assert_contains(run("warpgauge compare slow.json fast.json --metric FLOP/s").out, "1 faster");
    assert_contains(run("warpgauge compare fast.json near.json --metric FLOP/s").out, "1 same");
    assert_contains(run("warpgauge compare fast.json slow.json --metric FLOP/s --better lower").out,
                    "1 faster");
    assert_contains(run("warpgauge compare fast.json slow.json").out, "1 same");
    assert_refused(run("warpgauge compare fast.json slow.json --metric flops"), 2,
                   "no measured row has a number named 'flops'");
    write_rate("none.json", "null");
    assert_refused(run("warpgauge compare fast.json none.json --metric FLOP/s"), 2,
                   "no row has a usable FLOP/s in both fast.json and none.json");
    assert_refused(run("warpgauge compare fast.json slow.json --better lower"), 2,
                   "only for --metric");
}

TEST(a_counter_may_be_zero_or_negative)
{
    run("mkdir zero three; MISSES=0 " ONE_CASE "--benchmark_out=zero/a.json; MISSES=3 " ONE_CASE
        "--benchmark_out=three/a.json; MISSES=-2 " ONE_CASE "--benchmark_out=minus.json");
    const outcome risen = run("warpgauge compare zero three --metric misses");
    assert_int_equal(risen.status, 1);
    assert_contains(risen.out, "1 slower, 1 skipped.\nJudged by misses, where lower is better");
    assert_contains(run("warpgauge compare zero zero --metric misses").out, "1 same");
    assert_contains(run("warpgauge compare three/a.json minus.json --metric misses").out,
                    "-166.67%");
    assert_refused(run("warpgauge compare zero three --metric scaled"), 2, "give --better");
    assert_contains(run("warpgauge compare zero three --metric scaled --better higher").out,
                    "2 same");
}

TEST(a_suite_and_its_history_keep_them)
{
    write_text("s.yaml", "warpgauge_suite: 1\nbenchmarks:\n  - name: counted\n");
    const char *night = "warpgauge run s.yaml --db h.db --benchmark-min-time=1x --confirm=0 "
                        "--threshold=100% -a m=2 -a n=5 "
                        "-a impl=native -a alpha=1e-7,2,1e17 -a 'layout=a (b)+,007'";
    assert_contains(run("MISSES=10 %s", night).out, "6 new");
    run("MISSES=11 %s", night);
    const outcome judged = run("warpgauge compare --db h.db --metric misses");
    assert_int_equal(judged.status, 1);
    assert_contains(judged.out, "6 slower");
    assert_contains(judged.out, "counted,2,1e-7,5,a (b)+,native");
    assert_int_equal(run("warpgauge compare --db h.db --metric misses --threshold=20%%").status, 0);
    assert_near(number_of(row_at(parse_json(run("warpgauge export --db h.db 1").out), 0), "misses"),
                10, 0);
    const char *csv = run("warpgauge history --db h.db --metric misses --format=csv").out;
    assert_contains(csv, ",regression,value,branch,");
    assert_int_equal(count_of(csv, ",10.0,\"main\""), 6);
    assert_int_equal(count_of(csv, ",11.0,\"main\""), 6);
    assert_int_equal(
        count_of(run("warpgauge history --db h.db --metric misses -R 007").out, "   11  "), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zipped_axes_go_in_step),
        cmocka_unit_test(floats_and_strings_are_read_and_spelt_one_way),
        cmocka_unit_test(each_row_has_its_own_counters),
        cmocka_unit_test(every_format_and_aggregate_has_them),
        cmocka_unit_test(a_bad_counter_is_refused),
        cmocka_unit_test(a_rate_is_better_when_higher),
        cmocka_unit_test(a_counter_may_be_zero_or_negative),
        cmocka_unit_test(a_suite_and_its_history_keep_them),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
