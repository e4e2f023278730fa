/* The benchmarks from end to end, and what their reports hold. */
#include <warpgauge/backend.h>

#include "support/program.h"
#include "support/test.h"

#define SEARCH "bench_vectorized_search --benchmark_min_time=2x -a input_type=i32 -a elements=2^16 "
#define ONE_ROW SEARCH "-a needles_ratio=1 -a impl=native "
#define ODD_NOTE "--benchmark_context='note=a\"b\\c\x1b[0m\nd,formula==1+1' "

TEST(every_subalgo_verifies_for_every_type)
{
    static const char *const commands[] = {
        "vectorized_search -a subalgo=lower_bound,upper_bound,binary_search -a entropy=0.201,0",
        "merge -a subalgo=keys,pairs -a lhs_ratio=0,30,100 -a value_type=u64",
        "sort -a subalgo=keys,pairs -a order=ascending,descending -a entropy=0.201",
        "scan -a subalgo=exclusive_sum,inclusive_sum,exclusive_max,inclusive_max",
        "topk -a subalgo=keys,pairs -a order=largest,smallest -a k=1,777 -a entropy=0.201",
        "reduce -a subalgo=sum,custom,by_key -a segments=uniform:1:16",
        "select -a subalgo=if,flagged -a selected_ratio=30",
        "select -a subalgo=unique,unique_by_key -a segments=uniform:1:16",
        "transform -a subalgo=fill,copy,mul,add,triad,nstream"};
    for (size_t i = 0; i < WG_LENGTH(commands); ++i) {
        const json_t *report = run_json(0,
                                        "bench_%s --benchmark_dry_run --seed=3 -a elements=0,777 "
                                        "-a input_type=i8,i16,i32,i64,u8,u16,u32,u64,f32,f64",
                                        commands[i]);
        assert_true(row_count(report) >= 80);
        for (size_t row = 0; row < row_count(report); ++row) {
            const json_t *fields = row_at(report, row);
            if (!json_is_true(json_object_get(fields, "verified")))
                assert_near(number_of(json_object_get(fields, "axes"), "elements"), 0, 0);
        }
    }
}

TEST(a_selection_keeps_its_share_in_any_order_and_counts_only_those_bytes)
{
    static const double shares[] = {0, 0.3, 1};
    const json_t *report =
        run_json(0, "bench_select --benchmark_dry_run --seed=1 -a impl=vendor -a "
                    "subalgo=if,flagged -a input_type=f32 -a elements=20000 -a "
                    "selected_ratio=0,30,100 -a distribution=uniform,sorted,reversed");
    assert_int_equal(row_count(report), 18);
    for (size_t i = 0; i < 18; ++i) {
        const json_t *row = row_at(report, i);
        const double item_bytes =
            number_of(row, "bytes_per_second") / number_of(row, "items_per_second");
        assert_near((item_bytes - (i < 9 ? 4 : 5)) / 4, shares[i / 3 % 3], 0.03);
    }
}

TEST(needles_are_a_ratio_of_whole_hundreds)
{
    static const double needles[] = {655, 16375, 32750};
    const json_t *report = run_json(0, SEARCH "-a impl=vendor");
    for (size_t i = 0; i < WG_LENGTH(needles); ++i) {
        const json_t *row = row_at(report, i);
        assert_near(number_of(row, "items_per_second") * number_of(row, "real_time") / 1e6,
                    needles[i], 1e-3);
    }
}

static void assert_has_keys(const json_t *object, const char *const *keys)
{
    for (; *keys; ++keys)
        require(json_object_get(object, *keys), "no key %s", *keys);
}

TEST(the_json_has_its_promised_keys)
{
    const outcome main_job = run(SEARCH "-a needles_ratio=25 --name_format=json --seed=random");
    const json_t *report = parse_json(main_job.out);
    const json_t *context = context_of(report);
    assert_has_keys(context,
                    (const char *[]){"date", "host_name", "executable", "num_cpus", "mhz_per_cpu",
                                     "cpu_scaling_enabled", "caches", "load_avg",
                                     "library_build_type", "device_name", "revision", "driver",
                                     "compiler", "vendor_library", "timing_mode", NULL});
    assert_near(number_of(context, "warpgauge_schema"), 1, 0);
    assert_string_equal(text_of(context, "backend"), wg_linked_backend()->name);
    assert_string_equal(text_of(report, "outcome"), "complete");

    const json_t *row = row_at(report, 0);
    assert_has_keys(row, (const char *[]){"name",
                                          "family_index",
                                          "per_family_instance_index",
                                          "run_name",
                                          "run_type",
                                          "repetitions",
                                          "repetition_index",
                                          "threads",
                                          "iterations",
                                          "real_time",
                                          "cpu_time",
                                          "gpu_median",
                                          "gpu_noise",
                                          "algo",
                                          "subalgo",
                                          "impl",
                                          "verified",
                                          "stop_reason",
                                          "scratch_bytes",
                                          "speedup",
                                          NULL});
    assert_string_equal(text_of(row, "time_unit"), "us");
    assert_true(json_equal(
        json_object_get(row, "axes"),
        parse_json("{\"subalgo\": \"lower_bound\", \"input_type\": \"int32_t\", "
                   "\"elements\": 65536, \"needles_ratio\": 25, \"entropy\": \"1.000\"}")));

    const bool is_emulated = wg_linked_backend()->is_emulated;
    assert_int_equal(has_mark(row, "emulated"), is_emulated);
    assert_int_equal(count_of(main_job.err, "EMULATED"), is_emulated);
    assert_int_equal(count_of(run(ONE_ROW).out, "EMULATED"), is_emulated);
}

