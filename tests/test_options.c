/* Options, axes and the plan, through --benchmark_list_tests: these need no device. */
#include "support/program.h"
#include "support/test.h"

#define LIST "bench_vectorized_search --benchmark_list_tests "
#define ONE_CASE "-a input_type=i8 -a elements=2^16 -a needles_ratio=1 "

static const char *listed(const char *command)
{
    const outcome list = run("%s", command);
    require(list.status == 0, "%s", list.err);
    return list.out;
}

TEST(names_come_in_three_styles)
{
    assert_string_equal(
        listed(LIST ONE_CASE "-a impl=native"),
        "vectorized_search,lower_bound,int8_t,1 << 16,1,1.000,native/manual_time\n");
    assert_string_equal(
        listed(LIST ONE_CASE "-a impl=native --name_format=json"),
        "{\"algo\":\"vectorized_search\",\"subalgo\":\"lower_bound\",\"input_type\":"
        "\"int8_t\",\"elements\":\"1 << 16\",\"needles_ratio\":1,\"entropy\":"
        "\"1.000\",\"impl\":\"native\"}/manual_time\n");
    assert_string_equal(listed(LIST ONE_CASE "-a impl=native --name_format txt"),
                        "{algo:vectorized_search,subalgo:lower_bound,input_type:int8_t,elements:1 "
                        "<< 16,needles_ratio:1,entropy:1.000,impl:native}/manual_time\n");
}

TEST(the_default_cases_are_the_documented_cross_products)
{
    static const struct {
        const char *name;
        size_t cases;
    } programs[] = {{"vectorized_search", 48},
                    {"merge", 48},
                    {"sort", 72},
                    {"scan", 24},
                    {"topk", 96},
                    {"reduce", 24},
                    {"select", 72},
                    {"transform", 24}};
    for (size_t i = 0; i < WG_LENGTH(programs); ++i)
        assert_int_equal(
            count_of(run("bench_%s --benchmark_list_tests", programs[i].name).out, ",vendor/"),
            programs[i].cases);
}

TEST(an_axis_that_a_subalgo_does_not_use_is_left_out)
{
    assert_string_equal(
        listed("bench_merge --benchmark_list_tests -a subalgo=keys,pairs -a entropy=1 "
               "-a input_type=f32 -a elements=9 -a value_type=u32,u64 -a impl=vendor"),
        "merge,keys,float,9,1.000,50,vendor/manual_time\n"
        "merge,pairs,float,9,1.000,50,uint32_t,vendor/manual_time\n"
        "merge,pairs,float,9,1.000,50,uint64_t,vendor/manual_time\n");
}

TEST(other_spellings_select_the_same_rows)
{
    static const char *const pairs[][2] = {
        {"-a elements=65536", "-a elements=2^16"},
        {"-a elements=65536", "-a 'Elements = 1 << 16'"},
        {"-a elements=65536", "--axis 'elements=[65536, 2^16, 1<<16]'"},
        {"-a elements=10,25,40", "--axis=elements=10:41:15"},
        {"-a elements=10,25,40,7", "-aelements=10:40:15,7"},
        {"-a input_type=int32_t,uint8_t,double", "-a input_type=INT32,U8,f64"},
        {"-a entropy=1.000,0.000", "-a entropy=1,0.0"},
        {"--num_shards=3 --run_shard=1", "--num-shards 3 --run-shard 1"},
        {"-a impl=native", "--benchmark_filter='native$'"},
        {"-a impl=native", "--benchmark_filter=native/manual"},
        {"-a impl=native", "--benchmark_filter=-vendor"},
        {"", "--benchmark_filter=all --benchmark_list_tests true --samples no"}};
    for (size_t i = 0; i < WG_LENGTH(pairs); ++i) {
        const outcome expected = run(LIST "%s", pairs[i][0]);
        assert_int_equal(expected.status, 0);
        assert_string_equal(run(LIST "%s", pairs[i][1]).out, expected.out);
    }
}

TEST(shards_are_disjoint_and_keep_rivals_together)
{
    for (int shard = 0; shard < 5; ++shard) {
        const char *names =
            run(LIST "--num_shards=5 --run_shard=%d | tee shard%d", shard, shard).out;
        assert_in_range(count_of(names, ",native/"), 9, 10);
        assert_string_equal(run("sed 's/,[a-z]*.manual_time//' shard%d | uniq -u", shard).out, "");
    }
    assert_string_equal(run("sort shard?").out, run(LIST "| sort").out);
}

