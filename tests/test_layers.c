/* Which folder may include, and link, which. docs/architecture.md gives the same rules in words. */
#include <fnmatch.h>

#include "support/program.h"
#include "support/sources.h"
#include "support/test.h"

#define SOURCE_FOLDERS "backends bench_utils benchmarks examples kernels reporters tool"
#define KERNEL_API "kernels/include "
#define BACKEND_API KERNEL_API "backends/include "
#define PUBLIC_API BACKEND_API "bench_utils/include "
#define DEVICE_CODE "device.h grid_sync.h cluster.h accesses.h kernels/common "
#define CUDA_SDK "<cuda* <cooperative_groups* <cub <thrust "
#define HIP_SDK "<hip <rocprim "
/* What a public function or a device.h needs: the types, and the back end without its baselines. */
#define RUNTIME "kernels/common backends/*.c* backends/*/*.c* backends/hip/amd backends/hip/nvidia "

/* A file follows the first rule that matches it. It may use what lies in the folder that the rule
 * matched, and system headers that no rule names. It may link whatever it may include. A pattern
 * covers all that is below it, and a "+" brings all of the rule before. */
static const struct rule {
    const char *files;
    const char *may_include;
    const char *may_link;
} rules[] = {
    {"kernels/include", "", ""},
    {"kernels/common", KERNEL_API "device.h cluster.h accesses.h", RUNTIME},
    {"kernels/*.[ch]", KERNEL_API "kernels/common policy_list.h", ""},
    {"kernels/*", KERNEL_API DEVICE_CODE "kernels/*.h", RUNTIME "kernels/policies.c"},

    {"backends/include", KERNEL_API, ""},
    {"backends/*.*", BACKEND_API, "kernels/common"},
    {"backends/baselines", BACKEND_API DEVICE_CODE "backends/*.*", RUNTIME "backends/*/baselines"},
    {"backends/gpu", BACKEND_API "device.h backends/*.* backends/baselines", RUNTIME},
    {"backends/host", BACKEND_API "backends/*.* backends/baselines <boost", "kernels/common"},
    {"backends/cuda", BACKEND_API "backends/*.* backends/baselines backends/gpu " CUDA_SDK,
     "kernels/common"},
    {"backends/hip/nvidia", "+ backends/hip/*.h " HIP_SDK, RUNTIME},
    {"backends/hip",
     BACKEND_API "backends/*.* backends/baselines backends/gpu backends/cuda/intrinsics.cuh "
                 "backends/cuda/grid_sync.h " HIP_SDK,
     "kernels/common"},

    {"bench_utils/include", BACKEND_API, ""},
    {"bench_utils/base", PUBLIC_API "<yaml.h> <jansson.h>", "kernels/common backends/clock.c"},
    {"reporters", "+", ""},
    {"bench_utils/cli", "+", ""},
    {"bench_utils/data", "+ " DEVICE_CODE, RUNTIME},
    {"bench_utils/check", "+", ""},
    {"bench_utils/plan", "+", ""},
    {"bench_utils/measure", "+", ""},
    {"bench_utils/output", "+", ""},
    {"bench_utils/main.[ch]", "+", ""},

    {"benchmarks/*/bench.c", PUBLIC_API "benchmarks/*/*.h",
     "kernels backends bench_utils benchmarks"},
    {"benchmarks/*", PUBLIC_API DEVICE_CODE "bench_utils/check", RUNTIME "bench_utils/data"},
    {"examples", PUBLIC_API CUDA_SDK HIP_SDK, ""},

    {"tool/base", PUBLIC_API "bench_utils/base reporters <jansson.h>",
     "kernels/common/types.c backends/clock.c"},
    {"tool/results", "+", ""},
    {"tool/judge", "+", ""},
    {"tool/history", "+ <sqlite3.h> <zlib.h>", ""},
    {"tool/suite", "+", ""},
    {"tool/running", "+", ""},
    {"tool/bisecting", "+", ""},
    {"tool/tuning", "+ policy_list.h", ""},
    {"tool/views", "+", ""},
    {"tool/commands", "+", ""},
    {"tool/main.c", "+", ""},
};

