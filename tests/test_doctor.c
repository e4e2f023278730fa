/* `warpgauge doctor`, on this build and on benchmarks that misbehave. */
#include <warpgauge/backend.h>

#include "support/program.h"
#include "support/test.h"

static json_t *findings(void)
{
    return parse_json(read_text("warpgauge-doctor.json"));
}

static void assert_all_verified(outcome ran)
{
    require(ran.status == 0, "%s%s", ran.out, ran.err);
    assert_contains(ran.out, " 0 wrong, ");
    assert_true(json_is_true(json_object_get(findings(), "complete")));
    size_t i;
    json_t *check;
    json_array_foreach (json_object_get(findings(), "checks"), i, check)
        assert_true(number_of(check, "verified") > 0);
    /* Every benchmark has a line, and so has a subalgo that is not its default. */
    write_text("lines", ran.out);
    assert_string_equal(run("for name in $(ls \"$REPOSITORY/benchmarks\"); do grep -q \"^ok "
                            "*bench_$name \" lines || echo $name; done")
                            .out,
                        "");
    assert_contains(ran.out, "bench_topk batched");
    assert_contains(ran.out, "bench_topk int128_t");
}

/* Under the sanitizers, the tests of the kernels will do. */
TEST(every_kernel_passes_under_the_limits_of_an_mi300_and_of_rdna_4)
{
    if (!wg_linked_backend()->is_emulated ||
        run("echo $WARPGAUGE_BUILD | grep -q sanitize").status == 0) {
        print_message("this test needs the emulator without sanitizers\n");
        skip();
    }
    const outcome mi300 = run("WARPGAUGE_EMULATED_GPU=gfx942 warpgauge doctor --elements=3000");
    assert_all_verified(mi300);
    assert_contains(
        mi300.out,
        "304 multiprocessors, waves of 64, 64 KiB of shared memory, cooperative launch off");
    assert_string_equal(text_of(context_of(findings()), "device_name"), "Emulated gfx942");
    assert_string_equal(
        text_of(json_object_get(findings(), "environment"), "WARPGAUGE_EMULATED_GPU"), "gfx942");
    const outcome radeon = run("WARPGAUGE_EMULATED_GPU=gfx1201 warpgauge doctor");
    assert_all_verified(radeon);
    assert_contains(radeon.out, "32 multiprocessors, waves of 32");
    assert_refused(run("WARPGAUGE_EMULATED_GPU=gfx9 bench_scan"), 3, "must be gfx942");
}

TEST(every_kernel_passes_on_this_gpu)
{
    if (wg_linked_backend()->is_emulated) {
        print_message("this test needs a GPU\n");
        skip();
    }
    assert_all_verified(run("warpgauge doctor"));
}

/* A copy of the command, beside scripts. Each has two subalgos, and bench_sort's second runs
 * `script`. */
static outcome doctor_with(const char *script, const char *options)
{
    write_text(
        "benchmark",
        "#!/bin/sh\n"
        "case $1 in --help) echo '  subalgo  one  (of one, two)'; exit; esac\n"
        "echo '{\"warpgauge_schema\": 1, \"device_name\": \"Odd \\u001b[1m\", \"monitor\": null}'\n"
        "echo '{\"run_name\": \"good\", \"verified\": true, \"gpu_median\": 3.072, \"marks\": "
        "[\"unheld\"],' \\\n"
        "     '\"samples\": [4.096, 2.048, 3.072, 3.07201]}'\n"
        "case \"$0 $1\" in *sort*two) . ./second; esac\n");
    write_text("second", script);
    return run("rm -rf 'a bin'; mkdir 'a bin'; cp \"$(command -v warpgauge)\" 'a bin'; chmod +x "
               "benchmark; "
               "for name in $(ls \"$REPOSITORY/benchmarks\") of_a_user; do cp benchmark \"a "
               "bin/bench_$name\"; done; "
               "SECRET=1 'a bin/warpgauge' doctor %s",
               options);
}

TEST(it_says_what_the_timer_shows_and_runs_only_the_shipped_programs)
{
    const outcome ran = doctor_with(
        "echo '{\"run_name\": \"large\", \"skipped\": true, \"skip_message\": \"no room\"}'", "");
    assert_int_equal(ran.status, 0);
    assert_contains(ran.out, "resolves 1.02 us; a trivial kernel takes 3.07 us");
    assert_contains(ran.out, "Hold       FAILS");
    assert_contains(ran.out, "Monitor    none");
    assert_contains(ran.out, "Odd \\x1B[1m");
    assert_contains(ran.out, "1 verified, 1 skipped");
    assert_null(strstr(ran.out, "of_a_user"));
    assert_contains(read_text("warpgauge-doctor.json"), "no room");
    assert_null(strstr(read_text("warpgauge-doctor.json"), "SECRET"));
}

TEST(a_wrong_result_a_crash_and_a_hang_are_reported_and_the_rest_still_runs)
{
    static const struct {
        const char *script;
        int status;
        const char *cause;
    } cases[] = {
        {"echo '{\"run_name\": \"bad\", \"verified\": false, \"error_occurred\": true, "
         "\"error_message\": \"item 7 differs\"}'; exit 1",
         1, "item 7 differs"},
        {"printf 'Memory access fault \\377\\n' >&2; kill -ABRT $$", 3, "Memory access fault"},
        {"exec sleep 100", 3, "no result within"}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        const outcome ran = doctor_with(cases[i].script, i == 2 ? "--timeout=2s" : "");
        assert_int_equal(ran.status, cases[i].status);
        assert_contains(ran.out, "FAILED bench_sort two");
        assert_contains(ran.out, "ok     bench_topk two");
        assert_contains(ran.out, cases[i].cause);
        assert_contains(read_text("warpgauge-doctor.json"), cases[i].cause);
        assert_true(json_is_true(json_object_get(findings(), "complete")));
    }
}

TEST(without_a_device_the_file_says_why)
{
    const outcome ran = run("warpgauge doctor --device 99 -o 'new folder/a report'");
    assert_int_equal(ran.status, 3);
    assert_contains(ran.err, "no kernel could run: ");
    const json_t *report = parse_json(read_text("new folder/a report"));
    assert_true(json_is_null(json_object_get(report, "context")));
    assert_contains(ran.err, text_of(json_object_get(report, "timer"), "error"));
}

TEST(bad_options_are_refused_before_anything_runs)
{
    assert_refused(run("warpgauge doctor --elements=9,many"), 2, "many");
    assert_refused(run("warpgauge doctor --elements="), 2, "--elements");
    assert_refused(run("warpgauge doctor gpu"), 2, "unexpected argument");
    assert_refused(run("warpgauge doctor -o /dev/null/report"), 3, "/dev/null/report");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_passes_under_the_limits_of_an_mi300_and_of_rdna_4),
        cmocka_unit_test(every_kernel_passes_on_this_gpu),
        cmocka_unit_test(it_says_what_the_timer_shows_and_runs_only_the_shipped_programs),
        cmocka_unit_test(a_wrong_result_a_crash_and_a_hang_are_reported_and_the_rest_still_runs),
        cmocka_unit_test(without_a_device_the_file_says_why),
        cmocka_unit_test(bad_options_are_refused_before_anything_runs),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
