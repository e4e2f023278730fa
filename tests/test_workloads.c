/* Segments, batches and distributions, as the programs offer them. */
#include <stdio.h>

#include "bench_utils/data/npy.h"
#include "support/keys.h"
#include "support/program.h"
#include "support/test.h"

#define ONCE " --benchmark_dry_run --seed=1"
#define DUMP ONCE " -a impl=vendor --dump out"
#define LIST " --benchmark_list_tests -a impl=vendor"
#define DISTRIBUTIONS " -a distribution=uniform,normal,zipf,sorted,reversed"
#define SHAPES " -a distribution=timestamps,clustered,few_distinct,sawtooth,nearly_sorted,with_nans"
#define INT32S " -a input_type=int32 -a elements=1000"

static keys dumped(const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "out/%s.npy", name);
    FILE *file = fopen(path, "rb");
    require(file, "no %s", path);
    wg_shape shape;
    unsigned char *items = wg_read_npy(file, &shape, &(wg_status){0});
    fclose(file);
    require(items, "cannot read %s", path);
    const keys array = copy_of((keys){shape.type, shape.count, items});
    free(items);
    return array;
}

static void assert_all_verified(const json_t *report, size_t rows)
{
    assert_int_equal(row_count(report), rows);
    for (size_t i = 0; i < rows; ++i)
        require(json_is_true(json_object_get(row_at(report, i), "verified")), "%s",
                text_of(row_at(report, i), "name"));
}

TEST(default_distributions_stay_out_of_a_rows_identity)
{
    const char *search = "bench_vectorized_search -a needles_ratio=1" INT32S;
    assert_string_equal(
        run("%s -a distribution=uniform,zipf -a needle_order=unsorted,sorted" LIST, search).out,
        "vectorized_search,lower_bound,int32_t,1000,1,1.000,vendor/manual_time\n"
        "vectorized_search,lower_bound,int32_t,1000,1,1.000,sorted,vendor/manual_time\n"
        "vectorized_search,lower_bound,int32_t,1000,1,1.000,zipf,vendor/manual_time\n"
        "vectorized_search,lower_bound,int32_t,1000,1,1.000,zipf,sorted,vendor/manual_time\n");
    const json_t *report =
        run_json(0, "%s -a distribution=uniform,zipf -a impl=vendor" ONCE, search);
    assert_int_equal(json_object_size(json_object_get(row_at(report, 0), "axes")), 5);
    assert_string_equal(text_of(json_object_get(row_at(report, 1), "axes"), "distribution"),
                        "zipf");
    assert_null(strstr(run("%s --benchmark_format=csv" ONCE, search).out, "distribution"));
}

TEST(every_benchmark_runs_every_distribution)
{
    static const char *const programs[] = {
        "vectorized_search -a needles_ratio=50", "merge -a subalgo=pairs -a entropy=1",
        "sort -a subalgo=pairs -a entropy=0.201", "scan", "topk -a k=9 -a entropy=1"};
    for (size_t i = 0; i < WG_LENGTH(programs); ++i)
        assert_all_verified(
            run_json(0, "bench_%s -a input_type=int16,float -a elements=3000" DISTRIBUTIONS ONCE,
                     programs[i]),
            20);
}

TEST(every_benchmark_runs_every_shape)
{
    static const char *const programs[] = {
        "vectorized_search -a needles=900 -a elements=257",
        "merge -a entropy=1 -a elements=900",
        "sort -a subalgo=pairs -a entropy=1 -a elements=900",
        "sort -a subalgo=segmented -a segments=fixed:300 -a elements=900",
        "scan -a elements=900",
        "topk -a k=9 -a entropy=1 -a elements=900"};
    for (size_t i = 0; i < WG_LENGTH(programs); ++i)
        assert_all_verified(run_json(0, "bench_%s -a input_type=float" SHAPES ONCE, programs[i]),
                            12);
    assert_all_verified(run_json(0, "bench_topk -a subalgo=batched -a input_type=half -a rows=2 -a "
                                    "row_length=300 -a k=50" SHAPES ONCE),
                        12);
}

static size_t nans_in(const char *name)
{
    const keys array = dumped(name);
    size_t nans = 0;
    for (uint64_t i = 0; i < array.count; ++i)
        nans += isnan(value_at(array, i)) != 0;
    return nans;
}