TEST(bad_usage_exits_2_with_the_cause)
{
    static const char *const cases[][2] = {
        {"--benchmark_filter=zzz", "'zzz' selects nothing"},
        {"'--benchmark_filter=('", "not a regular expression"},
        {"--name_format=xml", "'xml' is not one of: human, json, txt"},
        {"--benchmark_format=xml", "human, json, txt, csv"},
        {"--seed=12abc", "--seed: expected 'random' or a number: '12abc'"},
        {"--seed=-1", "'-1' is not a whole number"},
        {"--seed=18446744073709551616", "overflows"},
        {"--no_such_option", "no_such_option"},
        {"--seed", "requires an argument"},
        {"stray", "unexpected argument 'stray'"},
        {"--samples=maybe", "'maybe' is not one of"},
        {"-a colour=red", "subalgo, input_type, elements, needles_ratio, entropy, needles, "
                          "distribution, needle_order, offset_type, impl"},
        {"-a elements", "not NAME=VALUES"},
        {"-a elements=", "not a whole number"},
        {"-a elements=1,000,000", "'000' is not a whole number"},
        {"-a elements=1.2345k", "not a whole number"},
        {"-a elements=1m", "not a whole number"},
        {"-a elements=1e-3", "not a whole number"},
        {"-a elements=1MB", "not a whole number"},
        {"-a elements=1e20", "overflows"},
        {"-a elements=2^64", "overflows"},
        {"-a elements=1:9", "needs a step"},
        {"-a elements=1:9:0", "out of range"},
        {"-a elements=9:1:1", "out of range"},
        {"-a elements=1:2^40:1", "limit of 1024 values"},
        {"-a elements=1:999:1 -a needles_ratio=1:999:1", "limit of 100000 rows"},
        {"-a elements=1 -a elements=2", "duplicate axis elements"},
        {"-a elements=10,2^61 -a input_type=int64", "size overflow"},
        {"-a elements=2^62 -a input_type=i8 -a needles_ratio=1000", "size overflow"},
        {"-a input_type=int256", "int8_t, int16_t"},
        {"-a entropy=0.5", "1.000, 0.811, 0.544, 0.337, 0.201, 0.000"},
        {"-a impl=mine", "native, vendor"},
        {"--benchmark_min_time=0x", "out of range"},
        {"--benchmark_min_time=-1s", "not a time"},
        {"--benchmark_min_time=nan", "not a time"},
        {"--max_time=0", "above zero"},
        {"--precision=0.5", "not a percentage"},
        {"--l2=hot", "cold, warm"},
        {"--benchmark_repetitions=0", "out of range"},
        {"--benchmark_time_unit=min", "ns, us, ms, s"},
        {"--num_shards=2 --run_shard=2", "must be below"},
        {"--num_shards=99 --run_shard=60", "only 48 cases"},
        {"--benchmark_context=plain", "not KEY=VALUE"},
        {"--benchmark_context=a=1,a=2", "duplicate context key"},
        {"--benchmark_context=seed=1", "sets this key itself"},
        {"--benchmark_context=a=\xff", "not UTF-8"}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i)
        assert_refused(run("bench_vectorized_search %s", cases[i][0]), 2, cases[i][1]);
    assert_refused(run("bench_merge -a lhs_ratio=101"), 2, "use 0 to 100");
    assert_refused(run("bench_sort -a value_type=float"), 2, "uint32_t, uint64_t");
    assert_refused(run("bench_topk -a k=0"), 2, "out of range");
}

TEST(help_names_the_options_and_axes)
{
    const char *help = listed("bench_topk --help");
    assert_contains(help, "--precision=P%");
    assert_contains(help, "(of largest, smallest)");
    assert_contains(listed("bench_topk --version"), "warpgauge");
}

TEST(counts_are_read_as_people_type_them)
{
    static const char *const counts[][2] = {
        {"1e6", ",1000000,"}, {"1M", ",1000000,"},    {"64Ki", ",1 << 16,"}, {"1.5k", ",1500,"},
        {"2.5E+3", ",2500,"}, {"0.5Mi", ",1 << 19,"}, {"1Gi", ",1 << 30,"},  {"10.0e0", ",10,"}};
    for (size_t i = 0; i < WG_LENGTH(counts); ++i)
        assert_contains(
            run("bench_scripted --benchmark_list_tests -a elements=%s", counts[i][0]).out,
            counts[i][1]);
    assert_contains(run("bench_scripted --benchmark_list_tests -a elements=65,536").err,
                    "warning: elements=65,536 means two sizes");
    assert_string_equal(run("for list in '[65,536]' 128,256 10,20 1,10,257; do bench_scripted "
                            "--benchmark_list_tests -a elements=$list; done")
                            .err,
                        "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_come_in_three_styles),
        cmocka_unit_test(the_default_cases_are_the_documented_cross_products),
        cmocka_unit_test(an_axis_that_a_subalgo_does_not_use_is_left_out),
        cmocka_unit_test(other_spellings_select_the_same_rows),
        cmocka_unit_test(shards_are_disjoint_and_keep_rivals_together),
        cmocka_unit_test(bad_usage_exits_2_with_the_cause),
        cmocka_unit_test(help_names_the_options_and_axes),
        cmocka_unit_test(counts_are_read_as_people_type_them),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
