#include "support/nights.h"
#include "support/test.h"

#define LIST "warpgauge run -l "

static size_t count_listed(const char *arguments)
{
    const outcome listed = run(LIST "%s", arguments);
    require(listed.status == 0, "%s", listed.err);
    return count_of(listed.out, "\n");
}

TEST(nightly_has_every_default_row_and_p0_is_part_of_it)
{
    run("for b in vectorized_search merge sort scan topk reduce select transform; do "
        "bench_$b --benchmark_list_tests; done | sed 's|/manual_time||' | sort >defaults");
    assert_string_equal(run(LIST "nightly -R '-(copy|read)$' | sort").out,
                        run(LIST "p0 | sort -u - defaults").out);
    assert_string_equal(run(LIST "nightly --P0 | sort").out, run(LIST "p0 | sort").out);
    assert_string_equal(run(LIST "full | sort | comm -13 - defaults").out, "");
    assert_true(count_listed("\"$REPOSITORY/configs/p0.yaml\"") >= 100);
}

TEST(the_smoke_suite_passes)
{
    const json_t *c = tool_json(0, "run smoke --benchmark-min-time=1x -a elements=2^12");
    assert_int_equal(verdict_count(c, "new"), count_listed("smoke -a elements=2^12"));
    assert_verdict(c, "topk", "new");
}

TEST(the_field_suite_races_both_sides_and_its_rows_run)
{
    assert_int_equal(count_listed("field -R native$"), 251);
    assert_int_equal(count_listed("field -R vendor$"), 251);
    const json_t *c = tool_json(0, "run field --benchmark-min-time=1x -a needles=2^9 "
                                   "-R 'float,257,.*1 << 9,clustered'");
    assert_int_equal(verdict_count(c, "new"), 2);
}

TEST(selections_narrow_a_suite)
{
    assert_string_equal(
        run(LIST "nightly -R '^scan,exc.*native' -a 'Elements=[2^10,7]' -a input_type=F32").out,
        "scan,exclusive_sum,float,1 << 10,native\nscan,exclusive_sum,float,7,native\n");
    const outcome only_topk = run(LIST "smoke -a k=5");
    assert_int_equal(count_of(only_topk.out, "topk,"), count_of(only_topk.out, "\n"));
    assert_contains(only_topk.out, ",5,");
    assert_contains(only_topk.err, "Left out bench_scan");
    assert_contains(run(LIST "p0 -a needles=77").out, ",1.000,77,native\n");
    assert_contains(run(LIST "field -a needles_ratio=77").out, ",77,1.000,");
    assert_refused(run(LIST "smoke -R zzz"), 2, "selects nothing");
    assert_refused(run(LIST "smoke -R '('"), 2, "not a regular expression");
    assert_refused(run(LIST "smoke -a colour=red"), 2, "unknown axis");
    assert_refused(run(LIST "smoke -a elements=many"), 2, "'many' is not a whole number");
    assert_refused(run(LIST "smoke -a k=1 -a K=2"), 2, "duplicate axis");
}

TEST(search_pys_spellings_select_the_same_rows)
{
    static const char *const cases[][2] = {
        {"nightly -P0 --list-benches", "nightly --P0"},
        {"smoke --args 'Elements[pow2]=[16,20]'", "smoke -a elements=2^16,2^20"},
        {"smoke -a 'Elements{io}[pow2]=[4:12:4, 0:1]' -a 'T{ct}=F32'",
         "smoke -a elements=16,256,4096,1,2 -a input_type=float"},
        {"smoke -R ^reduce -a 'OffsetT{ct}=[I32,I64]'",
         "smoke -R ^reduce -a offset_type=int32_t,int64_t"},
        {"p0 -R cub.bench.reduce.sum", "p0 -R ^reduce,sum"},
        {"p0 -R '.*radix_sort\\.(keys|pairs)'", "p0 -R '^sort,(keys|pairs)'"},
        {"p0 -R cub.bench.merge_sort", "p0 -R ^sort,merge"},
        {"p0 -R 'cub\\.bench\\.select\\.unique$|^merge'", "p0 -R '^select,unique,|^merge'"},
        {"p0 -R -cub.bench.transform.babelstream", "p0 -R '-^transform,[^f]'"}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        assert_true(count_listed(cases[i][0]) > 0);
        assert_string_equal(run(LIST "%s", cases[i][0]).out, run(LIST "%s", cases[i][1]).out);
    }
    assert_string_equal(run("bench_reduce -a 'elements[pow2]=9' -a 'T{ct}=I8' -a 'OffsetT{ct}=I64' "
                            "-a impl=native --benchmark_list_tests")
                            .out,
                        "reduce,sum,int8_t,1 << 9,int64_t,native/manual_time\n");
    assert_refused(run(LIST "smoke -R bench"), 2, "selects nothing");
    assert_refused(run(LIST "smoke -P1"), 2, "write -P0");
    assert_refused(run(LIST "smoke -a 'Elements[pow2]=65536'"), 2,
                   "the exponents of Elements[pow2]: '65536' is out of range");
    assert_refused(run(LIST "smoke -a 'Elements[pow2]=[]'"), 2, "not a whole number");
    assert_refused(run(LIST "smoke -a 'Elements[pow2]=4' -a elements=9"), 2, "duplicate axis");
}

