/* The AMD build's host code, against stand-ins for ROCm. No kernel runs, so no result is judged. */
#include <hip/hip_version.h>

#include "support/program.h"
#include "support/test.h"

#define STAND_INS "$REPOSITORY/$WARPGAUGE_BUILD/tests/hip"
#define ON_STAND_IN "LD_LIBRARY_PATH=" STAND_INS " LD_PRELOAD=libstand_in_hip.so STAND_IN_GPU=%s "
#define ONE_ROW                                                                                    \
    "bench_scan -a impl=read -a elements=100 -a input_type=int32 --benchmark_min_time=2x"

static const char *const programs[] = {"bench_vectorized_search",
                                       "bench_merge",
                                       "bench_sort",
                                       "bench_scan",
                                       "bench_topk",
                                       "bench_reduce",
                                       "bench_select",
                                       "bench_transform"};
static const char *const gpus[] = {"gfx90a", "gfx942", "gfx1030", "gfx1201", "gfx950"};

TEST(without_a_gpu_programs_list_their_cases_and_refuse_to_run)
{
    for (size_t i = 0; i < WG_LENGTH(programs); ++i) {
        const outcome listed = run("HIP_VISIBLE_DEVICES=-1 %s --benchmark_list_tests", programs[i]);
        assert_int_equal(listed.status, 0);
        assert_contains(listed.out, "vendor");
        assert_refused(run("HIP_VISIBLE_DEVICES=-1 %s", programs[i]), 3, "HIP finds no GPU:");
    }
    assert_refused(run(ON_STAND_IN ONE_ROW " --device 1", "gfx90a"), 3, "no GPU of that number");
}

TEST(the_context_describes_the_gpu)
{
    const json_t *context = context_of(run_json(0, ON_STAND_IN ONE_ROW, "gfx90a"));
    assert_string_equal(text_of(context, "backend"), "hip");
    assert_string_equal(text_of(context, "device_architecture"), "gfx90a");
    assert_string_equal(text_of(context, "hdp_gcn_arch_name"), "gfx90a:sramecc+:xnack-");
    assert_string_equal(text_of(context, "device_uuid"), "GPU-0123456789abcdef");
    assert_string_equal(text_of(context, "hdp_name"), "Stand-in");
    assert_string_equal(text_of(context, "hdp_total_global_mem"), "68719476736");
    assert_string_equal(text_of(context, "hdp_warp_size"), "64");
    assert_string_equal(text_of(context, "driver"), "6.8.5");
    assert_string_equal(text_of(context, "monitor"), "rocm_smi");
    assert_contains(text_of(context, "vendor_library"), "rocPRIM");
    assert_near(number_of(context, "device_shared_bytes_per_block"), 65536, 0);
}

static const char *name_with(const char *variables)
{
    return text_of(context_of(run_json(0, ON_STAND_IN "%s " ONE_ROW, "gfx942", variables)),
                   "device_name");
}

TEST(a_gpu_without_a_name_of_its_own_is_known_by_its_pci_id)
{
    assert_string_equal(name_with("STAND_IN_NAME="), "gfx942");
    run("mkdir -p devices/0001:c3:00.0 && cd devices/* && echo 0x1002 >vendor && echo 0x74a5 "
        ">device && echo 0x01 >revision");
    assert_string_equal(name_with("STAND_IN_NAME=' '"), "gfx942 [1002:74a5 rev 01]");
    assert_string_equal(name_with("STAND_IN_NAME= STAND_IN_PARTITION=1"),
                        "gfx942 [1002:74a5 rev 01]");
    assert_string_equal(name_with("STAND_IN_NAME='AMD Radeon Graphics'"),
                        "AMD Radeon Graphics gfx942 [1002:74a5 rev 01]");
    assert_string_equal(name_with("STAND_IN_NAME='AMD Instinct MI300X'"), "AMD Instinct MI300X");
}

static const char *monitor_with(const char *events)
{
    return text_of(context_of(run_json(0,
                                       ON_STAND_IN "LD_LIBRARY_PATH=" STAND_INS ":" STAND_INS
                                                   "/amd_smi STAND_IN_AMD_SMI=%s " ONE_ROW,
                                       "gfx942", events)),
                   "monitor");
}

