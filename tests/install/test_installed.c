/* An installed copy, moved to another folder, as its users see it. */
#include <stdio.h>

#include <warpgauge/version.h>

#include "install/succeed.h"

#define STRICT "-Wall -Wextra -Wconversion -Wshadow -Werror"
#define BRIEFLY "--benchmark_min_time=2x"
#define EACH_COMMAND "for command in $(prefix/bin/warpgauge --help | awk '/^  /{print $1}'); do "

static int move_prefix(void **state)
{
    if (open_test_folder(state) != 0)
        return -1;
    forget_outer_make();
    char *folder = NULL;
    assert_true(asprintf(&folder, "%s/prefix/lib/pkgconfig", succeed("printf %%s \"$PWD\"")) > 0);
    setenv("PKG_CONFIG_PATH", folder, 1);
    free(folder);
    return run("cp -R \"$REPOSITORY/$WARPGAUGE_BUILD/tests/install/prefix\" .").status;
}

static bool has_device(void)
{
    return strstr(succeed("pkg-config --variable=backend warpgauge"), "host") ||
           run("prefix/bin/bench_scan -a elements=1 --benchmark_dry_run").status != 3;
}

static void skip_without_device(void)
{
    if (!has_device()) {
        print_message("Skipped for lack of a GPU.\n");
        skip();
    }
}

static void build_examples(void)
{
    const bool is_nvcc = strstr(succeed("pkg-config --variable=kernel_compiler warpgauge"), "nvcc");
    succeed("[ -d examples ] || cp -R prefix/share/doc/warpgauge/examples .");
    succeed("make -j2 -C examples CFLAGS='" STRICT "' KERNELFLAGS='-O1 %s'",
            is_nvcc ? "-Werror all-warnings" : STRICT " -Wno-missing-field-initializers");
}

TEST(every_header_compiles_alone_as_c_and_as_cpp)
{
    const char *compiled =
        succeed("set -e; flags=\"" STRICT " -Wpedantic -fsyntax-only $(pkg-config --cflags "
                "warpgauge)\"; for header in $(cd prefix/include/warpgauge && ls *.h); do "
                "echo \"#include <warpgauge/$header>\" >alone; cc -x c -std=c11 $flags alone; "
                "c++ -x c++ -std=c++11 $flags alone; c++ -x c++ -std=c++20 $flags alone; "
                "echo $header; done");
    assert_contains(compiled, "algorithms.h\n");
    assert_contains(compiled, "runtime.h\n");
}

TEST(axis_macros_keep_their_words_in_cpp)
{
    write_text("words.cu",
               "#include <warpgauge/bench.h>\n#include <stdio.h>\n"
               "static const wg_axis axis = WG_DISTRIBUTION_AXIS;\n"
               "int main() { static const char *const *local = WG_WORDS(\"a\", \"b\");\n"
               "printf(\"%s %s\", axis.choices[2], local[1]); }\n");
    assert_string_equal(succeed("$(pkg-config --variable=kernel_compiler warpgauge) -O2 "
                                "$(pkg-config --cflags warpgauge) words.cu -o words && ./words"),
                        "zipf b");
}

TEST(the_library_exports_only_wg_names)
{
    succeed("nm --extern-only --defined-only prefix/lib/libwarpgauge.a | awk 'NF == 3 {print $3}' "
            ">names");
    assert_string_equal(run("grep -v '^wg_' names | head").out, "");
    assert_string_equal(succeed("grep -x wg_sort_vendor names"), "wg_sort_vendor\n");
    /* The linker keeps one group of sections for each name, be that name local or not. */
    assert_string_equal(
        run("readelf -gW prefix/lib/libwarpgauge.a | grep ^COMDAT | grep -vF '[wg_' | head").out,
        "");
}

TEST(everything_knows_the_version)
{
    assert_string_equal(succeed("pkg-config --modversion warpgauge"), WG_VERSION "\n");
    const char *lines =
        succeed("set -e; for program in prefix/bin/*; do $program --version; "
                "done; " EACH_COMMAND "prefix/bin/warpgauge $command --version; done");
    assert_in_range(count_of(lines, "\n"), 14, 100);
    assert_int_equal(2 * count_of(lines, "\nversion " WG_VERSION "\n"), count_of(lines, "\n"));
    assert_int_equal(2 * count_of(lines, wg_revision), count_of(lines, "\n"));
}

