/* Plug-ins that join a shipped benchmark, and scripts/race-peers. */
#include <stdio.h>

#include <warpgauge/plugin.h>

#include "support/program.h"
#include "support/test.h"

#define SMALL " -a input_type=int32 -a elements=300 -a entropy=1 --benchmark_dry_run"
#define WITH_RIVALS "bench_sort --plugin plugin.so"
#define RACE "python3 \"$REPOSITORY\"/scripts/race-peers "
#define REAL "--bin \"$(dirname \"$(command -v bench_sort)\")\" "

static const json_t *row_of(const json_t *report, const char *impl)
{
    for (size_t i = 0; i < row_count(report); ++i)
        if (strcmp(text_of(row_at(report, i), "impl"), impl) == 0)
            return row_at(report, i);
    require(false, "no row of %s", impl);
    return NULL;
}

TEST(a_rival_adds_rows_and_changes_no_other)
{
    run("bench_sort -a subalgo=keys,pairs,segmented --benchmark_list_tests >shipped");
    const outcome others =
        run(WITH_RIVALS " -a subalgo=keys,pairs,segmented --benchmark_list_tests | "
                        "grep -v -e honest -e idle | cmp - shipped && test -s shipped");
    assert_int_equal(others.status, 0);

    const json_t *report = run_json(0, WITH_RIVALS " -a subalgo=pairs" SMALL);
    assert_true(json_is_true(json_object_get(row_of(report, "honest"), "verified")));
    assert_true(json_is_true(json_object_get(row_of(report, "idle"), "skipped")));
    assert_string_equal(text_of(row_of(report, "native"), "baseline_impl"), "vendor");

    report = run_json(0, WITH_RIVALS " -a impl=native,honest" SMALL);
    assert_string_equal(text_of(row_of(report, "native"), "best_baseline"), "honest");
}

TEST(a_rival_is_checked_and_may_decline)
{
    const json_t *report = run_json(0, WITH_RIVALS " -a order=descending" SMALL);
    assert_contains(text_of(row_of(report, "honest"), "skip_message"), "sorts only ascending");

    report = run_json(1, WITH_RIVALS " -a subalgo=segmented -a segments=fixed:30" SMALL);
    assert_true(json_is_true(json_object_get(row_of(report, "idle"), "error_occurred")));
    assert_string_not_equal(text_of(row_of(report, "native"), "best_baseline"), "idle");
}

/* Builds FILE.so from one row for bench_merge. `edit` comes after the headers. */
static void build_plugin(const char *file, const char *edit, const char *row)
{
    char source[1024] = "";
    wg_append(source, sizeof source,
              "#include <warpgauge/plugin.h>\n#include <warpgauge/merge.h>\n%s\n"
              "static wg_error decline(const wg_call *call) { return WG_UNSUPPORTED(\"no\"); }\n"
              "static const wg_impl *rows(void) {\n"
              "static const wg_impl all[] = {{%s}, {0}}; return all; }\n"
              "WG_PLUGIN(WG_ROWS_FOR(wg_merge_args, rows))\n",
              edit, row);
    write_text("source.c", source);
    const outcome built =
        run("r=$REPOSITORY; cc -w -shared -fPIC -I\"$r/kernels/include\" "
            "-I\"$r/bench_utils/include\" -I\"$r/backends/host/include\" source.c -o %s.so",
            file);
    require(built.status == 0, "%s", built.err);
}

#define ROW_NAMED(name) ".name = \"" name "\", .launch = decline"
#define OUR_RUNTIME "#undef WG_RUNTIME_NAME\n#define WG_RUNTIME_NAME \"" WG_RUNTIME_NAME "\"\n"
#define VERSION(text) OUR_RUNTIME "#undef WG_VERSION\n#define WG_VERSION \"" text "\""