TEST(nans_appear_only_where_they_have_a_meaning)
{
    const char *data = "-a distribution=with_nans -a input_type=float -a elements=800 -a entropy=1";
    run_json(0, "bench_vectorized_search -a needles=800 %s" DUMP, data);
    assert_int_equal(nans_in("haystack"), 0);
    assert_in_range(nans_in("needles"), 60, 140);
    run_json(0, "bench_sort %s" DUMP, data);
    assert_in_range(nans_in("keys"), 60, 140);
    run_json(0, "bench_sort -a subalgo=segmented -a segments=fixed:8 %s" DUMP, data);
    assert_int_equal(nans_in("keys"), 0);
    free_all_keys();
}

TEST(a_count_of_needles_stands_instead_of_their_ratio)
{
    const char *search = "bench_vectorized_search -a input_type=int32 -a elements=1";
    const json_t *report = run_json(0, "%s -a needles=5000" ONCE, search);
    assert_all_verified(report, 2);
    const json_t *axes = json_object_get(row_at(report, 0), "axes");
    assert_near(number_of(axes, "needles"), 5000, 0);
    assert_null(json_object_get(axes, "needles_ratio"));
    run_json(0, "%s -a needles=5000" DUMP, search);
    assert_int_equal(dumped("haystack").count, 1);
    assert_int_equal(dumped("needles").count, 5000);

    write_text("count.yaml", "axes: {needles: 2^10}\n");
    write_text("ratio.yaml", "axes: {needles_ratio: 7}\n");
    write_text("both.yaml", "axes: {needles: 7, needles_ratio: 7}\n");
    assert_string_equal(
        run("%s --config ratio.yaml -a needles=2^10" LIST, search).out,
        "vectorized_search,lower_bound,int32_t,1 << 0,1.000,1 << 10,vendor/manual_time\n");
    assert_string_equal(
        run("%s --config count.yaml -a needles_ratio=7" LIST, search).out,
        "vectorized_search,lower_bound,int32_t,1 << 0,7,1.000,vendor/manual_time\n");
    const char *cause = "needles stands instead of needles_ratio: give only one";
    assert_refused(run("%s -a needles=7 -a needles_ratio=7", search), 2, cause);
    assert_refused(run("%s --config both.yaml", search), 2, cause);
    assert_refused(run("%s -a needles=0", search), 2, "out of range");
    free_all_keys();
}

TEST(sorted_and_reversed_hold_the_uniform_items)
{
    run_json(0, "bench_scan" INT32S DUMP);
    const keys uniform = dumped("values");
    run_json(0, "bench_scan -a distribution=sorted" INT32S DUMP);
    assert_same_keys(dumped("values"), sorted(uniform));
    run_json(0, "bench_scan -a distribution=reversed" INT32S DUMP);
    assert_same_keys(dumped("values"), gather(uniform, sorted_order(uniform, true)));

    run_json(0, "bench_vectorized_search -a needles_ratio=50 -a distribution=zipf" INT32S DUMP);
    const keys needles = dumped("needles");
    run_json(0, "bench_vectorized_search -a needles_ratio=50 -a distribution=zipf -a "
                "needle_order=sorted" INT32S DUMP);
    assert_same_keys(dumped("needles"), sorted(needles));

    run_json(0, "bench_merge -a entropy=1 -a lhs_ratio=30 -a distribution=sorted" INT32S DUMP);
    assert_same_keys(dumped("lhs"), part_of(dumped("result"), 0, 300));
    run_json(0, "bench_merge -a entropy=1 -a lhs_ratio=30 -a distribution=reversed" INT32S DUMP);
    assert_same_keys(dumped("lhs"), part_of(dumped("result"), 700, 300));

    run_json(0, "bench_topk -a subalgo=batched -a input_type=half -a rows=1 -a row_length=99 -a "
                "k=1 -a distribution=sorted" DUMP);
    assert_same_keys(dumped("result_indices"), KEYS(WG_UINT32, 98));
    free_all_keys();
}

TEST(segments_are_named_in_one_way_and_refused_with_the_cause)
{
    write_text("s.yaml",
               "axes:\n  segments: [Fixed:2^4, fixed:16, power-law:9, uniform:1:1<<30]\n");
    assert_string_equal(
        run("bench_sort -a subalgo=segmented --config s.yaml" INT32S LIST).out,
        "sort,segmented,int32_t,1000,1.000,ascending,fixed:16,vendor/manual_time\n"
        "sort,segmented,int32_t,1000,1.000,ascending,power_law:9,vendor/manual_time\n"
        "sort,segmented,int32_t,1000,1.000,ascending,uniform:1:1073741824,vendor/manual_time\n");
    static const char *const cases[][2] = {{"uniform:0:5", "minimum"},
                                           {"uniform:-1:5", "minimum"},
                                           {"uniform:6:5", "above the maximum"},
                                           {"uniform:5", "uniform:MIN:MAX"},
                                           {"fixed", "fixed:SIZE"},
                                           {"fixed:1:2", "fixed:SIZE"},
                                           {"32", "fixed:SIZE"},
                                           {"fixed:0", "out of range"},
                                           {"power_law:2^31", "out of range"}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i)
        assert_refused(run("bench_scan -a subalgo=by_key -a segments=%s", cases[i][0]), 2,
                       cases[i][1]);
}