TEST(amd_smi_comes_first_and_rocm_smi_serves_where_that_fails)
{
    assert_string_equal(monitor_with("nothing"), "amd_smi");
    assert_string_equal(monitor_with("no_driver"), "rocm_smi");
    assert_string_equal(monitor_with("no_address"), "rocm_smi");
}

TEST(the_peak_bandwidth_is_the_data_sheets_or_unknown)
{
    const double expected[] = {1.6e12, 5.3e12, 0, 0, 8e12};
    for (size_t i = 0; i < WG_LENGTH(gpus); ++i)
        assert_near(number_of(context_of(run_json(0, ON_STAND_IN ONE_ROW, gpus[i])),
                              "device_peak_bytes_per_second"),
                    expected[i], 0.03 * expected[i]);
}

TEST(a_flush_covers_the_cache_behind_the_l2)
{
    assert_contains(run(ON_STAND_IN ONE_ROW, "gfx942").err, "filled 512 MiB");
    assert_contains(run(ON_STAND_IN ONE_ROW, "gfx950").err, "filled 512 MiB");
    assert_contains(run(ON_STAND_IN ONE_ROW, "gfx1201").err, "filled 128 MiB");
    assert_contains(run(ON_STAND_IN ONE_ROW, "gfx1030").err, "filled 256 MiB");
    assert_int_equal(count_of(run(ON_STAND_IN ONE_ROW " --l2=warm", "gfx942").err, "filled"), 0);
}

static void assert_marks(const char *gpu, const char *event, bool is_throttled, bool is_shared)
{
    const json_t *row = row_at(run_json(0, ON_STAND_IN "STAND_IN_SMI=%s " ONE_ROW, gpu, event), 0);
    assert_int_equal(has_mark(row, "throttled"), is_throttled);
    assert_int_equal(has_mark(row, "shared_gpu"), is_shared);
}

TEST(smi_marks_only_what_happens_to_this_gpu_in_this_run)
{
    assert_marks("gfx90a", "nothing", false, false);
    assert_marks("gfx90a", "neighbour", false, true);
    assert_marks("gfx90a", "status_bit_1", true, false);
    assert_marks("gfx1201", "status_bit_1", false, false);
    assert_marks("gfx942", "old_residency", false, false);
    assert_marks("gfx942", "new_residency", true, false);
    const json_t *report = run_json(0, ON_STAND_IN "STAND_IN_SMI=no_driver " ONE_ROW, "gfx90a");
    assert_true(json_is_null(json_object_get(context_of(report), "monitor")));
}

TEST(a_breakdown_has_the_energy_and_says_why_it_has_no_kernels)
{
    const outcome ran =
        run(ON_STAND_IN "STAND_IN_SMI=energy " ONE_ROW " --breakdown --benchmark_format=json",
            "gfx90a");
    assert_int_equal(ran.status, 0);
    assert_int_equal(count_of(ran.err, "cannot be traced on an AMD GPU"), 1);
    const json_t *row = row_at(parse_json(ran.out), 0);
    assert_null(json_object_get(row, "kernels"));
    assert_near(number_of(row, "gpu_median"), 1000, 1e-6);
    assert_near(number_of(row, "joules_per_item"), 200 * 15e-6 / 100, 1e-9);
}

TEST(a_profile_marks_its_launch_with_roctx)
{
    assert_contains(run(ON_STAND_IN ONE_ROW " --profile", "gfx90a").err,
                    "resume [scan,exclusive_sum,int32_t,100,read] pause\n");
}

/* Shared memory is sized at launch, so the compiler's report cannot show this. */
TEST(every_default_case_launches_within_the_gpus_limits)
{
    for (size_t i = 0; i < WG_LENGTH(gpus); ++i) {
        for (size_t j = 0; j < WG_LENGTH(programs); ++j) {
            const outcome ran = run(ON_STAND_IN "%s --benchmark_dry_run --benchmark_format=json",
                                    gpus[i], programs[j]);
            const json_t *report = parse_json(ran.out);
            /* A refused launch would abort the run. A checker may well object to no result. */
            assert_string_equal(text_of(report, "outcome"), "complete");
            assert_true(row_count(report) > 0);
            assert_int_equal(count_of(ran.out, "skip_message"), 0);
            assert_int_equal(count_of(ran.err, "cooperative launch"), 0);
        }
    }
}