TEST(a_plugin_that_does_not_fit_is_refused)
{
    static const char *const refused[][3] = {
        {VERSION("1.1.0"), ROW_NAMED("x"), "interface of warpgauge 1.1.0, and this is " WG_VERSION},
        {VERSION("1.200.0"), ROW_NAMED("x"), "interface of warpgauge 1.200.0"},
        {"#undef WG_RUNTIME_NAME\n#define WG_RUNTIME_NAME \"Metal\"", ROW_NAMED("x"),
         "another back end: it uses Metal"},
        {OUR_RUNTIME "#define sizeof(type) 8", ROW_NAMED("x"), "its wg_merge_args has 8 bytes"},
        {"#undef WG_PLUGIN\n#define WG_PLUGIN(...)", ROW_NAMED("x"), "no warpgauge plug-in"},
        {"wg_error absent(const wg_call *); void *kept = absent;", ROW_NAMED("x"), "absent"},
        {OUR_RUNTIME, ROW_NAMED("Vendor"), "the name Vendor is taken"},
        {OUR_RUNTIME, ROW_NAMED("copy"), "the name copy is taken"},
        {OUR_RUNTIME, ROW_NAMED("a,b"), "cannot hold a comma"},
        {OUR_RUNTIME, ".name = \"x\"", "its row x has no `launch`"},
        {OUR_RUNTIME, "0", "has no rows"}};
    for (size_t i = 0; i < WG_LENGTH(refused); ++i) {
        build_plugin("unfit", refused[i][0], refused[i][1]);
        assert_refused(run("bench_merge --plugin=unfit.so --version"), 2, refused[i][2]);
    }
    assert_refused(run("bench_merge --plugin=plugin.so"), 2,
                   "--plugin plugin.so: it is for another benchmark: its rows take wg_sort_args or "
                   "wg_segmented_sort_args, and this program's take wg_merge_args");
    assert_refused(run("bench_planted --plugin=plugin.so"), 2, "declares no `args_name`");
    assert_refused(run("bench_sort --plugin=none.so"), 2, "--plugin none.so: No such file");
    assert_refused(run("bench_sort --plugin="), 2, "the value is empty");
    assert_refused(run("bench_sort --plugin=."), 2, "not a regular file");
    assert_refused(run("bench_sort --plugin=source.c"), 2, "no 64-bit shared object");
    assert_refused(run("head -c 5000 plugin.so >cut.so; bench_sort --plugin=cut.so"), 2,
                   "cut short");
}

TEST(plugins_add_up_and_a_patch_release_fits)
{
    build_plugin("first", VERSION(WG_VERSION "7"), ROW_NAMED("first"));
    build_plugin("second", OUR_RUNTIME, ROW_NAMED("second"));
    assert_contains(
        run("bench_merge --plugin first.so --plugin second.so --plugin ./first.so -h").out,
        " native, vendor, first, second  (of ");
    assert_refused(run("cp first.so twin.so; bench_merge --plugin first.so --plugin twin.so"), 2,
                   "--plugin twin.so: the name first is taken");
}

#define SUITE                                                                                      \
    "axes: {input_type: int32, elements: 300}\nbenchmark_min_time: 1x\n"                           \
    "benchmarks:\n  - scan\n  - name: sort\n    axes: {entropy: 1}\n"

static size_t honest_rows(const char *arguments)
{
    const outcome listed = run("warpgauge run -l %s", arguments);
    require(listed.status == 0, "%s", listed.err);
    return count_of(listed.out, ",honest");
}

TEST(a_suite_gives_each_plugin_to_its_benchmark)
{
    run("mkdir suites");
    write_text("suites/plain.yaml", SUITE);
    write_text("suites/whole.yaml", SUITE "plugin: ../plugin.so\n");
    write_text("suites/entry.yaml", SUITE "    plugin: [../plugin.so]\n");
    assert_int_equal(honest_rows("suites/plain.yaml"), 0);
    assert_int_equal(honest_rows("suites/whole.yaml"), 1);
    assert_int_equal(honest_rows("suites/entry.yaml --plugin plugin.so"), 1);
    assert_int_equal(honest_rows("suites/entry.yaml -a impl=honest"), 1);

    const char *gate = "warpgauge run suites/plain.yaml --db rivals.db";
    assert_int_equal(run("%s --plugin plugin.so --out with.json", gate).status, 0);
    const json_t *report = parse_json(read_text("with.json"));
    assert_true(json_is_true(json_object_get(row_of(report, "honest"), "verified")));
    assert_string_equal(text_of(row_at(report, 0), "algo"), "scan");

    build_plugin("merges", OUR_RUNTIME, ROW_NAMED("x"));
    assert_refused(run("%s --plugin merges.so", gate), 2, "is for another benchmark");
    assert_refused(run("%s --plugin none.so", gate), 2, "none.so: No such file");
    write_text("suites/wrong.yaml", SUITE "    plugin: ../merges.so\n");
    assert_refused(run("warpgauge run suites/wrong.yaml"), 2, "wrong.yaml:5: ");
}