static char breaches[4096];

static bool matches(const char *patterns, const char *path)
{
    char pattern[64];
    for (int used = 0; sscanf(patterns, "%63s%n", pattern, &used) == 1; patterns += used)
        if (fnmatch(pattern, path, FNM_PATHNAME | FNM_LEADING_DIR) == 0)
            return true;
    return false;
}

static const struct rule *rule_of(const char *path)
{
    for (size_t i = 0; i < WG_LENGTH(rules); ++i)
        if (matches(rules[i].files, path))
            return &rules[i];
    return NULL;
}

/* Where a rule matches many folders, such as those of the algorithms, each keeps to itself. */
static bool shares_folder(const struct rule *rule, const use *u)
{
    const char *end = u->user + strcspn(u->user, "/");
    for (const char *slash = rule->files; (slash = strchr(slash, '/')); ++slash)
        end += 1 + strcspn(end + 1, "/");
    const size_t length = (size_t)(end - u->user);
    return *end ? strncmp(u->user, u->used, length + 1) == 0 : matches(rule->files, u->used);
}

static bool is_free_to_all(const char *header)
{
    for (size_t i = 0; i < WG_LENGTH(rules); ++i)
        if (matches(rules[i].may_include, header))
            return false;
    return header[0] == '<';
}

static bool is_allowed(const struct rule *rule, const use *u)
{
    if (shares_folder(rule, u) || is_free_to_all(u->used))
        return true;
    for (;; --rule) {
        if (matches(rule->may_include, u->used) || (u->symbol && matches(rule->may_link, u->used)))
            return true;
        if (rule->may_include[0] != '+')
            return false;
        if (matches(rule[-1].files, u->used))
            return true;
    }
}

static void find_breaches(const source_tree *tree)
{
    for (size_t i = 0; i < tree->file_count; ++i)
        if (!rule_of(tree->files[i]))
            wg_append(breaches, sizeof breaches, "%s has no rule\n", tree->files[i]);
    for (const use *u = tree->uses; u < tree->uses + tree->use_count; ++u)
        if (rule_of(u->user) && !is_allowed(rule_of(u->user), u))
            wg_append(breaches, sizeof breaches, "%s may not %s %s %s\n", u->user,
                      u->symbol ? "link" : "include", u->used, u->symbol ? u->symbol : "");
}

/* A module is the files that differ only in their extension. tsort fails on a cycle. */
static void find_cycles(const source_tree *tree)
{
    FILE *file = fopen("uses", "w");
    require(file, "%s", "cannot write the uses");
    for (const use *u = tree->uses; u < tree->uses + tree->use_count; ++u)
        fprintf(file, "%.*s %.*s\n", (int)strcspn(u->user, "."), u->user,
                (int)strcspn(u->used, "."), u->used);
    fclose(file);
    wg_append(breaches, sizeof breaches, "%s", run("LC_ALL=C tsort uses").err);
}

static const char *check_copy(void)
{
    source_tree tree = read_source_tree(SOURCE_FOLDERS);
    size_t links = 0;
    for (size_t i = 0; i < tree.use_count; ++i)
        links += tree.uses[i].symbol != NULL;
    assert_true(links > 500 && tree.use_count - links > 500);
    breaches[0] = '\0';
    find_breaches(&tree);
    find_cycles(&tree);
    wg_free_pool(&tree.pool);
    return breaches;
}

/* With links to the objects, but not to those whose source is gone. */
static int copy_sources(void **state)
{
    return open_test_folder(state) ||
           run("for f in " SOURCE_FOLDERS "; do cp -R \"$REPOSITORY/$f\" . || exit; done; "
               "cp -Rs \"$(cd \"$REPOSITORY\" && realpath \"$WARPGAUGE_BUILD\")/obj\" . && "
               "for o in $(find obj -name '*.o'); do f=${o#obj/}; [ -e ${f%%.o} ] || rm $o; done")
               .status;
}

TEST(every_include_and_symbol_keeps_the_rules_and_no_modules_form_a_cycle)
{
    require(!check_copy()[0], "\n%s", breaches);
}

