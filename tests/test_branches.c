/* Branches, projects and paired runs: the gate as a CI drives it. */
#include <stdio.h>
#include <sys/stat.h>

#include "running/kept_builds.h"
#include "support/nights.h"
#include "support/test.h"

#define RUN "run s.yaml --db h.db"
#define PAIRED RUN " --keep-builds kept"

/* A program whose native row takes `microseconds`, and the vendor's 1000, both times the per cent
 * in the file `machine`. Each process adds its time to the file `turns`. It is all shell, because a
 * paired run starts dozens of processes. */
static void build(int microseconds, const char *first_line)
{
    char text[1024];
    snprintf(
        text, sizeof text,
        "#!/bin/sh\n"
        "case \"$*\" in *list_tests*)\n"
        "    printf '{\"algo\":\"t\",\"elements\":10,\"impl\":\"%%s\"}\\n' native vendor; exit\n"
        "esac\n"
        "read -r machine <machine; time=%d; %s\n"
        "echo $time >>turns\n"
        "printf '{\"warpgauge_schema\":1,\"device_uuid\":\"%%s\"}\\n' \"${gpu-}\"\n"
        "for row in native:$time vendor:1000; do\n"
        "    impl=${row%%:*}\n"
        "    printf "
        "'{\"name\":\"t,10,%%s\",\"run_name\":\"t,10,%%s\",\"algo\":\"t\",\"impl\":\"%%s\",' "
        "$impl $impl $impl\n"
        "    printf '\"axes\":{\"elements\":10},\"time_unit\":\"us\",\"real_time\":%%d}\\n' "
        "$((${row#*:} * machine / 100))\n"
        "done\n",
        microseconds, first_line);
    write_text("bench_mine", text);
    write_text("turns", "");
    assert_int_equal(chmod("bench_mine", 0755), 0);
}

static int start_project(void **state)
{
    const int status = clear_folder(state);
    write_text("s.yaml", "confirm: 1\nbenchmarks: [./bench_mine]\n");
    write_text("machine", "100\n");
    build(1000, "");
    return status;
}

static void pass_nights(int count, const char *options)
{
    for (int night = 0; night < count; ++night)
        tool_json(0, RUN " %s", options);
}

static void import_on(const char *branch, int first, int count, int microseconds)
{
    char rows[32];
    snprintf(rows, sizeof rows, "a=%d", microseconds);
    for (int night = first; night < first + count; ++night) {
        write_results("n.json", night, rows);
        if (first > 1)
            tool_json(0, "compare --db h.db n.json --branch %s", branch);
        assert_int_equal(run("warpgauge import --db h.db n.json --branch %s", branch).status, 0);
    }
}

TEST(a_branch_never_enters_the_main_lines_baseline)
{
    import_on("main", 1, 10, 1000);
    import_on("fast", 11, 4, 900);
    import_on("master", 15, 5, 1000);
    assert_int_equal(json_array_size(history_list("", "runs")), 15);
    assert_int_equal(json_array_size(history_list("", "changes")), 0);
    assert_int_equal(json_array_size(history_list("--branch refs/heads/fast", "runs")), 4);
    assert_contains(run("warpgauge history --db h.db").out, ", branch fast\n");
    write_results("n.json", 20, "a=1000");
    tool_json(1, "compare --db h.db n.json --branch fast");
    tool_json(0, "compare --db h.db n.json --branch fast --base-branch main");
    tool_json(1, "compare --db h.db n.json --base-branch fast");
    assert_string_equal(text_of(tool_json(0, "compare --db h.db --branch fast"), "new"),
                        "run 14 (r14)");
    assert_refused(run("warpgauge history --db h.db --branch none"), 2,
                   "no runs on the branch none");
    assert_refused(run("warpgauge compare --db h.db --base-branch mian"), 2, "has no run of mian");
    assert_refused(run("warpgauge import --db h.db n.json --branch ''"), 2, "empty");

    assert_contains(run("warpgauge pin --db h.db 11").out, "on fast is run 11");
    tool_json(0, "compare --db h.db n.json");
    assert_int_equal(run("warpgauge pin --db h.db --clear --branch fast").status, 0);
    assert_contains(run("warpgauge export --db h.db 11 | warpgauge import --db copy.db /dev/stdin;"
                        "warpgauge history --db copy.db")
                        .out,
                    ", branch fast\n");
}