TEST(suites_and_benchmarks_are_found_through_a_link_from_any_folder)
{
    assert_string_equal(succeed("diff -r \"$REPOSITORY/configs\" prefix/share/warpgauge/configs"),
                        "");
    succeed("echo 'benchmarks: [scan]' >prefix/share/warpgauge/configs/only_here.yaml && "
            "mkdir -p 'else where/only_here' && ln -s ../prefix/bin/warpgauge 'else where/link'");
    assert_contains(succeed("cd 'else where' && PATH= ./link run only_here --list"),
                    "scan,exclusive_sum");
}

TEST(man_pages_have_every_option)
{
    const char *missing = succeed(
        "has() { tags=$(grep -A1 -x .TP prefix/share/man/man1/$1.1 | tr -d '\\\\'); shift; "
        "\"$@\" --help | grep -o -e '^ *\\(-., \\)\\?--[[:alnum:]_-]*' | while read -r option; do "
        "case $tags in *\"\nfB$option\"*) echo found;; *) echo \"$* lacks $option\";; esac; done; "
        "}; "
        "for name in $(ls prefix/bin); do has $name prefix/bin/$name; done; " EACH_COMMAND
        "has warpgauge prefix/bin/warpgauge $command; "
        "grep -qix \".SH $command\" prefix/share/man/man1/warpgauge.1 || echo lacks $command; "
        "done");
    assert_in_range(count_of(missing, "found"), 200, 2000);
    require(!strstr(missing, "lacks"), "%s", strstr(missing, "lacks"));
}

/* `words` are as bash splits them; the cursor is at the end of the last. */
static const char *completions(const char *program, const char *words)
{
    return succeed("PATH=$PWD/prefix/bin:$PATH bash -c '. "
                   "\"$PWD\"/prefix/share/bash-completion/completions/$0 && complete -p $0 >&2 && "
                   "COMP_WORDS=($0 \"$@\") COMP_CWORD=$# && _warpgauge $0 \"${!#}\" && "
                   "echo \"${COMPREPLY[*]}\"' %s %s",
                   program, words);
}

TEST(bash_completes_commands_options_and_values)
{
    assert_string_equal(completions("warpgauge", "comp"), "compare\n");
    assert_string_equal(completions("warpgauge", "run smo"), "smoke\n");
    assert_string_equal(completions("warpgauge", "run --thr"), "--threshold=\n");
    assert_string_equal(completions("warpgauge", "run --resume nig"), "nightly\n");
    assert_string_equal(completions("warpgauge", "compare --format = m"), "markdown\n");
    assert_string_equal(completions("warpgauge", "history --db pref"), "prefix\n");
    assert_string_equal(completions("bench_sort", "--l2 ="), "cold warm\n");
    assert_string_equal(completions("bench_sort", "--name-format j"), "json\n");
    assert_string_equal(completions("bench_topk", "-a row_"), "row_length=\n");
    assert_string_equal(completions("bench_vectorized_search", "-a needles"),
                        "needles_ratio= needles=\n");
    assert_string_equal(completions("warpgauge", "run fie"), "field\n");
}

TEST(the_examples_build_with_pkg_config_alone)
{
    build_examples();
    assert_in_range(count_of(read_text("examples/bench_reverse.cu"), "\n"), 1, 49);
    assert_contains(succeed("examples/bench_reverse --version"), "\nversion " WG_VERSION "\n");
    const char *names = succeed("prefix/bin/warpgauge run examples/mine.yaml --list");
    assert_contains(names, "reverse,1 << 16,mine");
    assert_contains(names, "my_sort,int32_t,1 << 16,1.000,mine");
}

static void assert_all_verified(const json_t *report, size_t rows)
{
    assert_int_equal(row_count(report), rows);
    for (size_t i = 0; i < rows; ++i)
        assert_true(json_is_true(json_object_get(row_at(report, i), "verified")));
}

TEST(the_examples_give_right_answers)
{
    skip_without_device();
    build_examples();
    assert_string_equal(succeed("examples/sort_and_search"), EXAMPLE_POSITIONS);
    assert_all_verified(run_json(0, "examples/bench_reverse -a elements=0,1,1000 " BRIEFLY), 3);
    const json_t *race = run_json(0, "examples/bench_my_sort -a elements=1,257,1000,5000 " BRIEFLY);
    assert_all_verified(race, 4 * 2 * 3);
    assert_string_equal(text_of(row_at(race, 2), "impl"), "mine");
    assert_true(number_of(row_at(race, 2), "speedup") > 0);
}

