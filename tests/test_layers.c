/* Which folder may include which. docs/architecture.md gives the same rules in words. */
#include <fnmatch.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "support/program.h"
#include "support/test.h"

#define SOURCE_FOLDERS "backends bench_utils benchmarks examples kernels reporters tool"
#define PUBLIC_HEADERS "bench_utils/include"
#define KERNEL_BASE "device.h kernels/*.h kernels/block "
#define CUDA_SDK "<cuda* <cooperative_groups* <cub <thrust "
#define HIP_SDK "<hip <rocprim "

/* A file follows the first rule that matches it. It may always include the public headers, what
 * that pattern matches, and system headers that no rule names. A pattern covers all that is below
 * it, and a "+" brings all of the rule before. */
static const struct rule {
    const char *files;
    const char *may_include;
} rules[] = {
    {PUBLIC_HEADERS, ""},
    {"bench_utils", "<yaml.h>"},
    {"benchmarks", ""},
    {"examples", CUDA_SDK HIP_SDK},
    {"reporters", "<jansson.h>"},

    {"kernels/*.[ch]", "kernels/*/*policy.h kernels/*/*/policy.h tuned.h"},
    {"kernels/block", KERNEL_BASE},
    {"kernels/check", KERNEL_BASE},
    {"kernels/data", KERNEL_BASE},
    {"kernels/*/*_check.cu", KERNEL_BASE "kernels/check kernels/data"},
    {"kernels/*/*_then_take.cu", KERNEL_BASE "kernels/data"},
    {"kernels/merge", KERNEL_BASE},
    {"kernels/scan", KERNEL_BASE},
    {"kernels/search", KERNEL_BASE},
    {"kernels/sort", KERNEL_BASE},
    {"kernels/topk", KERNEL_BASE},

    {"backends/*.h", ""},
    {"backends/host", "backends/*.h <boost"},
    {"backends/gpu", "device.h"},
    {"backends/cuda", "backends/*.h backends/gpu " CUDA_SDK},
    {"backends/hip/nvidia", "+ backends/hip/*.h " HIP_SDK},
    {"backends/hip", "backends/*.h backends/gpu backends/cuda/intrinsics.cuh " HIP_SDK},

    {"tool/base", "bench_utils reporters <jansson.h>"},
    {"tool/results", "+"},
    {"tool/judge", "+"},
    {"tool/history", "+ <sqlite3.h>"},
    {"tool/suite", "+"},
    {"tool/running", "+"},
    {"tool/tuning", "+"},
    {"tool/views", "+"},
    {"tool/report", "+"},
    {"tool/commands", "+"},
    {"tool/main.c", "+"},
};

/* The build's -I options. It picks device.h by the back end, and writes tuned.h. */
static const char *const search_path[] = {PUBLIC_HEADERS, "kernels",     "backends",
                                          "tool",         "bench_utils", "reporters"};

static char root[PATH_MAX];
static char breaches[4096];
static size_t includes_seen;

static bool matches(const char *patterns, const char *path)
{
    char pattern[64];
    for (int used = 0; sscanf(patterns, "%63s%n", pattern, &used) == 1; patterns += used)
        if (fnmatch(pattern, path, FNM_PATHNAME | FNM_LEADING_DIR) == 0)
            return true;
    return false;
}

static bool allows(const struct rule *rule, const char *header)
{
    for (;; --rule) {
        if (matches(rule->files, header) || matches(rule->may_include, header))
            return true;
        if (rule->may_include[0] != '+')
            return matches(PUBLIC_HEADERS, header);
    }
}

static bool is_free_to_all(const char *header)
{
    for (size_t i = 0; i < WG_LENGTH(rules); ++i)
        if (matches(rules[i].may_include, header))
            return false;
    return header[0] == '<';
}

