/* scripts/find-cliffs, on the emulator's programs and on wrappers that spoil their runs. */
#include <stdio.h>

#include "support/program.h"
#include "support/test.h"

#define FIND "python3 \"$REPOSITORY\"/scripts/find-cliffs --seed=3 --min-size=50 --max-size=300 "
#define REAL "--bin \"$(dirname \"$(command -v bench_sort)\")\" "
#define ONCE " -- --benchmark_dry_run"

TEST(cases_of_every_subalgo_come_worst_first_as_commands)
{
    require_python();
    const outcome found = run(FIND REAL "--cases=54 --threshold=inf" ONCE);
    require(found.status == 0, "%s%s", found.out, found.err);
    assert_contains(found.out, "\n# seed 3: 54 cases, geometric mean ");
    assert_contains(found.out, " 54 below the threshold of inf, 0 failed, 0 skipped");
    write_text("found", found.out);
    assert_string_equal(run("grep -o 'bench_[^=]*=[a-z_]*' found | sort -u | wc -l").out, "23\n");

    double last = 0;
    for (const char *at = found.out; (at = strstr(at, "  # ")); ++at) {
        const double speedup = strtod(at + strlen("  # "), NULL);
        assert_true(speedup >= last);
        last = speedup;
    }
    assert_true(last > 0);
    const outcome pasted = run("head -n 1 found | sh");
    assert_int_equal(pasted.status, 0);
    assert_int_equal(count_of(pasted.out, " ok"), 2);
}

TEST(repetitions_are_judged_by_their_median)
{
    require_python();
    const outcome found = run(FIND REAL "--program=sort --cases=1 --threshold=inf -- "
                                        "--benchmark_min_time=1x --benchmark_repetitions=2");
    assert_int_equal(found.status, 0);
    /* No emulated launch is as quick as 1.5 us, and two times cannot have a larger cv. */
    const char *times = strstr(found.out, "x: ");
    assert_non_null(times);
    assert_true(strtod(times + strlen("x: "), NULL) > 1.5);
    assert_refused(run(FIND REAL "-- --bogus"), 2, "'--bogus'");
}

static outcome search_with_merge(const char *script)
{
    char text[512];
    snprintf(text, sizeof text, "#!/bin/sh\n%s\n", script);
    write_text("bench_merge", text);
    return run("chmod +x bench_merge; " FIND "--program=merge --cases=4 --threshold=inf" ONCE);
}

TEST(wrong_results_and_crashes_come_first_and_fail_the_search)
{
    require_python();
    const outcome wrong =
        search_with_merge("bench_merge \"$@\" | sed '/merge,pairs.*native/s/\"run_name\"/"
                          "\"error_occurred\":true,\"error_message\":\"planted\",&/'");
    assert_int_equal(wrong.status, 1);
    assert_int_equal(count_of(wrong.out, "# FAILED: native: planted\n"), 2);
    assert_contains(wrong.out, " 2 below the threshold of inf, 2 failed");
    assert_null(strstr(strstr(wrong.out, " us against "), "FAILED"));

    /* Only the first case crashes, and the one that shares its process is still measured. */
    const outcome crashed = search_with_merge(
        "[ -e size ] || echo \"$6\" | cut -d, -f1 >size\n"
        "case $6, in $(cat size),*) kill -KILL $$; esac; exec bench_merge \"$@\"");
    assert_int_equal(crashed.status, 1);
    assert_contains(crashed.out, "# FAILED: the benchmark crashed: Killed\n");
    assert_contains(crashed.out, " 3 below the threshold of inf, 1 failed");

    assert_refused(search_with_merge("echo no device >&2; exit 3"), 3, "no device");
    assert_refused(run(FIND "--bin nowhere"), 2, "no program bench_merge in 'nowhere'");
    assert_refused(run(FIND "--cases=many"), 2, "'many' is not a whole number");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_of_every_subalgo_come_worst_first_as_commands),
        cmocka_unit_test(repetitions_are_judged_by_their_median),
        cmocka_unit_test(wrong_results_and_crashes_come_first_and_fail_the_search),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