/* The linker's own word: it pulls in whatever these objects need, directly or not. */
static const char *pulled_in_by(const char *objects)
{
    const outcome linked = run("ar rcT thin.a $(for f in $(find " SOURCE_FOLDERS " -type f); do "
                               "[ ! -e obj/$f.o ] || echo obj/$f.o; done) && "
                               "ld -r -t -t -o /dev/null %s thin.a && rm thin.a",
                               objects);
    require(linked.status == 0, "%s", linked.err);
    return linked.out;
}

TEST(each_part_links_without_the_next)
{
    const char *library = pulled_in_by("obj/kernels/*/*.cu.o obj/backends/*/baselines/*.o");
    assert_contains(library, "kernels/common/types.c");
    assert_false(strstr(library, "bench_utils/") || strstr(library, "reporters/"));

    const char *checkers = pulled_in_by("obj/benchmarks/*/*.cu.o");
    assert_contains(checkers, "bench_utils/data/case.c");
    assert_false(strstr(checkers, "measure/") || strstr(checkers, "cli/"));

    const char *harness = pulled_in_by("obj/bench_utils/main.c.o obj/bench_utils/data/*.o");
    assert_contains(harness, "measure/sampler.c");
    assert_false(strstr(harness, "baselines/") || strstr(harness, "kernels/sort/"));
}

TEST(a_breach_is_caught)
{
    static const char *const cases[][3] = {
        {"benchmarks/new/bench.c", "#include \"data/case.h\"", "include bench_utils/data/case.h"},
        {"benchmarks/sort/new.cu", "#include \"sort/policy.h\"", "include kernels/sort/policy.h"},
        {"examples/new.cu", "#include <sort/policy.h>", "include kernels/sort/policy.h"},
        {"bench_utils/cli/new.c", "#include \"plan/plan.h\"", "include bench_utils/plan/plan.h"},
        {"bench_utils/base/new.c", "#include <sqlite3.h>", "include <sqlite3.h>"},
        {"bench_utils/include/warpgauge/new.h", "#include \"../../base/status.h\"",
         "include bench_utils/base/status.h"},
        {"kernels/sort/segmented/new.cuh", "#include \"merge/policy.h\"",
         "include kernels/merge/policy.h"},
        {"kernels/sort/new.cu", "#include <cub/cub.cuh>", "include <cub/cub.cuh>"},
        {"kernels/new/new.cu", "#include <warpgauge/bench.h>",
         "include bench_utils/include/warpgauge/bench.h"},
        {"backends/cuda/new.c", "#include <hip/hip_runtime.h>", "include <hip/hip_runtime.h>"},
        {"tool/judge/new.c", "#include \"history/store.h\"", "include tool/history/store.h"},
        {"tool/commands/new.c", "#include \"device.h\"", "include device.h"},
        {"kernels/sort/linked.c", "char wg_fail(void); char f(void) { return wg_fail(); }",
         "link bench_utils/data/case.c wg_fail"},
        {"bench_utils/data/linked.c",
         "char wg_sort_vendor(void); char g(void) { return wg_sort_vendor(); }", "link backends/"},
        {"tool/new/new.c", "", NULL}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i)
        assert_int_equal(run("f=%s; mkdir -p $(dirname $f) && echo '%s' >$f && "
                             "case $f in */linked.c) cc -c $f -o obj/$f.o; esac",
                             cases[i][0], cases[i][1])
                             .status,
                         0);
    write_text("reporters/hen.h", "#include \"egg.h\"\n");
    write_text("reporters/egg.c", "#include \"hen.h\"\n");
    write_text("reporters/egg.h", "");

    check_copy();
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        char expected[256];
        snprintf(expected, sizeof expected, cases[i][2] ? "%s may not %s" : "%s has no rule",
                 cases[i][0], cases[i][2]);
        assert_contains(breaches, expected);
    }
    assert_contains(breaches, "loop:\ntsort: reporters/");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_include_and_symbol_keeps_the_rules_and_no_modules_form_a_cycle),
        cmocka_unit_test(each_part_links_without_the_next),
        cmocka_unit_test(a_breach_is_caught),
    };
    return cmocka_run_group_tests(tests, copy_sources, close_test_folder);
}
