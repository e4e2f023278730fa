/* `warpgauge tune` on a source with ranges. Its variants are bench_tunable with other values. */
#include <stdio.h>
#include <unistd.h>

#include "support/nights.h"
#include "support/rankings.h"
#include "support/test.h"

/* Through a script, which counts its runs, and hides the folder `hidden` from the command. */
#define TUNE "tune s.c --build 'sh compile -Ivariant' --top 100"
#define COMPILER                                                                                   \
    "echo $TUNE_FLAGS >>builds.log\n"                                                              \
    "cc -D_GNU_SOURCE -Ihidden -I\"$REPOSITORY\" -I\"$REPOSITORY/kernels\" "                       \
    "-I\"$REPOSITORY/tests\" \"$@\"\n"

static void require_pkg_config(void)
{
    if (run("command -v pkg-config").status != 0) {
        print_message("Skipped for lack of pkg-config.\n");
        skip();
    }
}

static void write_source(const char *threads, const char *more)
{
    require_pkg_config();
    char text[1024];
    snprintf(text, sizeof text,
             "// %%RANGE%% TUNE_THREADS tpb %s\n%s\n"
             "#if TUNE_THREADS == 100\n#error no hundred\n#endif\n"
             "#include \"fixtures/bench_tunable.c\"\n",
             threads, more);
    write_text("s.c", text);
    write_text("compile", COMPILER);
}

static size_t count_builds(void)
{
    return count_of(run("cat builds.log; rm builds.log").out, "\n");
}

TEST(planted_faults_get_their_causes_and_the_planted_best_wins)
{
    write_source("100,128,192,320,512,768,1024,1088", "");
    const json_t *search = search_at(tool_json(0, TUNE " --budget 9m --timeout 3s -j2 --apply"), 0);
    assert_state(search, "failures", 100, "uncompilable", "#error no hundred");
    assert_state(search, "failures", 128, "wrong", "result[63]");
    assert_state(search, "failures", 192, "crashed", "Killed");
    assert_state(search, "failures", 320, "hung", "timeout of 3 s");
    assert_state(search, "failures", 768, "skipped", "too many threads");
    assert_state(search, "failures", 1088, "unlaunchable", "invalid configuration");
    assert_string_equal(text_of(first_of(search), "label"), "tpb_512");
    assert_string_equal(text_of(search, "verdict"), "confirmed");
    assert_near(
        number_of(json_object_get(json_object_get(search, "effects"), "TUNE_THREADS"), "512"), 1.2,
        1e-6);
    /* The eight variants, base, and the list of its headers. */
    assert_int_equal(count_builds(), 10);

    const char *text = run("warpgauge tune --top 1").out;
    assert_contains(text, "tpb_512 is 1.200 times as fast as base (99%: 1.200 to 1.200)");
    assert_contains(text, "512: 1.200");
    assert_contains(text, " unlaunchable ");
    assert_contains(text, " crashed ");
    const char *expand =
        "echo TUNE_THREADS TUNE_THREADS_INT32_T | cc -E -P -Werror -include s.tuned.h %s -";
    assert_string_equal(run(expand, "").out, "512 512\n");
    assert_string_equal(run(expand, "-DTUNE_THREADS=7").out, "7 512\n");
}

TEST(a_killed_search_repeats_no_finished_trial)
{
    write_source("64,512,1024", "");
    assert_resumes_after_a_kill(TUNE " --search=brute", 7);
    assert_string_equal(text_of(first_of(search_at(tool_json(0, TUNE), 0)), "label"), "tpb_512");
    /* Here the finals have had their first round. */
    run("rm tuning.db trials.log");
    assert_resumes_after_a_kill(TUNE " --search=brute", 17);
}

TEST(results_and_programs_expire_with_all_that_a_build_reads)
{
    static const char *const changes[] = {"echo >>s.c", "echo >>hidden/always.h",
                                          "echo >>variant/some.h", "echo >>compile",
                                          "export NVCC_APPEND_FLAGS=-g"};
    write_source("100", "#include <always.h>\n#if TUNE_THREADS == 100\n#include <some.h>\n#endif");
    run("mkdir hidden variant; touch hidden/always.h variant/some.h");
    assert_contains(run("warpgauge " TUNE " --budget 1m").out, "Result: no better than base");
    count_builds();
    assert_contains(run("touch s.c; warpgauge " TUNE " --budget 1m").err, ": 0 variants in");
    assert_int_equal(count_builds(), 0);
    for (size_t i = 0; i < WG_LENGTH(changes); ++i)
        assert_contains(run("%s; warpgauge " TUNE " --budget 1m", changes[i]).err,
                        ": 1 variants in");
    assert_refused(run("warpgauge " TUNE " --build 'sh compile -DX'"), 2, "no tuning results for");
}

TEST(types_are_tuned_apart_or_together_from_the_same_programs)
{
    write_source("512", "");
    assert_contains(run("warpgauge tune s.c --build 'sh compile s.c' --compile-only").out,
                    "1 compiled");
    assert_contains(run("warpgauge tune s.c --build 'sh compile -Ivariant' --compile-only").out,
                    "1 compiled and 0 uncompilable, of 1");
    count_builds();
    const json_t *apart = tool_json(0, TUNE " --budget 1m -a input_type=int8,int64 --apply -o t.h");
    assert_string_equal(text_of(search_at(apart, 1), "type"), "int64_t");
    assert_contains(read_text("t.h"), "#define TUNE_THREADS_INT8_T 512\n");
    assert_contains(read_text("t.h"), "#define TUNE_THREADS_INT64_T 512\n");
    assert_null(strstr(read_text("t.h"), "#define TUNE_THREADS "));
    const json_t *together = tool_json(0, TUNE " --budget 1m -a input_type=int8,int64 --each none");
    assert_int_equal(json_array_size(json_object_get(search_at(together, 0), "cases")), 8);
    assert_int_equal(count_builds(), 0);
}