static bool find_in(const char *folder, const char *name, char header[PATH_MAX])
{
    char path[2 * PATH_MAX];
    char real[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    if (!realpath(path, real))
        return false;
    const bool is_inside = strncmp(real, root, strlen(root)) == 0;
    snprintf(header, PATH_MAX, "%s", is_inside ? real + strlen(root) + 1 : real);
    return true;
}

/* A path from the root; or else <name>, or a quoted name without its quotes. */
static void resolve(const char *folder, char bracket, const char *name, char header[PATH_MAX])
{
    if (bracket == '"' && find_in(folder, name, header))
        return;
    for (size_t i = 0; i < WG_LENGTH(search_path); ++i)
        if (find_in(search_path[i], name, header))
            return;
    snprintf(header, PATH_MAX, bracket == '<' ? "<%s>" : "%s", name);
}

static void check_includes(const char *path, const char *folder, const struct rule *rule)
{
    FILE *file = fopen(path, "r");
    require(file, "cannot read %s", path);
    for (char line[512]; fgets(line, sizeof line, file);) {
        char bracket[2];
        char name[256];
        char header[PATH_MAX];
        if (sscanf(line, " # include %1[\"<]%255[^\">]", bracket, name) != 2)
            continue;
        ++includes_seen;
        resolve(folder, bracket[0], name, header);
        if (!allows(rule, header) && !is_free_to_all(header))
            wg_append(breaches, sizeof breaches, "%s may not include %s\n", path, header);
    }
    fclose(file);
}

static int check_file(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info;
    if (kind != FTW_F || !matches("*.c *.h *.cu *.cuh *.cpp *.hip", path + walk->base))
        return 0;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", walk->base, path);
    const struct rule *rule = rules;
    while (rule < rules + WG_LENGTH(rules) && !matches(rule->files, path))
        ++rule;
    if (rule == rules + WG_LENGTH(rules))
        wg_append(breaches, sizeof breaches, "%s has no rule\n", path);
    else
        check_includes(path, folder, rule);
    return 0;
}

/* Of the copy in the test's folder. */
static const char *find_breaches(void)
{
    breaches[0] = '\0';
    assert_non_null(realpath(".", root));
    char folders[] = SOURCE_FOLDERS;
    for (char *rest = folders; rest;)
        assert_int_equal(nftw(strsep(&rest, " "), check_file, 8, FTW_PHYS), 0);
    return breaches;
}

static int copy_sources(void **state)
{
    (void)state;
    return run("for f in " SOURCE_FOLDERS "; do cp -R \"$REPOSITORY/$f\" . || exit; done").status;
}

TEST(every_include_keeps_the_rules)
{
    require(!find_breaches()[0], "\n%s", breaches);
    assert_true(includes_seen > 500);
}

TEST(a_breach_is_caught)
{
    static const char *const cases[][3] = {
        {"benchmarks/new.c", "\"case.h\"", "may not include bench_utils/case.h"},
        {"examples/new.cu", "<sort/policy.h>", "may not include kernels/sort/policy.h"},
        {"bench_utils/new.c", "<jansson.h>", "may not include <jansson.h>"},
        {"bench_utils/include/warpgauge/new.h", "\"../../status.h\"", "bench_utils/status.h"},
        {"kernels/sort/segmented/new.cuh", "\"merge/tiles.cuh\"", "kernels/merge/tiles.cuh"},
        {"kernels/sort/new.cu", "<cub/cub.cuh>", "may not include <cub/cub.cuh>"},
        {"kernels/sort/new.cu", "\"check/findings.cuh\"", "kernels/check/findings.cuh"},
        {"kernels/sort/new_check.cu", "\"job.cuh\"", "may not include kernels/sort/job.cuh"},
        {"backends/cuda/new.c", "<hip/hip_runtime.h>", "may not include <hip/hip_runtime.h>"},
        {"tool/judge/new.c", "\"history/store.h\"", "may not include tool/history/store.h"},
        {"tool/commands/new.c", "\"device.h\"", "may not include device.h"},
        {"tool/new/new.c", "<stdio.h>", "has no rule"}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        run("mkdir -p \"$(dirname %s)\"; printf '\\n#include %s\\n' >%s", cases[i][0], cases[i][1],
            cases[i][0]);
        assert_contains(find_breaches(), cases[i][2]);
        assert_contains(breaches, cases[i][0]);
        assert_int_equal(unlink(cases[i][0]), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(every_include_keeps_the_rules, copy_sources),
        cmocka_unit_test_setup(a_breach_is_caught, copy_sources),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