TEST(the_typed_examples_are_short_and_right)
{
    build_examples();
    const char *without_kernel = succeed("sed '/^__global__/,/^}/d' examples/bench_scale.cu");
    assert_in_range(count_of(without_kernel, "\n"), 10, 20);
    skip_without_device();
    assert_all_verified(run_json(0, "examples/bench_scale -a elements=0,1,1000 " BRIEFLY), 3);
    const json_t *products = run_json(0, "examples/bench_matmul -a n=1,16,35 " BRIEFLY);
    assert_all_verified(products, 2 * 3);
    assert_true(number_of(row_at(products, 2), "FLOP/s") > 0);
}

static void assert_joins_the_scan(const char *plugin)
{
    assert_contains(succeed("prefix/bin/bench_scan --plugin %s --benchmark_list_tests", plugin),
                    ",one_warp/");
    if (!has_device())
        return;
    const json_t *report =
        run_json(0,
                 "WARPGAUGE_WAVE_WIDTH=64 prefix/bin/bench_scan --plugin %s -a input_type=int32 "
                 "-a subalgo=exclusive_sum -a elements=1,1000 --breakdown " BRIEFLY,
                 plugin);
    assert_all_verified(report, 2 * 3);
    assert_true(number_of(row_at(report, 5), "speedup") > 0);
    /* Its kernels run on the benchmark's emulator, and not on a second one. */
    if (json_is_true(json_object_get(context_of(report), "emulated")))
        assert_contains(
            text_of(json_array_get(json_object_get(row_at(report, 5), "kernels"), 0), "name"),
            "scan_in_one_warp");
}

TEST(the_plugin_joins_a_shipped_benchmark)
{
    build_examples();
    assert_joins_the_scan("examples/plugin_scan.so");
}

TEST(the_gate_stops_a_users_wrong_kernel)
{
    skip_without_device();
    build_examples();
    const char *gate = "prefix/bin/warpgauge run examples/mine.yaml -a elements=1000 "
                       "--db mine.db";
    assert_contains(succeed("%s", gate), "4 new");
    succeed("sed -i 's/j.count - 1 - i/i/' examples/bench_reverse.cu && make -C examples");
    const outcome failed = run("%s", gate);
    succeed("cp prefix/share/doc/warpgauge/examples/bench_reverse.cu examples");
    assert_int_equal(failed.status, 1);
    assert_contains(failed.out, "out is not the reverse of in");
}

static void assert_sorts_and_searches(const char *program)
{
    if (has_device())
        assert_string_equal(succeed("%s", program), EXAMPLE_POSITIONS);
}

static bool needs_shared_library(const char *program)
{
    return strstr(succeed("readelf -d '%s'", program), "[libwarpgauge.so.");
}

TEST(the_primitives_link_only_the_kernels_that_they_call)
{
    build_examples();
    assert_false(needs_shared_library("examples/sort_and_search"));
    succeed("nm examples/sort_and_search >linked");
    /* The sort leaves 128-bit keys to the merge sort. */
    assert_string_equal(succeed("grep -ow 'wg_[a-z_]*_native' linked | sort -u | xargs"),
                        "wg_merge_sort_native wg_search_native wg_sort_native\n");
    assert_string_equal(
        run("grep -E 'wg_main|wg_fail|wg_linked_backend|_vendor|json_|yaml_|3cub|rocprim' linked")
            .out,
        "");
}

/* The compiler's own list of the headers' functions is the judge. */
TEST(the_shared_library_exports_the_public_names_and_no_others)
{
    succeed(
        "cd prefix/include && printf '#include <%%s>\\n' warpgauge/*.h >../../all.c && cd ../.. && "
        "gcc -fsyntax-only -aux-info declared $(pkg-config --cflags warpgauge) all.c && "
        "sed -n '/include.warpgauge.*:NC /s/[^(]*[ *]\\(wg_[a-z0-9_]*\\) (.*/\\1/p' declared "
        "| sort -u >functions && "
        "nm -D --defined-only prefix/lib/libwarpgauge.so | cut -d' ' -f3 | sort >exported");
    assert_contains(read_text("functions"), "wg_lower_bound\n");
    assert_contains(read_text("exported"), "wg_revision\n");
    assert_string_equal(succeed("comm -23 functions exported"), "");
    assert_string_equal(succeed("for name in $(cat exported); do "
                                "grep -rqw $name prefix/include || echo $name; done"),
                        "");
}