TEST(the_race_gives_each_plugin_to_its_benchmark)
{
    require_python();
    const outcome listed = run(RACE REAL "--plugin plugin.so --list scan pairs");
    assert_int_equal(count_of(listed.out, "--plugin"), 1);
    assert_contains(listed.out, "bench_sort --plugin=plugin.so ");
    assert_refused(run(RACE REAL "--plugin plugin.so scan"), 2, "is for another benchmark");
}

TEST(the_races_are_of_real_cases)
{
    require_python();
    const outcome counts = run(RACE REAL "--list -- --benchmark_list_tests | while read -r line; "
                                         "do eval \"$line\" | grep -c 'native[^_]'; done | xargs");
    assert_string_equal(counts.out, "54 1 1 36 144 48 72 24 48 96 48 72 288 144 8 96 12\n");

    const outcome raced = run(RACE REAL "scan --out kept -- -a elements=300 --benchmark_dry_run");
    assert_int_equal(raced.status, 0);
    assert_contains(raced.out, "\nscan             6 ");
    assert_contains(raced.out, "  best in 6: vendor (");
    assert_true(row_count(parse_json(read_text("kept/scan.json"))) >= 12);
}

#define ROW(type, impl, rest)                                                                      \
    "{'algo': 'scan', 'axes': {'input_type': '" type "'}, 'impl': '" impl "', " rest "}"
#define NATIVE(type, speedup, best)                                                                \
    ROW(type, "native",                                                                            \
        "'gpu_median': 4000, 'time_unit': 'ns', 'speedup_over_best': " speedup                     \
        ", 'best_baseline': '" best "'")

TEST(the_table_has_means_losses_and_failures)
{
    require_python();
    static const char *const rows[] = {
        NATIVE("int8_t", "27", "vendor"),
        NATIVE("float", "0.5", "other"),
        ROW("float", "other", "'label': 'theirs'"),
        NATIVE("int64_t", "2", "vendor"),
        ROW("int64_t", "other", "'error_occurred': true, 'error_message': 'planted'"),
        ROW("double", "native", "'skipped': true")};
    char report[2048] = "";
    for (size_t i = 0; i < WG_LENGTH(rows); ++i)
        wg_append(report, sizeof report, "%s%s", i ? ", " : "{'benchmarks': [", rows[i]);
    wg_append(report, sizeof report, "]}");
    write_text("report", report);
    write_text("bench_scan", "#!/bin/sh\ntr \\' \\\" <report; exit 1\n");

    const outcome raced = run("chmod +x bench_scan; " RACE "scan");
    assert_int_equal(raced.status, 1);
    assert_contains(raced.out, "\nscan             3   3.00x   0.50x        2   1.00x   0.50x\n"
                               "  slowest: 4.0 us against 2.0, scan input_type=float\n"
                               "  best in 2: vendor\n"
                               "  best in 1: other (theirs)\n"
                               "  left out, as native or every baseline has no time: 1\n"
                               "  FAILED: scan input_type=int64_t: other: planted\n");

    write_text("bench_scan", "#!/bin/sh\necho no device >&2; exit 3\n");
    assert_refused(run(RACE "scan"), 3, "no device");
    assert_refused(run(RACE "merge"), 2, "no program ./bench_merge");
    assert_refused(run(RACE "scam"), 2, "'scam' is none of");
    assert_refused(run(RACE REAL "scan -- --bogus"), 2, "'--bogus'");
}

static int open_folder_with_plugin(void **state)
{
    return open_test_folder(state) ||
           run("ln -s \"$REPOSITORY/$WARPGAUGE_BUILD/tests/plugin.so\" .").status;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rival_adds_rows_and_changes_no_other),
        cmocka_unit_test(a_rival_is_checked_and_may_decline),
        cmocka_unit_test(a_plugin_that_does_not_fit_is_refused),
        cmocka_unit_test(plugins_add_up_and_a_patch_release_fits),
        cmocka_unit_test(a_suite_gives_each_plugin_to_its_benchmark),
        cmocka_unit_test(the_race_gives_each_plugin_to_its_benchmark),
        cmocka_unit_test(the_races_are_of_real_cases),
        cmocka_unit_test(the_table_has_means_losses_and_failures),
    };
    return cmocka_run_group_tests(tests, open_folder_with_plugin, close_test_folder);
}