TEST(each_name_in_the_manuals_table_selects_its_subalgos)
{
    const outcome checked =
        run("sed -n 's/^| `\\(cub[^`]*\\)` | `bench_\\([a-z]*\\) -a subalgo=\\([a-z_,]*\\)`.*/\\1 "
            "\\2 \\3/p' "
            "\"$REPOSITORY/docs/migrating.md\" | while read -r name program subalgos; do "
            "[ \"$(bench_$program -a subalgo=$subalgos --benchmark_list_tests)\" = "
            "\"$(bench_$program -a subalgo=$subalgos --benchmark_list_tests "
            "--benchmark_filter=^$name$)\" ] && echo same || echo $name; done");
    assert_int_equal(count_of(checked.out, "same\n"), 22);
    assert_int_equal(count_of(checked.out, "\n"), 22);
}

TEST(all_implementations_and_another_baseline_can_be_selected)
{
    write_text("s.yaml", "benchmarks: [{name: scripted, axes: {elements: [10, 20]}}, scan]\n");
    const char *all = run(LIST "s.yaml -R planted -a impl=all").out;
    assert_int_equal(count_of(all, "\n"), 6);
    assert_int_equal(count_of(all, ",other\n"), 2);
    const outcome other = run(LIST "s.yaml --baseline-impl other");
    assert_string_equal(other.out, all);
    assert_contains(other.err, "Left out bench_scan");
    static const char *const suites[] = {"axes: {impl: all}\nbenchmarks: [{name: scripted",
                                         "baseline_impl: other\nbenchmarks: [{name: scripted",
                                         "benchmarks: [{name: scripted, baseline_impl: other"};
    for (size_t i = 0; i < WG_LENGTH(suites); ++i)
        assert_string_equal(
            run("echo '%s, axes: {elements: [10, 20]}}]' >t.yaml; " LIST "t.yaml", suites[i]).out,
            all);
    for (int shard = 0; shard < 2; ++shard)
        assert_int_equal(count_listed(shard ? "t.yaml --num-shards 2 --run-shard 1"
                                            : "t.yaml --num-shards 2 --run-shard 0"),
                         3);
    write_text("t.yaml", "baseline_impl: other\nbenchmarks: [scan]\n");
    assert_refused(run(LIST "t.yaml"), 2, "t.yaml:2: bench_scan: --baseline_impl");
}

TEST(an_axis_without_effect_is_warned_of)
{
    const outcome idle = run("bench_sort -a segments=fixed:8 --benchmark_list_tests");
    assert_int_equal(idle.status, 0);
    assert_string_equal(idle.err, "bench_sort: warning: the axis segments has no effect without "
                                  "subalgo=segmented or segmented_pairs or segmented_argsort\n");
    assert_string_equal(idle.out, run("bench_sort --benchmark_list_tests").out);
    assert_contains(run("bench_sort -a entropy=0.201 --benchmark_list_tests "
                        "--input keys=\"$REPOSITORY/tests/numpy/int8.npy\"")
                        .err,
                    "entropy has no effect on these --input files");
    write_text("s.yaml", "benchmarks:\n- {name: topk, axes: {subalgo: batched, elements: 9}}\n");
    assert_string_equal(run(LIST "s.yaml").err,
                        "s.yaml:2: bench_topk: warning: the axis elements has "
                        "no effect without subalgo=keys or pairs\n");
    assert_contains(run(LIST "smoke -a key_type=i8").err, "key_type has no effect");

    static const char *const quiet[] = {"bench_sort -a subalgo=keys,segmented -a segments=fixed:8 "
                                        "-a distribution=uniform --benchmark_list_tests",
                                        "bench_topk -a subalgo=batched --config "
                                        "\"$REPOSITORY/configs/short.yaml\" --benchmark_list_tests",
                                        LIST "smoke",
                                        LIST "p0",
                                        LIST "nightly",
                                        LIST "field",
                                        LIST "full"};
    for (size_t i = 0; i < WG_LENGTH(quiet); ++i)
        assert_string_equal(run("%s", quiet[i]).err, "");
}

