/* From the sources as people get them to a copy that works without them, on the emulator. */
#include <unistd.h>

#include <warpgauge/version.h>

#include "install/succeed.h"

#define NAME "warpgauge-" WG_VERSION
/* With a compiler cache, the flags of a build that it has seen are quicker still. */
#define MAKE "make BACKEND=host CFLAGS=${RELEASE_CFLAGS:--O0} -C "

static int open_folder(void **state)
{
    forget_outer_make();
    return open_test_folder(state);
}

static void skip_without_checkout(void)
{
    if (run("test -e \"$REPOSITORY/.git\"").status != 0) {
        print_message("Skipped: this tree is no git checkout.\n");
        skip();
    }
}

/* So that nothing is downloaded again. */
static void lend_libraries(const char *tree)
{
    succeed("ln -s \"$REPOSITORY/.deps\" '%s/.deps'", tree);
}

static void assert_runs_main_job(const char *prefix, const char *revision)
{
    /* Its 48 default cases would take minutes without optimization. */
    const json_t *report =
        parse_json(succeed("'%s/bin/bench_vectorized_search' --name_format=json --seed=random "
                           "-a elements=2^10 --benchmark_min_time=2x",
                           prefix));
    assert_int_equal(row_count(report), 4 * 3 * 2);
    for (size_t i = 0; i < row_count(report); ++i)
        assert_true(json_is_true(json_object_get(row_at(report, i), "verified")));
    assert_string_equal(text_of(context_of(report), "revision"), revision);
    const char *verdict = succeed("cd \"$(mktemp -d -p .)\" && '../%s/bin/warpgauge' run smoke "
                                  "-a elements=2^12 --db history.db",
                                  prefix);
    assert_contains(verdict, "16 new");
    assert_contains(verdict, "PASS");
}

static void assert_manual_runs(const char *tree)
{
    const char *printed = succeed("mkdir home && export HOME=$PWD/home BACKEND=host "
                                  "CFLAGS=${RELEASE_CFLAGS:--O0} && cd %s && "
                                  "sed -n '/^```sh$/,/^```$/{/^```/!p}' docs/library.md | sh -e",
                                  tree);
    assert_contains(printed, "PASS");
    assert_contains(printed, EXAMPLE_POSITIONS);
}

/* docs/architecture.md lists these files. */
static void assert_algorithm_needs_only_its_own_files(const char *tree)
{
    assert_string_equal(
        succeed(
            "cp -R \"$REPOSITORY\"/tests/fixtures/new_algorithm/. '%s' && "
            "git -C '%s' status --porcelain -uall | grep -v .deps | cut -c1-2 | uniq -c | xargs",
            tree, tree),
        "8 ??\n");
    succeed(MAKE "'%s'", tree);
    const json_t *report =
        run_json(0, "'%s/bench_clear' -a elements=1000 --benchmark_dry_run", tree);
    assert_true(json_is_true(json_object_get(row_at(report, 0), "verified")));
    assert_string_equal(text_of(row_at(report, 0), "best_baseline"), "vendor");
    assert_contains(succeed("'%s/warpgauge' tune clear -l", tree), "int32_t: 4 variants");
    succeed(MAKE "'%s' clean", tree);
}

TEST(the_archive_installs_a_copy_that_outlives_it)
{
    skip_without_checkout();
    const char *revision = succeed("printf %%s $(git -C \"$REPOSITORY\" describe --always --dirty "
                                   "--abbrev=12)");
    succeed(MAKE "\"$REPOSITORY\" dist DIST_FOLDER=\"$PWD\" && tar -xf " NAME ".tar.gz");
    assert_contains(run(MAKE NAME " dist").err, "needs a git checkout");
    lend_libraries(NAME);
    succeed(MAKE NAME " install DESTDIR=\"$PWD/stage\" PREFIX=/opt/gauge");
    assert_manual_runs(NAME);
    succeed("rm -r " NAME " && mv stage/opt/gauge moved");
    assert_string_equal(succeed("find stage -type f"), "");

    assert_runs_main_job("moved", revision);
    assert_contains(succeed("moved/bin/warpgauge tune scan -l"), "int32_t: 38880 variants");
    assert_refused(run("moved/bin/warpgauge tune scan --budget 1m --apply"), 2, "with -o");
    assert_string_equal(
        run("grep -e " NAME " -e deps moved/lib/pkgconfig/* moved/lib/cmake/*/*").out, "");
    succeed("cp -R moved/share/doc/warpgauge/examples . && "
            "PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig make -j2 -C examples");
    assert_string_equal(succeed("examples/sort_and_search"), EXAMPLE_POSITIONS);
    succeed("examples/bench_reverse --benchmark_dry_run");
}

TEST(a_clone_installs_and_uninstalls_exactly)
{
    skip_without_checkout();
    succeed("git clone -q \"file://$REPOSITORY\" 'a clone'");
    const char *revision = succeed("printf %%s $(git -C 'a clone' describe --always --abbrev=12)");
    lend_libraries("a clone");
    const char *before = succeed("mkdir -p 'a prefix/bin' 'a prefix/share/man' && "
                                 "touch 'a prefix/bin/bench_other' && find 'a prefix' | sort");
    const char *make = MAKE "'a clone' PREFIX=\"$PWD/a prefix\"";

    assert_contains(run("echo mine >'a prefix/bin/bench_sort'; %s install", make).err,
                    "bench_sort is in the way");
    assert_string_equal(succeed("cat 'a prefix/bin/bench_sort' && rm 'a prefix/bin/bench_sort'"),
                        "mine\n");
    assert_contains(
        run("mkdir linked && ln -s '../a prefix/bin' linked && %s install PREFIX=\"$PWD/linked\"",
            make)
            .err,
        "leads out of the prefix");

    /* A second installation leaves nothing of the first. */
    succeed("mkdir 'a clone/configs/old' && touch 'a clone/configs/old/is gone.yaml' && %s install",
            make);
    assert_int_equal(access("a prefix/share/warpgauge/configs/old/is gone.yaml", R_OK), 0);
    succeed("rm -r 'a clone/configs/old' && umask 077 && %s install", make);
    assert_algorithm_needs_only_its_own_files("a clone");
    assert_int_equal(access("a prefix/share/warpgauge/configs/old", F_OK), -1);
    assert_string_equal(succeed("find 'a prefix' ! -perm -o=r"), "");
    assert_runs_main_job("a prefix", revision);

    succeed("%s uninstall", make);
    assert_string_equal(succeed("find 'a prefix' | sort"), before);
    assert_contains(run("%s uninstall", make).err, "No warpgauge is installed");
    assert_contains(run("%s uninstall PREFIX='~/tools'", make).err, "must be an absolute path");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_archive_installs_a_copy_that_outlives_it),
        cmocka_unit_test(a_clone_installs_and_uninstalls_exactly),
    };
    return cmocka_run_group_tests(tests, open_folder, close_test_folder);
}