TEST(floors_move_the_bytes_of_the_case_and_claim_no_result)
{
    const json_t *report = run_json(0, "bench_scan -a input_type=i32 -a elements=0,1001 "
                                       "-a impl=copy,read,vendor --benchmark_dry_run");
    assert_int_equal(row_count(report), 6);
    for (size_t i = 3; i < 5; ++i) {
        const json_t *row = row_at(report, i);
        assert_true(json_is_null(json_object_get(row, "verified")));
        assert_near(number_of(row, "bytes_per_second") * number_of(row, "real_time") / 1e6, 8008,
                    1e-3);
    }
    assert_true(json_is_true(json_object_get(row_at(report, 5), "verified")));
    assert_null(strstr(run("bench_scan --benchmark_list_tests").out, "copy"));
}

TEST(the_seed_is_recorded_whole)
{
    assert_string_equal(
        text_of(context_of(run_json(0, ONE_ROW "--seed=18446744073709551615")), "seed"),
        "18446744073709551615");
    assert_string_not_equal(text_of(context_of(run_json(0, ONE_ROW)), "seed"),
                            text_of(context_of(run_json(0, ONE_ROW)), "seed"));
}

TEST(context_stays_text_in_every_format)
{
    assert_string_equal(text_of(context_of(run_json(0, ONE_ROW ODD_NOTE)), "note"),
                        "a\"b\\c\x1b[0m\nd");
    const char *csv = run(ONE_ROW ODD_NOTE "--benchmark_format=csv").out;
    assert_contains(csv, ",\"context.note\",\"context.formula\"\n");
    assert_contains(csv, ",\"a\"\"b\\c\x1b[0m\nd\",\"'=1+1\"\n");
    assert_null(strchr(run(ONE_ROW ODD_NOTE).out, '\x1b'));
}

static size_t csv_fields_in_line(const char **text)
{
    size_t fields = 1;
    for (bool is_quoted = false; **text != '\n' || is_quoted; ++*text) {
        is_quoted ^= **text == '"';
        fields += **text == ',' && !is_quoted;
    }
    ++*text;
    return fields;
}

TEST(csv_rows_of_every_kind_have_all_columns)
{
    run("bench_planted -a impl=native,skips_last_tile,needs_huge_scratch --name_format=json "
        "--benchmark_min_time=1x --benchmark_repetitions=2 --benchmark_out=r.csv "
        "--benchmark_out_format=csv " ODD_NOTE);
    const char *csv = read_text("r.csv");
    assert_ptr_equal(strstr(csv, "name,iterations,real_time,cpu_time,time_unit,"), csv);
    const size_t columns = csv_fields_in_line(&csv);
    for (int row = 0; row < 8; ++row)
        assert_int_equal(csv_fields_in_line(&csv), columns);
    assert_string_equal(csv, "");
}

TEST(txt_is_one_line_of_fields_per_row)
{
    const char *text = run(SEARCH "--name_format=txt --seed=4").out;
    assert_int_equal(count_of(text, "\n"), 6);
    assert_int_equal(count_of(text, " verified=true "), 6);
    assert_contains(text,
                    "algo=vectorized_search subalgo=lower_bound input_type=int32_t elements=65536 "
                    "needles_ratio=1 entropy=1.000 impl=native real_time=");
    assert_contains(text, " seed=4\n");
}

TEST(the_table_is_aligned_and_coloured_only_on_request)
{
    const char *table = run(SEARCH "--benchmark_format=console").out;
    assert_null(strchr(table, '\x1b'));
    const char *heading = strstr(table, "subalgo ");
    require(heading, "%s", table);
    const ptrdiff_t check_column = strstr(heading, "check") - heading;
    for (const char *line = strchr(heading, '\n') + 1; *line; line = strchr(line, '\n') + 1)
        assert_memory_equal(line + check_column, "ok", 2);
    assert_contains(run(ONE_ROW "--benchmark_color=true").out, "\x1b[32mok");
}

TEST(compare_py_reads_the_json)
{
    const char *compare = "/usr/bin/python3 /usr/share/benchmark/compare.py --no-color";
    if (run("%s --help", compare).status != 0) {
        print_message("this test needs Debian's libbenchmark-tools and python3-scipy\n");
        skip();
    }
    const char *bench = "bench_scripted --name_format=json --benchmark_min_time=2x "
                        "--benchmark_repetitions=3 -a elements=2^45,64";
    run("GPU_US=10 %s >base.json; GPU_US=15 %s >new.json", bench, bench);
    const outcome compared = run("%s benchmarks base.json new.json", compare);
    require(compared.status == 0, "%s", compared.err);
    assert_contains(compared.out,
                    "\"elements\":\"1 << 6\",\"impl\":\"native\"}/manual_time_median");
    assert_true(count_of(compared.out, "+0.5000") >= 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_subalgo_verifies_for_every_type),
        cmocka_unit_test(a_selection_keeps_its_share_in_any_order_and_counts_only_those_bytes),
        cmocka_unit_test(needles_are_a_ratio_of_whole_hundreds),
        cmocka_unit_test(the_json_has_its_promised_keys),
        cmocka_unit_test(floors_move_the_bytes_of_the_case_and_claim_no_result),
        cmocka_unit_test(the_seed_is_recorded_whole),
        cmocka_unit_test(context_stays_text_in_every_format),
        cmocka_unit_test(csv_rows_of_every_kind_have_all_columns),
        cmocka_unit_test(txt_is_one_line_of_fields_per_row),
        cmocka_unit_test(the_table_is_aligned_and_coloured_only_on_request),
        cmocka_unit_test(compare_py_reads_the_json),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
