#include "support/program.h"
#include "support/test.h"

#define LIST "bench_scan --benchmark_list_tests "

TEST(a_config_as_people_save_it_means_what_the_flags_do)
{
    static const char *const files[] = {
        "name_format: txt\naxes:\n  elements: [10, 2^16]\n  input_type: float\n",
        "\xEF\xBB\xBFname_format: txt\r\naxes:\r\n  elements: 10, 65536\r\n  input_type: F32",
        "---\n# note\nname-format: 'txt' # why\naxes:\n  elements:\n  - \"10\"\n  - 1 << 16\n"
        "  input_type: [float]\nbenchmark_context:\n---\n",
        "{\"name_format\": \"txt\", \"axes\": {\"elements\": [10, 65536], \"input_type\": "
        "\"float\"}}"};
    const char *expected =
        run(LIST "--name_format=txt -a elements=10,2^16 -a input_type=float").out;
    for (size_t i = 0; i < WG_LENGTH(files); ++i) {
        write_text("c.yaml", files[i]);
        assert_string_equal(run(LIST "--config c.yaml").out, expected);
    }
    assert_string_equal(run("iconv -t UTF-16 c.yaml | " LIST "--config /dev/stdin").out, expected);
    write_text("c.yaml", "# nothing yet\n");
    assert_string_equal(run(LIST "--config c.yaml").out, run(LIST).out);
}

TEST(argv_wins_over_the_config_wherever_it_stands)
{
    write_text("c.yaml", "seed: 5\nprecision: 1%\nsamples: yes\n"
                         "benchmark_context: {job: 'a, b', owner: config}\n"
                         "axes: {elements: [10, 20], input_type: i8, impl: vendor}\n");
    const json_t *report = run_json(0, "bench_scan -a elements=30 --benchmark_min_time=2x "
                                       "--benchmark_context=owner=argv --config=c.yaml");
    assert_int_equal(row_count(report), 1);
    assert_contains(text_of(row_at(report, 0), "name"), "int8_t,30,");
    assert_int_equal(json_array_size(json_object_get(row_at(report, 0), "samples")), 2);
    assert_string_equal(text_of(context_of(report), "seed"), "5");
    assert_string_equal(text_of(context_of(report), "job"), "a, b");
    assert_string_equal(text_of(context_of(report), "owner"), "argv");
}

TEST(a_bad_config_is_refused_with_its_file_and_line)
{
    static const char *const cases[][2] = {
        {"seed: 1\nsede: 2\n", "c.yaml:2: unknown key: 'sede' is not one of: axes, "},
        {"seed: 1\nbenchmarks: [scan]\n", "c.yaml:2: this is a suite, not a config"},
        {"seed: 1\nl2: warm\nseed: 2\n", "c.yaml:3: duplicate key seed"},
        {"max_time: 1\nmax-time: 2\n", "c.yaml:2: duplicate key max_time"},
        {"axes:\n  elements: 1\n  Elements: 2\n", "c.yaml:3: duplicate axis"},
        {"axes:\n  k: 1\n", "c.yaml:2: unknown axis: 'k' is not one of: subalgo, input_type"},
        {"axes:\n  elements:\n  - 1\n  - many\n", "c.yaml:4: axis elements: 'many'"},
        {"axes:\n  elements: []\n", "c.yaml:2: axis elements has no values"},
        {"axes:\n  elements: [[1]]\n", "c.yaml:2: expected a single value"},
        {"axes: [elements]\n", "c.yaml:1: expected 'key: value'"},
        {"\nl2: hot\n", "c.yaml:2: l2: 'hot' is not one of: cold, warm"},
        {"seed:\n", "c.yaml:1: seed:"},
        {"seed: \"1\\0\"\n", "NUL"},
        {"seed: &s 1\naxes: *s\n", "c.yaml:2: aliases are not supported"},
        {"axes:\n  <<: {elements: 1}\n", "c.yaml:2: aliases are not supported"},
        {"axes:\n\telements: 1\n", "c.yaml:2: not valid YAML: a tab indents"},
        {"\x1F\x8B\x08", "compressed with gzip"},
        {"seed: &s 1\ndevice: *s\n", "c.yaml:2: device: aliases are not supported"},
        {"seed: 1\n---\nseed: 2\n", "c.yaml:3: a second document"},
        {"axes:\n\telements: 1\n", "c.yaml:2: not valid YAML"},
        {"axes: {elements: [1, 2\n", "not valid YAML"},
        {"# caf\xE9\nseed: 1\n", "save the file as UTF-8"},
        {"- seed\n", "c.yaml:1: expected 'key: value'"}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        write_text("c.yaml", cases[i][0]);
        assert_refused(run(LIST "--config c.yaml"), 2, cases[i][1]);
    }
    assert_refused(run(LIST "--config missing.yaml"), 2, "cannot read missing.yaml");
    assert_refused(run(LIST "--config ."), 2, "Is a directory");
    assert_refused(run(LIST "--config c.yaml --config c.yaml"), 2, "only once");
}

TEST(size_and_nesting_have_limits)
{
    assert_refused(run(LIST "--config /dev/zero"), 2, "limit of 1 MiB");
    run("(printf 'seed: '; head -c 1000000 /dev/zero | tr '\\0' '[') >deep.yaml");
    assert_refused(run(LIST "--config deep.yaml"), 2, "deep.yaml:1: seed: expected a single value");
}

TEST(the_shipped_config_suits_every_benchmark)
{
    static const char *const names[] = {
        "vectorized_search", "merge", "sort", "scan", "topk", "reduce", "select", "transform"};
    for (size_t i = 0; i < WG_LENGTH(names); ++i)
        assert_contains(
            run("bench_%s --config \"$REPOSITORY/configs/short.yaml\" --benchmark_list_tests",
                names[i])
                .out,
            "int32_t,1 << 16");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_config_as_people_save_it_means_what_the_flags_do),
        cmocka_unit_test(argv_wins_over_the_config_wherever_it_stands),
        cmocka_unit_test(a_bad_config_is_refused_with_its_file_and_line),
        cmocka_unit_test(size_and_nesting_have_limits),
        cmocka_unit_test(the_shipped_config_suits_every_benchmark),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