TEST(shards_are_disjoint_whole_and_balanced)
{
    write_text("s.yaml", "benchmarks:\n- name: scan\n  axes:\n    input_type: [i8, i32, u32, f32]\n"
                         "    elements: [2^10, 2^12, 2^30]\n");
    run("for i in 0 1 2; do " LIST "s.yaml --num_shards 3 --run_shard $i >$i; done");
    assert_string_equal(run("sort 0 1 2").out, run(LIST "s.yaml | sort").out);
    /* Every third case would give one shard all the large ones. */
    for (int shard = 0; shard < 3; ++shard) {
        const char *names = run("cat %d", shard).out;
        assert_int_equal(count_of(names, "1 << 30") - count_of(names, "int8_t,1 << 30"), 2);
        assert_int_equal(count_of(names, "native"), count_of(names, "vendor"));
    }
    assert_refused(run(LIST "s.yaml --num-shards 3 --run-shard 3"), 2, "must be below");
    assert_refused(run(LIST "s.yaml --num-shards 30 --run-shard 29"), 2, "only 12 cases");
    assert_refused(run(LIST "s.yaml --num-shards 3"), 2, "needs --run-shard or --slurm");
}

TEST(a_suite_as_people_save_it_means_the_same)
{
    static const char *const files[] = {
        "axes:\n  elements: [10, 2^16]\nbenchmarks:\n  - scan\n  - name: sort\n",
        "\xEF\xBB\xBF# x\r\nbenchmarks:\r\n- bench_scan\r\n- sort\r\naxes:\r\n elements: 10,2^16",
        "{\"axes\": {\"elements\": [10, 65536]}, \"benchmarks\": [\"scan\", \"sort\", \"scan\"]}"};
    write_text("s.yaml", files[0]);
    const char *expected = run(LIST "s.yaml").out;
    assert_contains(expected, "sort,keys,float,1 << 16");
    for (size_t i = 1; i < WG_LENGTH(files); ++i) {
        write_text("s.yaml", files[i]);
        assert_string_equal(run(LIST "s.yaml").out, expected);
    }
}

TEST(a_bad_suite_is_refused_with_its_line_and_changes_nothing)
{
    static const char *const cases[][2] = {
        {"benchmarks: [scan]\ntreshold: 2%\n", "s.yaml:2: unknown key: 'treshold'"},
        {"benchmarks: [scan]\nthreshold: 2\n", "s.yaml:2: threshold: '2' is not a percentage"},
        {"benchmarks: [scan]\nseed: random\n",
         "s.yaml:2: seed: runs are only comparable on a fixed seed"},
        {"benchmarks: [scan]\ntimeout: 0\n", "s.yaml:2: timeout: it must be above zero"},
        {"benchmarks: [scan]\nbenchmarks: [sort]\n", "s.yaml:2: duplicate key"},
        {"warpgauge_suite: 2\nbenchmarks: [scan]\n", "s.yaml:1: warpgauge_suite: 2 is newer"},
        {"benchmarks:\n- scan\n- scna\n", "s.yaml:3: there is no program bench_scna"},
        {"benchmarks:\n- scan\n- {name: sort, axes: {k: 1}}\n",
         "s.yaml:3: bench_sort: --axis: unknown axis"},
        {"benchmarks:\n- {name: sort, precision: fine}\n",
         "s.yaml:2: bench_sort: --precision: 'fine'"},
        {"benchmarks:\n- {name: sort, l2: warm}\n", "s.yaml:2: unknown key: 'l2'"},
        {"benchmarks:\n- {name: sort, axes: {k: []}}\n", "axis k has no values"},
        {"benchmarks:\n- axes: {k: 1}\n", "s.yaml:2: a benchmark needs a name"},
        {"benchmarks:\n- [[[scan]]]\n", "s.yaml:2: expected 'key: value'"},
        {"benchmarks:\n- /bin/echo\n", "is no warpgauge benchmark"},
        {"benchmarks: [scan]\nbenchmark_context: {seed: 1}\n", "the report sets this key itself"},
        {"benchmarks: [scan\n", "not valid YAML"},
        {"seed: 1\n", "lists no 'benchmarks'"}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        write_text("s.yaml", cases[i][0]);
        assert_refused(run("warpgauge run s.yaml --db h.db --report r.html"), 2, cases[i][1]);
    }
    assert_refused(run("warpgauge run /dev/zero"), 2, "limit of 1 MiB");
    assert_refused(run("warpgauge run none.yaml"), 2, "cannot read none.yaml");
    write_text("s.yaml", "benchmarks: [scan]\n");
    assert_refused(run("warpgauge run s.yaml --P0"), 2, "has no key 'p0'");
    assert_string_equal(run("ls").out, "s.yaml\nstderr\nstdout\n");
}

