/* Where `compare` finds a user's own benchmarks in two build folders. */
#include "support/nights.h"
#include "support/test.h"

/* A benchmark at `path` that takes this many microseconds. */
static void build(const char *path, int microseconds)
{
    assert_int_equal(run("p='%s'; mkdir -p \"${p%%/*}\" && printf '#!/bin/sh\\nGPU_US=%d exec "
                         "bench_scripted \"$@\"\\n' >\"$p\" && chmod +x \"$p\"",
                         path, microseconds)
                         .status,
                     0);
}

static void write_suite(const char *entry)
{
    run("mkdir -p suites && echo \"{benchmark_min_time: 1x, benchmark_min_warmup_time: 0, "
        "benchmarks: [{name: %s, axes: {elements: 10}}]}\" >suites/s.yaml",
        entry);
}

TEST(a_path_leads_to_each_builds_own_program)
{
    /* The suite's entry, and the program's place in each build. */
    static const char *const cases[][2] = {{"./mine", "mine"},
                                           {"./mine", "suites/mine"},
                                           {"../new/mine", "mine"},
                                           {"../new/gpu/mine", "gpu/mine"},
                                           {"../gone/../build/mine", "bin/mine"},
                                           {"build/gpu/mine", "gpu/mine"},
                                           {"$PWD/new/gpu/mine", "gpu/mine"}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        run("rm -rf old new");
        build(run("printf old/%s", cases[i][1]).out, 100);
        build(run("printf new/%s", cases[i][1]).out, 150);
        write_suite(cases[i][0]);
        const json_t *compared = tool_json(1, "compare old new --suite suites/s.yaml");
        assert_int_equal(verdict_count(compared, "slower"), 2);
    }
}

TEST(a_namesake_nearer_the_root_is_not_taken)
{
    run("rm -rf old new");
    build("old/gpu/mine", 100);
    build("new/gpu/mine", 100);
    build("new/mine", 150);
    write_suite("../new/gpu/mine");
    assert_int_equal(verdict_count(tool_json(0, "compare old new --suite suites/s.yaml"), "same"),
                     2);
}

TEST(a_build_never_borrows_the_others_program)
{
    run("rm -rf old new && mkdir old");
    build("new/mine", 100);
    static const char *const entries[] = {"../new/mine", "$PWD/new/mine"};
    for (size_t i = 0; i < WG_LENGTH(entries); ++i) {
        write_suite(entries[i]);
        assert_refused(run("warpgauge compare old new --suite suites/s.yaml"), 2, "mine in old");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_leads_to_each_builds_own_program),
        cmocka_unit_test(a_namesake_nearer_the_root_is_not_taken),
        cmocka_unit_test(a_build_never_borrows_the_others_program),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