#define WITH_RUN_TIME "LD_LIBRARY_PATH=run_time:$LD_LIBRARY_PATH "

TEST(programs_run_with_the_shared_library)
{
    build_examples();
    succeed("flags=$(pkg-config --cflags --libs warpgauge-shared) && "
            "cc examples/sort_and_search.c $flags -o shared_sort && "
            "cc \"$REPOSITORY/benchmarks/scan/bench.c\" $flags -o shared_scan");
    assert_true(needs_shared_library("shared_sort"));
    /* The soname alone must do, as where only the run-time files are packaged. */
    succeed("v=" WG_VERSION
            " && mkdir run_time && cp prefix/lib/libwarpgauge.so.${v%%.*} run_time");
    assert_contains(succeed(WITH_RUN_TIME "./shared_scan --version"), wg_revision);
    assert_sorts_and_searches(WITH_RUN_TIME "./shared_sort");
    if (has_device())
        assert_all_verified(run_json(0,
                                     WITH_RUN_TIME "./shared_scan -a subalgo=exclusive_sum "
                                                   "-a input_type=float -a elements=1000 " BRIEFLY),
                            2);
}

#define CMAKE "cmake -DCMAKE_PREFIX_PATH=\"$PWD/moved again\" -Dwarpgauge_KERNEL_FLAGS=-O0 "
#define EXAMPLES "prefix/share/doc/warpgauge/examples"
#define CMAKE_USER                                                                                 \
    CMAKE "-S \"$REPOSITORY/tests/install/cmake_user\" -B user -DEXAMPLES=\"$PWD/\"" EXAMPLES

static void move_prefix_again(void)
{
    succeed("[ -d 'moved again' ] || cp -Rl prefix 'moved again'");
}

TEST(the_examples_build_with_cmake)
{
    move_prefix_again();
    succeed(CMAKE "-S " EXAMPLES " -B built && cmake --build built -j2 %s",
            has_device() ? "" : "--target bench_reverse plugin_scan sort_and_search");
    assert_false(needs_shared_library("built/bench_reverse"));
    assert_contains(succeed("built/bench_reverse --version"), wg_revision);
    assert_sorts_and_searches("built/sort_and_search");
    assert_joins_the_scan("built/plugin_scan.so");
    if (has_device())
        assert_all_verified(run_json(0, "built/bench_reverse -a elements=1000 " BRIEFLY), 1);
}

TEST(cmake_links_the_shared_library_and_a_users_shared_object)
{
    move_prefix_again();
    succeed(CMAKE_USER " -DWANTED=1.0 && cmake --build user -j2");
    assert_true(needs_shared_library("user/with_shared"));
    assert_sorts_and_searches("user/with_shared");
    succeed("grep -q 'two words' user/libmodule.so");

    succeed(CMAKE_USER " '-DWANTED=0.9...<99' && " CMAKE_USER " '-DWANTED=" WG_VERSION ";EXACT'");
    static const char *const refused[] = {"0.9", "1.99", "99", "'0.9...<" WG_VERSION "'"};
    for (size_t i = 0; i < WG_LENGTH(refused); ++i)
        assert_contains(run(CMAKE_USER " -DWANTED=%s", refused[i]).err, "version: " WG_VERSION);
}

#define RELEASE "\"$REPOSITORY\"/tests/fixtures/release-1.0"

TEST(the_first_releases_interface_is_whole)
{
    succeed("cc -std=c11 " STRICT " " RELEASE "/interface.c "
            "$(pkg-config --cflags --libs warpgauge) -o interface");
}

