/* The AMD monitor, against a stand-in for AMD SMI. */
#include <dlfcn.h>

#include "backends/gpu/monitor.h"
#include "support/test.h"

#define WHOLE_GPU "0001:C3:00.0"

static wg_device device;

static void let_happen(const char *events)
{
    setenv("STAND_IN_AMD_SMI", events, 1);
}

static void open_monitor(const char *address, const char *events)
{
    wg_close_monitor();
    let_happen(events);
    device = strstr(events, "radeon") ? (wg_device){.architecture = "gfx1201", .driver = "unknown"}
                                      : (wg_device){.architecture = "gfx942", .driver = "unknown"};
    wg_open_monitor(address, &device);
}

static uint32_t marks_after(const char *events)
{
    let_happen(events);
    return wg_monitor_marks();
}

TEST(it_reads_the_driver_the_energy_and_the_temperature)
{
    double value = 0;
    open_monitor(WHOLE_GPU, "");
    assert_string_equal(device.monitor, "amd_smi");
    assert_string_equal(device.driver, "6.16.6");
    assert_true(wg_monitor_energy(&value));
    assert_near(value, 122, 1e-9);
    assert_true(wg_monitor_temperature(&value));
    assert_near(value, 61, 1e-9);
    open_monitor(WHOLE_GPU, "radeon no_hotspot long_version");
    assert_int_equal(strlen(device.driver), sizeof device.driver - 1);
    assert_false(wg_monitor_energy(&value));
    assert_true(wg_monitor_temperature(&value));
    assert_near(value, 48, 1e-9);
}

TEST(it_marks_only_what_happens_in_this_run)
{
    open_monitor(WHOLE_GPU, "");
    assert_int_equal(marks_after(""), 0);
    assert_int_equal(marks_after("power_limit"), WG_MARK_THROTTLED);
    assert_int_equal(marks_after("hot_memory"), WG_MARK_THROTTLED);
    assert_int_equal(marks_after("neighbour"), WG_MARK_SHARED_GPU);
    open_monitor(WHOLE_GPU, "radeon");
    assert_int_equal(marks_after("radeon"), 0);
    assert_int_equal(marks_after("radeon power_limit"), WG_MARK_THROTTLED);
}

TEST(the_metrics_of_an_unknown_release_are_not_read)
{
    static const char *const releases[] = {"future_release", "no_release"};
    for (size_t i = 0; i < WG_LENGTH(releases); ++i) {
        open_monitor(WHOLE_GPU, releases[i]);
        assert_string_equal(device.monitor, "amd_smi");
        assert_int_equal(marks_after(""), 0);
        assert_int_equal(marks_after("power_limit neighbour"), WG_MARK_SHARED_GPU);
    }
}

TEST(a_partition_has_its_own_processes_and_the_sensors_of_the_whole_gpu)
{
    double value = 0;
    open_monitor("0000:c3:00.2", "");
    assert_int_equal(marks_after(""), WG_MARK_SHARED_GPU);
    open_monitor("0000:c3:00.3", "");
    assert_int_equal(marks_after(""), 0);
    assert_int_equal(marks_after("power_limit"), WG_MARK_THROTTLED);
    assert_true(wg_monitor_temperature(&value));
    assert_false(wg_monitor_energy(&value));
}

TEST(partitions_of_one_address_are_never_called_shared)
{
    open_monitor("0000:c3:00.0", "high_bits");
    assert_int_equal(marks_after("high_bits neighbour power_limit"), WG_MARK_THROTTLED);
}

/* The stand-in writes its answers even when it fails. */
TEST(a_call_that_fails_says_nothing)
{
    static const char *const failures[] = {"unsupported neighbour power_limit",
                                           "forbidden neighbour power_limit"};
    for (size_t i = 0; i < WG_LENGTH(failures); ++i) {
        double value = 0;
        open_monitor(WHOLE_GPU, failures[i]);
        assert_string_equal(device.driver, "unknown");
        assert_int_equal(wg_monitor_marks(), 0);
        assert_false(wg_monitor_energy(&value));
        assert_false(wg_monitor_temperature(&value));
        /* Counters that can be read only later have not grown. */
        assert_int_equal(marks_after(""), 0);
    }
}

TEST(without_the_gpu_there_is_no_monitor_and_the_library_is_shut_down)
{
    static const char *const cases[][2] = {{WHOLE_GPU, "no_driver"},
                                           {WHOLE_GPU, "no_sockets"},
                                           {WHOLE_GPU, "no_address"},
                                           {"0002:c3:00.0", ""},
                                           {"c3:00", ""},
                                           {"", ""}};
    const int *open_count = dlsym(dlopen("libamd_smi.so", RTLD_NOW), "stand_in_open_count");
    require(open_count, "%s", "libamd_smi.so is not the stand-in");
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        double value = 0;
        open_monitor(cases[i][0], cases[i][1]);
        assert_null(device.monitor);
        assert_int_equal(*open_count, 0);
        assert_int_equal(marks_after("neighbour"), 0);
        assert_false(wg_monitor_energy(&value) || wg_monitor_temperature(&value));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_reads_the_driver_the_energy_and_the_temperature),
        cmocka_unit_test(it_marks_only_what_happens_in_this_run),
        cmocka_unit_test(the_metrics_of_an_unknown_release_are_not_read),
        cmocka_unit_test(a_partition_has_its_own_processes_and_the_sensors_of_the_whole_gpu),
        cmocka_unit_test(partitions_of_one_address_are_never_called_shared),
        cmocka_unit_test(a_call_that_fails_says_nothing),
        cmocka_unit_test(without_the_gpu_there_is_no_monitor_and_the_library_is_shut_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