TEST(a_job_on_a_branch_keeps_the_baseline_that_it_had_without_one)
{
    pass_nights(2, "");
    build(1100, "");
    tool_json(1, RUN " --branch develop --report r.html");
    assert_contains(read_text("r.html"), "\"branch\":\"develop\"");
    assert_contains(read_text("r.html"), "\"verdict\":\"slower\"");
    assert_int_equal(run("warpgauge accept --db h.db").status, 0);
    tool_json(0, RUN " --branch develop");
    tool_json(1, RUN " --no-store");
}

TEST(a_change_is_judged_by_its_base_branch)
{
    assert_refused(run("warpgauge " RUN " --no-store"), 2, "cannot read h.db");
    pass_nights(2, "");
    build(800, "");
    pass_nights(4, "--base-branch main");
    build(1000, "");
    assert_int_equal(verdict_count(tool_json(0, RUN " --base-branch main"), "same"), 2);
    assert_int_equal(json_array_size(history_list("--branch main", "runs")), 2);
    build(1100, "");
    tool_json(1, RUN " --base-branch main");
    assert_refused(run("warpgauge accept --db h.db"), 2, "no branch of its own");
    assert_string_equal(text_of(tool_json(1, RUN " --branch pr --base-branch main"), "base"),
                        "recent history of main");
    assert_contains(run("warpgauge accept --db h.db --branch pr").out, " on pr: t,10,native");
    tool_json(0, RUN " --branch pr --base-branch main");
    run("cp h.db before");
    tool_json(1, RUN " --no-store -o r.json");
    assert_int_equal(run("cmp h.db before").status, 0);
    assert_refused(run("warpgauge " RUN " --base-branch none"), 2, "has no run of none");
}

TEST(a_change_that_has_no_baseline_does_not_pass)
{
    pass_nights(1, "");
    run("sed -i 's/\"warpgauge_schema\":1/&,\"device_name\":\"other\"/' bench_mine");
    assert_false(json_is_true(json_object_get(tool_json(1, RUN " --no-store"), "passed")));
    const outcome ended = run("warpgauge " RUN " --branch pr --base-branch main");
    assert_int_equal(ended.status, 1);
    assert_contains(ended.err, "none of these rows for this GPU model");
    pass_nights(1, "");
    tool_json(0, RUN " --branch pr --base-branch main");
}

static void assert_branch(const char *environment, const char *branch)
{
    run("%s warpgauge run s.yaml -o r.json", environment);
    const char *found =
        json_string_value(json_object_get(parse_json(read_text("r.json")), "warpgauge_branch"));
    assert_string_equal(found ? found : "main", branch);
}

TEST(the_branch_and_revision_are_those_of_the_users_project)
{
    if (run("git --version").status != 0) {
        print_message("there is no git\n");
        skip();
    }
    assert_branch("", "main");
    assert_string_equal(text_of(context_of(parse_json(read_text("r.json"))), "revision"),
                        "unknown");
    run("git init -q && git symbolic-ref HEAD refs/heads/topic/x && git add s.yaml && "
        "git -c user.name=A -c user.email=a@example.com -c commit.gpgsign=false commit -qm First");
    assert_branch("", "topic/x");
    assert_string_equal(text_of(context_of(parse_json(read_text("r.json"))), "revision"),
                        run("git rev-parse HEAD | head -c 12").out);
    tool_json(0, RUN);
    tool_json(0, RUN " --baseline $(git rev-parse HEAD)");
    tool_json(0, RUN " --base-branch topic/x");
    assert_int_equal(json_array_size(history_list("--branch topic/x", "runs")), 2);
    assert_branch("GITHUB_HEAD_REF=fix GITHUB_REF_NAME=7/merge", "fix");
    assert_branch("GITHUB_HEAD_REF=main GITHUB_BASE_REF=main", "fork/main");
    assert_branch("GITHUB_HEAD_REF= GITHUB_REF_NAME=master", "main");
    assert_branch("CI_COMMIT_BRANCH=stable", "stable");
    assert_branch("CIRCLE_BRANCH=pull/7", "pull/7");
    assert_branch("git checkout -q --detach;", "main");
}

