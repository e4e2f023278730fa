/* The CUDA build's host code, against stand-ins for the runtime, CUPTI, NVML and a profiler. No
 * kernel runs. */
#include "support/program.h"
#include "support/test.h"

#define STAND_INS "$REPOSITORY/$WARPGAUGE_BUILD/tests/cuda"
#define STAGES "LD_LIBRARY_PATH=" STAND_INS " " STAND_INS "/bench_stages --benchmark_min_time=3x "
#define TWO_ROWS STAGES "--breakdown -a elements=10,20"

static json_t *kernel_at(const json_t *report, size_t index)
{
    return json_array_get(json_object_get(row_at(report, 1), "kernels"), index);
}

static void assert_undisturbed(const json_t *report)
{
    assert_int_equal(row_count(report), 2);
    assert_near(number_of(row_at(report, 0), "gpu_median"), 40, 1e-3);
    assert_near(number_of(row_at(report, 1), "gpu_median"), 40, 1e-3);
}

TEST(records_become_the_kernels_of_a_row)
{
    const json_t *report = run_json(0, TWO_ROWS);
    assert_undisturbed(report);
    /* Four blocks fit by their registers, and three by their shared memory. */
    const json_t *expected = parse_json(
        "[{\"name\": \"memset\", \"time\": 20.0, \"start\": 0.0, \"own_time\": 20.0, \"grid\": "
        "null,"
        "  \"block\": null, \"registers\": null, \"shared_bytes\": null, \"local_bytes\": null,"
        "  \"occupancy\": null},"
        " {\"name\": \"void (anonymous namespace)::produce<unsigned int>(unsigned int*)\","
        "  \"time\": 20.0, \"start\": 20.0, \"own_time\": 20.0, \"grid\": [7, 1, 1],"
        "  \"block\": [256, 1, 1], \"registers\": 64, \"shared_bytes\": 1024, \"local_bytes\": 24,"
        "  \"occupancy\": 0.5},"
        " {\"name\": \"(anonymous namespace)::consume()\", \"time\": 24.0, \"start\": 36.0,"
        "  \"own_time\": 20.0, \"grid\": [9, 1, 1], \"block\": [100, 1, 1], \"registers\": 64,"
        "  \"shared_bytes\": 58368, \"local_bytes\": 24, \"occupancy\": 0.1875}]");
    for (size_t i = 0; i < json_array_size(expected); ++i)
        require(json_equal(kernel_at(report, i), json_array_get(expected, i)), "entry %zu is %s", i,
                json_dumps(kernel_at(report, i), 0));
    assert_string_equal(text_of(kernel_at(report, 3), "name"), "memcpy");
    assert_null(kernel_at(report, 4));
    assert_near(number_of(row_at(report, 1), "kernel_span"), 80, 1e-9);
    assert_near(number_of(row_at(report, 1), "kernel_overlap"), 4, 1e-9);
    assert_null(json_object_get(row_at(report, 1), "joules_per_item"));
}

TEST(occupancy_follows_a_carveout_and_is_unknown_on_a_future_gpu)
{
    assert_near(number_of(kernel_at(run_json(0, "STAND_IN=carveout " TWO_ROWS), 2), "occupancy"),
                0.125, 0);
    assert_true(json_is_null(
        json_object_get(kernel_at(run_json(0, "STAND_IN=future_gpu " TWO_ROWS), 2), "occupancy")));
}

TEST(without_a_trace_the_reason_is_given_once_and_the_times_are_kept)
{
    static const char *const cases[][2] = {
        {"WARPGAUGE_CUPTI=./missing.so", "cannot load $WARPGAUGE_CUPTI: ./missing.so"},
        {"WARPGAUGE_CUPTI=libnvidia-ml.so.1", "no CUPTI that we can use"},
        {"STAND_IN=future_cupti", "only the records of CUDA 12 and 13"},
        {"STAND_IN=profiler", "a profiler or debugger is attached"},
        {"STAND_IN=unsupported", "CUPTI_ERROR_NOT_SUPPORTED"},
        {"STAND_IN=dropped", "records were lost"},
        {"STAND_IN=no_times", "has no time"}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        const outcome ran = run("%s " TWO_ROWS " --benchmark_format=json", cases[i][0]);
        assert_int_equal(ran.status, 0);
        require(count_of(ran.err, cases[i][1]) == 1, "%s: %s", cases[i][0], ran.err);
        const json_t *report = parse_json(ran.out);
        assert_undisturbed(report);
        assert_null(json_object_get(row_at(report, 1), "kernels"));
    }
}

TEST(nvml_gives_the_energy_of_an_item)
{
    const json_t *report = run_json(0, "STAND_IN=energy " STAGES "--breakdown -a elements=10");
    assert_near(number_of(row_at(report, 0), "joules_per_item"), 2 * 3e-3 / 10, 1e-9);
}

static bool is_shared(const char *event)
{
    return has_mark(row_at(run_json(0, "STAND_IN=%s " STAGES "-a elements=10", event), 0),
                    "shared_gpu");
}

TEST(under_mig_only_the_own_instance_counts)
{
    assert_false(is_shared("nothing"));
    assert_true(is_shared("neighbour"));
    assert_false(is_shared("mig"));
    assert_true(is_shared("mig_neighbour"));
    assert_false(is_shared("mig_unknown"));
    const json_t *report = run_json(0, "STAND_IN=mig " STAGES "--breakdown -a elements=10");
    assert_null(json_object_get(row_at(report, 0), "joules_per_item"));
}

TEST(a_profiler_sees_one_launch_of_each_row_in_a_named_range)
{
    const outcome ran = run("NVTX_INJECTION64_PATH=" STAND_INS "/libstand_in_nsight.so " STAGES
                            "--profile -a elements=10,20");
    assert_int_equal(ran.status, 0);
#if !__has_include(<nvtx3/nvToolsExt.h>)
    assert_int_equal(count_of(ran.err, "had no NVTX headers"), 1);
    print_message("this toolkit has no NVTX headers\n");
    skip();
#endif
    assert_contains(ran.err, "start [stages,10,native: 2 kernels] stop\n");
    assert_contains(ran.err, "start [stages,20,native: 2 kernels] stop\n");
    assert_int_equal(count_of(ran.err, "start"), 2);
    assert_null(strstr(ran.err, "warning"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_become_the_kernels_of_a_row),
        cmocka_unit_test(occupancy_follows_a_carveout_and_is_unknown_on_a_future_gpu),
        cmocka_unit_test(without_a_trace_the_reason_is_given_once_and_the_times_are_kept),
        cmocka_unit_test(nvml_gives_the_energy_of_an_item),
        cmocka_unit_test(under_mig_only_the_own_instance_counts),
        cmocka_unit_test(a_profiler_sees_one_launch_of_each_row_in_a_named_range),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