/* They fill wg_benchmark by position. */
TEST(the_first_releases_examples_build_and_run_unchanged)
{
    succeed("cp -R " RELEASE "/examples first && make -j2 -C first KERNELFLAGS=-O1");
    assert_contains(succeed("prefix/bin/warpgauge run first/mine.yaml --list"), "1 << 16,mine");
    skip_without_device();
    assert_string_equal(succeed("first/sort_and_search"), EXAMPLE_POSITIONS);
    assert_all_verified(run_json(0, "first/bench_reverse -a elements=1000 " BRIEFLY), 1);
    assert_all_verified(run_json(0, "first/bench_my_sort -a elements=1000 " BRIEFLY), 2 * 3);
}

static void build_beside_vendor(void)
{
    succeed("[ -e beside ] || $(pkg-config --variable=kernel_compiler warpgauge) "
            "\"$REPOSITORY/tests/install/beside_vendor.cu\" "
            "$(pkg-config --cflags --libs warpgauge) -o beside");
}

TEST(a_users_own_instances_of_the_vendors_library_link_beside_ours)
{
    build_beside_vendor();
    assert_contains(succeed("./beside --benchmark_list_tests"), "own_copy");
}

TEST(both_instances_sort)
{
    skip_without_device();
    build_beside_vendor();
    assert_all_verified(run_json(0, "./beside -a elements=1000,100000 " BRIEFLY), 4);
}

TEST(the_tuner_builds_a_source_with_the_installed_line)
{
    succeed("sed 's/2:10:2/2/; s/8:24:8/8/' prefix/share/doc/warpgauge/examples/tuning/matmul.cu "
            ">one.cu");
    /* A GPU's compiler would take long, and the line is the one that builds the other examples. */
    if (!strstr(succeed("pkg-config --variable=backend warpgauge"), "host")) {
        print_message("Skipped: this is not the emulator.\n");
        skip();
    }
    assert_contains(
        succeed(
            "PKG_CONFIG_PATH= prefix/bin/warpgauge tune one.cu --search=brute --threshold 99%%"),
        "2 cases: 2 timed");
}

TEST(the_tuning_example_fits_cub)
{
    if (!strstr(succeed("pkg-config --variable=backend warpgauge"), "cuda")) {
        print_message("Skipped: this is not the CUDA back end.\n");
        skip();
    }
    /* CI has a later CCCL there than the toolkit's. */
    succeed("$(pkg-config --variable=kernel_compiler warpgauge) --ptx -Werror all-warnings "
            "-I\"$REPOSITORY/.deps/cccl/include/cccl\" $(pkg-config --cflags warpgauge) "
            "-DTUNE_ITEMS_PER_THREAD=7 -DTUNE_THREADS_PER_BLOCK=160 "
            "prefix/share/doc/warpgauge/examples/tuning/cub_reduce.cu");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_header_compiles_alone_as_c_and_as_cpp),
        cmocka_unit_test(axis_macros_keep_their_words_in_cpp),
        cmocka_unit_test(the_library_exports_only_wg_names),
        cmocka_unit_test(everything_knows_the_version),
        cmocka_unit_test(suites_and_benchmarks_are_found_through_a_link_from_any_folder),
        cmocka_unit_test(man_pages_have_every_option),
        cmocka_unit_test(bash_completes_commands_options_and_values),
        cmocka_unit_test(the_examples_build_with_pkg_config_alone),
        cmocka_unit_test(the_examples_give_right_answers),
        cmocka_unit_test(the_typed_examples_are_short_and_right),
        cmocka_unit_test(the_plugin_joins_a_shipped_benchmark),
        cmocka_unit_test(the_gate_stops_a_users_wrong_kernel),
        cmocka_unit_test(the_primitives_link_only_the_kernels_that_they_call),
        cmocka_unit_test(the_shared_library_exports_the_public_names_and_no_others),
        cmocka_unit_test(programs_run_with_the_shared_library),
        cmocka_unit_test(the_examples_build_with_cmake),
        cmocka_unit_test(cmake_links_the_shared_library_and_a_users_shared_object),
        cmocka_unit_test(the_first_releases_interface_is_whole),
        cmocka_unit_test(the_first_releases_examples_build_and_run_unchanged),
        cmocka_unit_test(a_users_own_instances_of_the_vendors_library_link_beside_ours),
        cmocka_unit_test(both_instances_sort),
        cmocka_unit_test(the_tuner_builds_a_source_with_the_installed_line),
        cmocka_unit_test(the_tuning_example_fits_cub),
    };
    return cmocka_run_group_tests(tests, move_prefix, close_test_folder);
}
