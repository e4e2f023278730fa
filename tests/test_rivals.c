/* Adapters that join a shipped benchmark, and scripts/race-peers. */
#include <stdio.h>

#include "support/program.h"
#include "support/test.h"

#define SMALL " -a input_type=int32 -a elements=300 -a entropy=1 --benchmark_dry_run"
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
        run("rivals_in_sort -a subalgo=keys,pairs,segmented --benchmark_list_tests | "
            "grep -v -e honest -e idle | cmp - shipped && test -s shipped");
    assert_int_equal(others.status, 0);

    const json_t *report = run_json(0, "rivals_in_sort -a subalgo=pairs" SMALL);
    assert_true(json_is_true(json_object_get(row_of(report, "honest"), "verified")));
    assert_true(json_is_true(json_object_get(row_of(report, "idle"), "skipped")));
    assert_string_equal(text_of(row_of(report, "native"), "baseline_impl"), "vendor");

    report = run_json(0, "rivals_in_sort -a impl=native,honest" SMALL);
    assert_string_equal(text_of(row_of(report, "native"), "best_baseline"), "honest");
}

TEST(a_rival_is_checked_and_may_decline)
{
    const json_t *report = run_json(0, "rivals_in_sort -a order=descending" SMALL);
    assert_contains(text_of(row_of(report, "honest"), "skip_message"), "sorts only ascending");

    report = run_json(1, "rivals_in_sort -a subalgo=segmented -a segments=fixed:30" SMALL);
    assert_true(json_is_true(json_object_get(row_of(report, "idle"), "error_occurred")));
    assert_string_not_equal(text_of(row_of(report, "native"), "best_baseline"), "idle");

    assert_refused(run("rivals_in_merge"), 2, "flat_rows against wg_sort_native is for another");
}

TEST(the_races_are_of_real_cases)
{
    require_python();
    const outcome counts = run(RACE REAL "--list -- --benchmark_list_tests | while read -r line; "
                                         "do eval \"$line\" | grep -c 'native[^_]'; done | xargs");
    assert_string_equal(counts.out, "54 1 1 36 144 48 72 24 48 96\n");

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rival_adds_rows_and_changes_no_other),
        cmocka_unit_test(a_rival_is_checked_and_may_decline),
        cmocka_unit_test(the_races_are_of_real_cases),
        cmocka_unit_test(the_table_has_means_losses_and_failures),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