TEST(a_baseline_may_be_named_by_its_revision)
{
    static const char *const runs[][2] = {{"a=900", "v1-3-gabcdef012345"},
                                          {"b=900", "v1-3-gabcdef012345"},
                                          {"a=1000 b=1000", "abcd99"},
                                          {"a=1000 b=1000", "123456"}};
    for (int i = 0; i < 4; ++i) {
        write_results("n.json", i + 1, runs[i][0]);
        run("warpgauge import --db h.db n.json --revision %s", runs[i][1]);
    }
    assert_int_equal(
        verdict_count(tool_json(1, "compare --db h.db n.json --baseline abcdef0"), "slower"), 2);
    tool_json(0, "compare --db h.db n.json --baseline 123456");
    assert_refused(run("warpgauge compare --db h.db --baseline abcd"), 2, "may be");
    assert_refused(run("warpgauge compare --db h.db --baseline v9"), 2, "by number or by revision");
}

static void assert_settled(const json_t *c, const char *row, const char *verdict, const char *cause)
{
    assert_verdict(c, row, verdict);
    assert_string_equal(text_of(finding(c, row), "evidence"), "paired");
    assert_string_equal(text_of(finding(c, row), "cause"), cause);
}

TEST(a_paired_run_tells_the_machine_from_the_code)
{
    pass_nights(2, "--keep-builds kept --revision good");
    write_text("machine", "110\n");
    build(1001, "");
    assert_settled(tool_json(0, PAIRED " --no-store"), "native", "same", "machine");
    assert_string_equal(run("tail -n 12 turns | cut -c4 | tr -d '\\n'").out, "011001100110");
    tool_json(1, RUN " --no-store");
    build(1050, "");
    const json_t *c = tool_json(1, PAIRED);
    assert_settled(c, "native", "slower", "code");
    assert_settled(c, "vendor", "same", "machine");
    assert_near(number_of(finding(c, "native"), "change"), 0.05, 1e-6);
    assert_contains(text_of(finding(c, "native"), "note"), "against good");
    assert_settled(tool_json(1, "compare --db h.db"), "vendor", "same", "machine");
    assert_verdict(tool_json(1, "compare --db h.db --baseline good"), "vendor", "slower");
    assert_int_equal(run("warpgauge accept --db h.db").status, 0);
    assert_verdict(tool_json(0, "compare --db h.db"), "native", "same");
}

TEST(a_paired_run_finds_a_small_change_on_a_new_gpu)
{
    build(1000, "gpu=a");
    pass_nights(2, "--keep-builds kept");
    build(1040, "gpu=b");
    assert_verdict(tool_json(0, RUN " --no-store"), "native", "inconclusive");
    assert_settled(tool_json(1, PAIRED " --no-store"), "native", "slower", "code");
}

TEST(a_paired_run_fails_a_sure_change_that_may_be_as_large_as_the_threshold)
{
    pass_nights(2, "--keep-builds kept");
    build(1095, "");
    assert_verdict(tool_json(0, RUN " --no-store --threshold 10%%"), "native", "same");
    const json_t *c = tool_json(1, PAIRED " --no-store --threshold 10%%");
    assert_settled(c, "native", "slower", "code");
    assert_contains(text_of(finding(c, "native"), "note"), "its interval reaches the threshold");
    build(1076, "");
    assert_verdict(tool_json(0, PAIRED " --no-store --threshold 10%%"), "native", "same");
}

/* The program of `build` as a commit of the repository `project`. */
static void commit_build(int microseconds)
{
    build(microseconds, "");
    const outcome ended =
        run("git init -q project && cp bench_mine project/program && cd project && "
            "git add . && git -c user.name=A -c user.email=a@example.com "
            "-c commit.gpgsign=false commit -qm %d && git tag t%d",
            microseconds, microseconds);
    require(ended.status == 0, "%s", ended.err);
}

#define BISECT "bisect --repo project --work work --build 'cp program bench_mine' --threshold 10%% "