TEST(shards_add_up_and_the_held_out_cases_catch_a_wrong_leader)
{
    write_source("384,512", "");
    tool_json(0, TUNE " --num-shards 2 --run-shard 0 --db 0.db");
    tool_json(0, TUNE " --num-shards 2 --run-shard 1 --db 1.db");
    const json_t *search = search_at(tool_json(0, "tune --merge 0.db --merge 1.db"), 0);
    assert_state(search, "failures", 384, "wrong", "scan,int32_t,22,native");
    assert_state(search, "variants", 512, "confirmed", NULL);
}

TEST(a_whole_command_gets_odd_paths_as_text)
{
    write_source("512", "");
    run("mv s.c \"it's \\$(touch ran).c\"");
    const outcome built = run("PKG_CONFIG_PATH=\"$REPOSITORY/$WARPGAUGE_BUILD/lib/pkgconfig\" "
                              "warpgauge tune it*.c --work 'a \"b\"' --compile-only --build "
                              "'true && sh compile $TUNE_FLAGS \"$TUNE_SOURCE\" $(pkg-config "
                              "--cflags --libs warpgauge) -o \"$TUNE_OUTPUT\"'");
    assert_contains(built.out, "1 compiled and 0");
    assert_int_not_equal(access("ran", F_OK), 0);
}

TEST(ranges_are_read_as_people_save_them_and_listed_without_a_compiler)
{
    write_text("k.cu", "\xEF\xBB\xBF// %RANGE% TUNE_ITEMS_PER_THREAD ipt 7:24:1\r\n"
                       "\t//%RANGE%\tTUNE_THREADS_PER_BLOCK   tpb 128:1024:32  \r\n"
                       "/* // %RANGE% is explained here */\r\n#include <nothing.h>");
    assert_contains(run("warpgauge tune -l k.cu").out, "  522 variants of ipt.tpb\n");
    assert_int_not_equal(access("tuning.work", F_OK), 0);
    require_pkg_config();
    assert_refused(run("warpgauge tune k.cu"), 2, "nothing.h");
}

TEST(a_range_may_begin_below_zero_and_a_space_may_pass_64_bits)
{
    write_source("512", "// %RANGE% TUNE_BIAS bias -8:4:8\n#if TUNE_BIAS != -8 && "
                        "!TUNE_BASE\n#error other bias\n#endif");
    assert_contains(run("warpgauge " TUNE " --budget 9m --apply").out,
                    "Result: tpb_512.bias_-8 is");
    assert_contains(read_text("s.tuned.h"), "#define TUNE_BIAS -8\n");
    /* An editor may add a mark of byte order. */
    assert_contains(run("sed -i '1s/^/\\xEF\\xBB\\xBF/' s.tuned.h; warpgauge tune --apply").err,
                    "Wrote 1");
    run("for i in 1 2 3 4 5 6 7; do echo \"// %%RANGE%% T$i t$i -500:499:1\"; done >k.cu");
    assert_contains(run("warpgauge tune -l k.cu").out, "  1e+21 variants of");
}

TEST(mistakes_name_their_cause)
{
    static const char *const ranges[][2] = {
        {"9:1:1", "s.c:1: "},
        {"1:9", "needs a step"},
        {"-1:-9:1", "no rising"},
        {"-1:9", "no rising"},
        {"-1:9:0", "no rising"},
        {"", "needs a"},
        {"1\n// %RANGE% TUNE_OTHER tpb 1", "s.c:2: TUNE_OTHER (tpb) has"},
        {"1\n// %RANGE% A;B b 1", "'A;B'"}};
    for (size_t i = 0; i < WG_LENGTH(ranges); ++i) {
        write_source(ranges[i][0], "");
        assert_refused(run("warpgauge tune s.c"), 2, ranges[i][1]);
    }
    assert_refused(run("touch plain.cu; warpgauge tune plain.cu"), 2, "has no line // %RANGE%");
    assert_refused(run("warpgauge tune none.cu"), 2, "cannot read none.cu");
    write_source("512", "");
    assert_refused(run("warpgauge " TUNE " --each colour"), 2, "--each");
    assert_refused(run("warpgauge " TUNE " --each input_type,colour"), 2, "--each");
    assert_refused(run("warpgauge tune s.c --build nocc"), 2, "nocc: not found");
    assert_refused(run("warpgauge tune s.c --build true"), 2, "wrote no $TUNE_OUTPUT");
    assert_refused(run("warpgauge tune s.c --work /dev/null"), 3, "/dev/null");
    assert_refused(run("warpgauge tune s.c --build 'echo No space left on device; false'"), 3,
                   "No space");
    assert_refused(run("warpgauge tune s.c --build 'echo >>s.c; true'"), 3,
                   "changed during the search");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FRESH(planted_faults_get_their_causes_and_the_planted_best_wins),
        FRESH(a_killed_search_repeats_no_finished_trial),
        FRESH(results_and_programs_expire_with_all_that_a_build_reads),
        FRESH(types_are_tuned_apart_or_together_from_the_same_programs),
        FRESH(shards_add_up_and_the_held_out_cases_catch_a_wrong_leader),
        FRESH(a_whole_command_gets_odd_paths_as_text),
        FRESH(ranges_are_read_as_people_save_them_and_listed_without_a_compiler),
        FRESH(a_range_may_begin_below_zero_and_a_space_may_pass_64_bits),
        FRESH(mistakes_name_their_cause),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