TEST(the_segments_axis_shapes_offsets_and_keys)
{
    run_json(0, "bench_sort -a subalgo=segmented -a segments=fixed:300" INT32S DUMP);
    assert_same_keys(dumped("offsets"), KEYS(WG_UINT32, 0, 300, 600, 900));
    assert_int_equal(dumped("keys").count, 900);
    run_json(0, "bench_sort -a subalgo=segmented -a segments=power_law:77" INT32S DUMP);
    assert_int_equal(dumped("offsets").count, 78);
    run_json(0, "bench_sort -a subalgo=segmented -a segments=power_law_mean:100" INT32S DUMP);
    assert_int_equal(dumped("offsets").count, 11);
    run_json(0, "bench_scan -a subalgo=by_key -a key_type=u8 -a segments=uniform:3:3" INT32S DUMP);
    assert_same_keys(part_of(dumped("keys"), 766, 4), KEYS(WG_UINT8, 255, 255, 0, 0));
    const json_t *report = run_json(
        0, "bench_sort -a subalgo=segmented -a segments=fixed:1001 -a impl=vendor" INT32S ONCE);
    assert_contains(text_of(row_at(report, 0), "skip_message"), "too few elements");
    free_all_keys();
}

TEST(segmented_rows_are_verified_and_all_timed_alike)
{
    assert_all_verified(
        run_json(0, "bench_scan -a subalgo=by_key -a input_type=i8,f32 -a elements=5000" ONCE), 24);
    assert_all_verified(
        run_json(0, "bench_sort -a subalgo=segmented -a input_type=f32 -a elements=5000" ONCE), 12);
    const json_t *report = run_json(
        0, "bench_sort -a subalgo=segmented,keys -a entropy=1 -a segments=fixed:2" INT32S ONCE);
    for (size_t i = 0; i < 4; ++i)
        assert_int_equal(has_mark(row_at(report, i), "unheld"), i < 2);
}

TEST(batches_have_their_own_defaults_and_types)
{
    const char *names = run("bench_topk -a subalgo=keys,batched -a elements=9 -a rows=2 -a "
                            "row_length=5 -a k=3" LIST)
                            .out;
    assert_int_equal(count_of(names, "topk,keys,"), 12);
    assert_int_equal(count_of(names, "topk,batched,"), 3);
    assert_contains(names, "topk,batched,bfloat16,2,5,equal,3,1.000,largest,normal,vendor");
    assert_all_verified(run_json(0, "bench_topk -a subalgo=batched -a rows=3 -a row_length=500 -a "
                                    "layout=equal,ragged -a impl=vendor" ONCE),
                        18);
    assert_all_verified(
        run_json(0, "bench_topk -a subalgo=pairs,batched -a input_type=f16 -a "
                    "elements=900 -a rows=2 -a row_length=900 -a k=40 -a entropy=1.000 "
                    "-a distribution=with_nans -a sorted=yes -a nans=last" ONCE),
        4);
    assert_refused(run("bench_merge -a input_type=bf16"), 2, "'bfloat16' is not one of");
    assert_refused(run("bench_topk -a subalgo=batched -a row_length=2^32"), 2, "limit of 2^32 - 2");
    assert_refused(run("bench_topk -a subalgo=batched -a k=2^62"), 2, "overflow");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_distributions_stay_out_of_a_rows_identity),
        cmocka_unit_test(every_benchmark_runs_every_distribution),
        cmocka_unit_test(every_benchmark_runs_every_shape),
        cmocka_unit_test(nans_appear_only_where_they_have_a_meaning),
        cmocka_unit_test(a_count_of_needles_stands_instead_of_their_ratio),
        cmocka_unit_test(sorted_and_reversed_hold_the_uniform_items),
        cmocka_unit_test(segments_are_named_in_one_way_and_refused_with_the_cause),
        cmocka_unit_test(the_segments_axis_shapes_offsets_and_keys),
        cmocka_unit_test(segmented_rows_are_verified_and_all_timed_alike),
        cmocka_unit_test(batches_have_their_own_defaults_and_types),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