TEST(a_failure_below_the_threshold_can_be_bisected_and_accepted)
{
    commit_build(1000);
    pass_nights(2, "--keep-builds kept --revision t1000");
    commit_build(1001);
    commit_build(1095);
    commit_build(1096);
    for (int night = 0; night < 2; ++night)
        tool_json(1, PAIRED " --revision t1096 --threshold 10%%");
    assert_string_equal(
        text_of(tool_json(0, BISECT "--db h.db -R native --suite s.yaml"), "first_bad"),
        run("git -C project rev-parse t1095 | tr -d '\\n'").out);
    assert_int_equal(run("warpgauge accept --db h.db").status, 0);
    tool_json(0, PAIRED " --threshold 10%%");

    commit_build(1150);
    assert_contains(text_of(tool_json(1, BISECT "--good t1096 --bad t1150"), "conclusion"),
                    "a lower --threshold");
}

TEST(with_kept_builds_a_lucky_first_process_hides_no_change)
{
    pass_nights(2, "--keep-builds kept");
    static const char *const options[] = {"", "--keep-builds kept"};
    for (int i = 0; i < 2; ++i) {
        build(1050, "[ -s turns ] || time=1020");
        tool_json(i, RUN " --no-store %s", options[i]);
    }
}

TEST(a_change_that_a_paired_run_confirms_outlasts_a_weak_baseline)
{
    pass_nights(1, "--keep-builds kept");
    build(1100, "");
    for (int night = 0; night < 4; ++night)
        tool_json(1, PAIRED);
}

TEST(without_a_working_kept_build_the_history_judges)
{
    pass_nights(2, "--keep-builds kept");
    build(1100, "");
    run("for program in kept/*/bench_mine; do echo '#!/bin/sh\nexit 2' >$program; done");
    assert_string_equal(text_of(finding(tool_json(1, PAIRED " --no-store"), "native"), "evidence"),
                        "history");
    const outcome alone = run("rm -r kept; warpgauge " PAIRED);
    assert_int_equal(alone.status, 1);
    assert_contains(alone.err, "no build of their baseline is kept");
    assert_refused(run("warpgauge " RUN " --keep-builds s.yaml"), 3, "cannot write s.yaml");
}

TEST(kept_builds_are_bounded_and_spare_other_files)
{
    run("mkdir -p kept/mine; touch kept/mine/file");
    pass_nights(1, "--keep-builds kept --revision ../pinned");
    run("warpgauge pin --db h.db");
    for (int night = 0; night < WG_MAX_KEPT_BUILDS + 1; ++night)
        tool_json(0, PAIRED " --revision r%d", night);
    tool_json(0, PAIRED " --revision topic --branch topic");
    assert_int_equal(count_of(run("ls kept/*/bench_mine").out, "\n"), WG_MAX_KEPT_BUILDS + 1);
    assert_int_equal(run("ls kept/mine/file kept/*pinned* kept/r2-* && ! ls kept/r1-*").status, 0);
}

#define IN_PROJECT(test) cmocka_unit_test_setup(test, start_project)

int main(void)
{
    const struct CMUnitTest tests[] = {
        FRESH(a_branch_never_enters_the_main_lines_baseline),
        IN_PROJECT(a_job_on_a_branch_keeps_the_baseline_that_it_had_without_one),
        IN_PROJECT(a_change_is_judged_by_its_base_branch),
        IN_PROJECT(a_change_that_has_no_baseline_does_not_pass),
        IN_PROJECT(the_branch_and_revision_are_those_of_the_users_project),
        FRESH(a_baseline_may_be_named_by_its_revision),
        IN_PROJECT(a_paired_run_tells_the_machine_from_the_code),
        IN_PROJECT(a_paired_run_finds_a_small_change_on_a_new_gpu),
        IN_PROJECT(a_paired_run_fails_a_sure_change_that_may_be_as_large_as_the_threshold),
        IN_PROJECT(a_failure_below_the_threshold_can_be_bisected_and_accepted),
        IN_PROJECT(with_kept_builds_a_lucky_first_process_hides_no_change),
        IN_PROJECT(a_change_that_a_paired_run_confirms_outlasts_a_weak_baseline),
        IN_PROJECT(without_a_working_kept_build_the_history_judges),
        IN_PROJECT(kept_builds_are_bounded_and_spare_other_files),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