TEST(a_suite_of_format_1_still_runs)
{
    const json_t *c =
        tool_json(0, "run \"$REPOSITORY/tests/fixtures/formats/suite-1.yaml\" --P0 -o r.json");
    assert_int_equal(verdict_count(c, "new"), 3);
    assert_near(number_of(finding(c, ",10,native"), "threshold"), 0.05, 0);
    assert_near(number_of(finding(c, ",10,native"), "new_count"), 4, 0);
    assert_near(number_of(finding(c, ",10,vendor"), "threshold"), 0.03, 0);
    const json_t *results = parse_json(read_text("r.json"));
    assert_string_equal(text_of(context_of(results), "seed"), "7");
    assert_string_equal(text_of(context_of(results), "team"), "a, b");
    assert_contains(text_of(context_of(results), "timing_mode"), "warm_l2");
    assert_string_equal(text_of(json_object_get(results, "warpgauge_run"), "scope"),
                        "format-1 --P0");
}

TEST(the_examples_commands_are_valid)
{
    const outcome listed = run("sed -n 's|.*\\./warpgauge run configs/\\([^>]*\\).*|warpgauge run "
                               "-l \"$REPOSITORY\"/configs/\\1|p' "
                               "\"$REPOSITORY\"/examples/nightly/* | GITHUB_BASE_REF=main sh -e");
    assert_int_equal(listed.status, 0);
    assert_int_equal(count_of(listed.out, "\n"), 4 * count_listed("nightly"));
}

TEST(usage_errors_say_what_to_do)
{
    assert_refused(run("warpgauge"), 2, "name a command");
    assert_refused(run("warpgauge tune-up"), 2, "'tune-up' is no command");
    assert_refused(run("warpgauge run"), 2, "usage: warpgauge run SUITE");
    assert_refused(run("warpgauge run smoke p0"), 2, "unexpected argument 'p0'");
    assert_refused(run("warpgauge run smoke --colour"), 2, "--colour");
    assert_refused(run("warpgauge run smoke --report r.html"), 2, "need --db");
    assert_refused(run("warpgauge run smoke --db ''"), 2, "--db: the value is empty");
    assert_contains(run("warpgauge --help").out, "compare");
    assert_contains(run("warpgauge run --help").out, "--resume");
    assert_contains(run("warpgauge --version").out, "warpgauge ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FRESH(nightly_has_every_default_row_and_p0_is_part_of_it),
        FRESH(the_smoke_suite_passes),
        FRESH(search_pys_spellings_select_the_same_rows),
        FRESH(each_name_in_the_manuals_table_selects_its_subalgos),
        FRESH(the_field_suite_races_both_sides_and_its_rows_run),
        FRESH(selections_narrow_a_suite),
        FRESH(all_implementations_and_another_baseline_can_be_selected),
        FRESH(an_axis_without_effect_is_warned_of),
        FRESH(shards_are_disjoint_whole_and_balanced),
        FRESH(a_suite_as_people_save_it_means_the_same),
        FRESH(a_bad_suite_is_refused_with_its_line_and_changes_nothing),
        FRESH(a_suite_of_format_1_still_runs),
        FRESH(the_examples_commands_are_valid),
        FRESH(usage_errors_say_what_to_do),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