TEST(cooperative_launches_come_on_request_where_the_gpu_has_them)
{
    for (size_t i = 0; i < WG_LENGTH(gpus); ++i) {
        const outcome ran =
            run(ON_STAND_IN "WARPGAUGE_COOPERATIVE_LAUNCH=1 bench_topk -a impl=native "
                            "--benchmark_dry_run --benchmark_format=json",
                gpus[i]);
        const bool has_them = strcmp(gpus[i], "gfx1201") != 0;
        assert_string_equal(text_of(parse_json(ran.out), "outcome"), "complete");
        assert_int_equal(count_of(ran.err, "cooperative launch") > 0, has_them);
        assert_int_equal(
            json_is_true(json_object_get(context_of(parse_json(ran.out)), "cooperative_launch")),
            has_them);
    }
    assert_refused(run(ON_STAND_IN "WARPGAUGE_COOPERATIVE_LAUNCH=on " ONE_ROW, "gfx942"), 3,
                   "must be 0 or 1");
}

TEST(a_cooperative_launch_is_refused_where_a_capture_would_miss_it)
{
    if (HIP_VERSION_MAJOR >= 7) {
        print_message("this ROCm captures cooperative launches\n");
        skip();
    }
    const outcome ran =
        run(ON_STAND_IN
            "WARPGAUGE_COOPERATIVE_LAUNCH=1 STAND_IN_CAPTURE=1 bench_scan -a impl=native -a "
            "elements=2^16 -a input_type=int32 --benchmark_dry_run",
            "gfx90a");
    assert_contains(ran.out, "needs ROCm 7");
    assert_int_equal(count_of(ran.err, "cooperative launch\n"), 0);
}

TEST(the_sorted_needles_baseline_launches_within_the_gpus_limits)
{
    const outcome ran = run(ON_STAND_IN "bench_vectorized_search -a impl=vendor_sorted_needles "
                                        "--benchmark_dry_run --benchmark_format=json",
                            "gfx90a");
    assert_string_equal(text_of(parse_json(ran.out), "outcome"), "complete");
    assert_contains(ran.out, "rocPRIM radix sort + binary search");
    assert_int_equal(count_of(ran.out, "skip_message"), 0);
}

TEST(make_builds_for_the_gpus_that_rocminfo_shows)
{
    write_text("nvidia-smi", "#!/bin/sh\nexit 9\n");
    write_text("rocminfo",
               "#!/bin/sh\n"
               "echo '  Name:                    AMD EPYC 7763 64-Core Processor'\n"
               "echo '  Name:                    gfx908                             '\n"
               "echo '      Name:                    amdgcn-amd-amdhsa--gfx908:xnack-'\n");
    const outcome planned = run(
        "chmod +x nvidia-smi rocminfo; env -i PATH=\"$PWD:$PATH\" make -n -C \"$REPOSITORY\" test");
    assert_int_equal(planned.status, 0);
    assert_contains(planned.out, " --offload-arch=gfx908 -std");
    assert_contains(planned.out, "WARPGAUGE_BUILD=build/hip  build/hip/tests/device/test_sort");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_gpu_programs_list_their_cases_and_refuse_to_run),
        cmocka_unit_test(the_context_describes_the_gpu),
        cmocka_unit_test(a_gpu_without_a_name_of_its_own_is_known_by_its_pci_id),
        cmocka_unit_test(amd_smi_comes_first_and_rocm_smi_serves_where_that_fails),
        cmocka_unit_test(the_peak_bandwidth_is_the_data_sheets_or_unknown),
        cmocka_unit_test(a_flush_covers_the_cache_behind_the_l2),
        cmocka_unit_test(smi_marks_only_what_happens_to_this_gpu_in_this_run),
        cmocka_unit_test(a_breakdown_has_the_energy_and_says_why_it_has_no_kernels),
        cmocka_unit_test(a_profile_marks_its_launch_with_roctx),
        cmocka_unit_test(every_default_case_launches_within_the_gpus_limits),
        cmocka_unit_test(cooperative_launches_come_on_request_where_the_gpu_has_them),
        cmocka_unit_test(a_cooperative_launch_is_refused_where_a_capture_would_miss_it),
        cmocka_unit_test(the_sorted_needles_baseline_launches_within_the_gpus_limits),
        cmocka_unit_test(make_builds_for_the_gpus_that_rocminfo_shows),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
