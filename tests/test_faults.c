/* Wrong kernels, failing devices, signals and full disks. */
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/device.h"
#include "support/program.h"
#include "support/test.h"

#define PLANTED "bench_planted --benchmark_min_time=3x "

#ifdef __SANITIZE_ADDRESS__
enum { IS_SANITIZED = true };
#else
enum { IS_SANITIZED = false };
#endif

static bool is_verified(const json_t *row)
{
    return json_is_true(json_object_get(row, "verified"));
}

TEST(a_wrong_kernel_fails_without_a_time_and_its_rival_runs)
{
    static const char *const faults[][2] = {
        {"skips_last_tile", "result[768] is wrong"},
        {"writes_past_end", "past the end of result"},
        {"writes_before_start", "before the start of result"},
        {"overruns_scratch", "past the end of scratch"},
        {"modifies_input", "modified its input items"},
        {"works_only_once", "result[0] is wrong"},
        {"reuses_scratch", "after launches on another input: result[0] is wrong"}};
    for (size_t i = 0; i < WG_LENGTH(faults); ++i) {
        const json_t *report =
            run_json(1, "SECOND_INPUT=1 " PLANTED "-a impl=native,%s,vendor", faults[i][0]);
        const json_t *failed = row_at(report, 1);
        assert_contains(text_of(failed, "error_message"), faults[i][1]);
        assert_true(json_is_true(json_object_get(failed, "error_occurred")));
        assert_false(is_verified(failed) || json_object_get(failed, "speedup"));
        assert_true(json_is_null(json_object_get(failed, "gpu_median")));
        assert_near(number_of(failed, "real_time"), 0, 0);
        assert_true(is_verified(row_at(report, 0)) && is_verified(row_at(report, 2)));
    }
}

/* A program from before that check may keep its reference from one `setup` to the next. */
TEST(only_a_benchmark_that_asks_gets_a_second_input)
{
    assert_true(is_verified(row_at(run_json(0, PLANTED "-a impl=reuses_scratch"), 0)));
    const char *traced = "TRACE=1 bench_scripted --benchmark_dry_run";
    assert_string_equal(run("%s", traced).err, "HRnvFH(n)RFH(v)R");
    assert_string_equal(run("SECOND_INPUT=1 %s", traced).err, "HRnvFH(n)RFH(v)Rnv");
}

TEST(outputs_that_change_between_launches_fail_a_benchmark_that_asks)
{
    static const char *const modes[] = {"same", "fresh"};
    for (size_t i = 0; i < WG_LENGTH(modes); ++i) {
        const json_t *report = run_json(1,
                                        "ONLY_SAME_BITS=1 SECOND_INPUT=1 " PLANTED
                                        "-a impl=native,works_only_once --inputs=%s",
                                        modes[i]);
        assert_true(is_verified(row_at(report, 0)));
        assert_contains(text_of(row_at(report, 1), "error_message"), "have other bits than");
    }
}

TEST(every_sample_of_an_in_place_kernel_starts_from_the_input)
{
    assert_true(is_verified(row_at(run_json(0, PLANTED "-a subalgo=in_place -a impl=native"), 0)));
    assert_true(is_verified(
        row_at(run_json(0, PLANTED "-a subalgo=in_place -a impl=native --l2=warm"), 0)));
}

TEST(what_does_not_fit_is_skipped_and_the_rest_run)
{
    const json_t *report = run_json(0, PLANTED "-a impl=native -a elements=2^45,100");
    assert_true(json_is_true(json_object_get(row_at(report, 0), "skipped")));
    assert_contains(text_of(row_at(report, 0), "skip_message"), "needs 281474976710656 bytes");
    assert_contains(text_of(row_at(report, 0), "skip_message"), "are free");
    assert_true(is_verified(row_at(report, 1)));

    report = run_json(0, PLANTED "-a impl=needs_huge_scratch,only_for_doubles,declines,vendor");
    assert_contains(text_of(row_at(report, 0), "skip_message"), "scratch needs");
    assert_contains(text_of(row_at(report, 1), "skip_message"), "not implemented");
    assert_contains(text_of(row_at(report, 2), "skip_message"), "too many items");
    assert_true(is_verified(row_at(report, 3)));
}

TEST(a_device_fault_leaves_valid_output_with_the_finished_rows)
{
    const json_t *context = context_of(run_json(0, PLANTED "-a impl=native"));
    if (strncmp(text_of(context, "device_architecture"), "gfx", 3) == 0) {
        print_message("ROCm aborts the process on a memory fault\n");
        skip();
    }
    const json_t *report =
        run_json(3, PLANTED "-a impl=faults -a elements=10,2000,20 --benchmark_out=fault.json");
    assert_int_equal(row_count(report), 2);
    assert_true(is_verified(row_at(report, 0)));
    assert_contains(text_of(row_at(report, 1), "error_message"), "illegal memory access");
    assert_int_equal(row_count(parse_json(read_text("fault.json"))), 2);
}

TEST(an_emulator_that_runs_out_of_memory_exits_3)
{
    if (!wg_linked_backend()->is_emulated || IS_SANITIZED) {
        print_message("only the emulator, and without sanitizers, starts under such a limit\n");
        skip();
    }
    const outcome ended = run(
        "ulimit -v 100000; bench_sort --benchmark_dry_run -a elements=2^16 -a input_type=int32");
    assert_int_equal(ended.status, 3);
    assert_contains(ended.err, "out of host memory");
}

TEST(a_missing_device_leaves_the_old_file)
{
    write_text("old.json", "old");
    assert_refused(run(PLANTED "--device 99 --benchmark_out=old.json"), 3, "device 99");
    assert_string_equal(read_text("old.json"), "old");
}

static outcome signal_after_first_row(int number, const char *command)
{
    const pid_t process = start(command);
    for (int waits = 0; waits < 6000 && !strstr(read_text("stdout"), "\"verified\""); ++waits)
        usleep(10000);
    kill(process, number);
    return finish(process);
}

#define SIGNALLED "exec " PLANTED "--benchmark_format=json --benchmark_out=signal.json "
/* The first case is too large, and so has its row at once. The second never ends. */
#define ENDLESS SIGNALLED "-a impl=native -a elements=2^45,10 --benchmark_min_time=99999999x"

static void assert_interrupted(int number, const char *command)
{
    write_text("signal.json", "old");
    const outcome ended = signal_after_first_row(number, command);
    assert_int_equal(ended.status, 128 + number);
    assert_contains(ended.err, "only the rows that had finished");
    const json_t *reports[] = {parse_json(ended.out), parse_json(read_text("signal.json"))};
    for (size_t i = 0; i < WG_LENGTH(reports); ++i) {
        assert_int_equal(row_count(reports[i]), 1);
        assert_string_equal(text_of(reports[i], "outcome"), "interrupted");
    }
}

TEST(a_signal_leaves_valid_output_with_the_finished_rows)
{
    assert_interrupted(SIGINT, ENDLESS);
    assert_interrupted(SIGTERM, ENDLESS);
    if (signal(SIGHUP, SIG_DFL) != SIG_ERR)
        assert_interrupted(SIGHUP, ENDLESS);
    assert_interrupted(SIGTERM, SIGNALLED "-a impl=hangs -a elements=10,2000");
}

TEST(a_signal_ends_a_run_whose_stdout_is_blocked)
{
    /* The pipe's only reader is the program itself, which never reads. */
    const pid_t process =
        start("mkfifo pipe; exec bench_planted -a impl=native -a elements=1:1000:1 "
              "--benchmark_dry_run --name_format=json --benchmark_out=piped.json 1<>pipe");
    char wait_channel[64];
    snprintf(wait_channel, sizeof wait_channel, "/proc/%d/wchan", process);
    for (int waits = 0; waits < 1000 && !strstr(read_text(wait_channel), "pipe_write"); ++waits)
        usleep(10000);
    kill(process, SIGTERM);
    assert_true(finish(process).status > 128);
    assert_in_range(row_count(parse_json(read_text("piped.json"))), 1, 999);
}

TEST(the_output_file_keeps_apart_from_the_standard_streams)
{
    assert_int_equal(
        run(PLANTED "-a impl=native -a elements=1,2 --benchmark_out=closed.json 2>&-").status, 0);
    assert_int_equal(row_count(parse_json(read_text("closed.json"))), 2);
    assert_int_equal(run(PLANTED "-a impl=native --benchmark_out=closed.json >&-").status, 3);
    assert_int_equal(row_count(parse_json(read_text("closed.json"))), 2);

    const char *log =
        run("echo earlier; " PLANTED "-a impl=native --benchmark_out=/dev/stdout; echo later").out;
    assert_contains(log, "earlier\n");
    assert_contains(log, "\"outcome\": \"complete\"\n}\nlater\n");
}

TEST(a_killed_run_leaves_the_old_file)
{
    write_text("signal.json", "old");
    assert_int_equal(signal_after_first_row(SIGKILL, ENDLESS).status, 128 + SIGKILL);
    assert_string_equal(read_text("signal.json"), "old");
}

TEST(a_full_disk_exits_3_and_leaves_the_old_file)
{
    const outcome to_stdout = run(PLANTED "-a impl=native >/dev/full");
    assert_refused(to_stdout, 3, "cannot write standard output: No space left");
    assert_refused(run(PLANTED "--benchmark_list_tests >/dev/full"), 3, "standard output");

    write_text("full.json", "old");
    const outcome to_file = run("ulimit -f 4; " PLANTED "-a impl=native -a elements=1:40:1 "
                                "--benchmark_out=full.json >/dev/null");
    assert_refused(to_file, 3, "cannot write full.json: File too large");
    assert_string_equal(read_text("full.json"), "old");
    assert_string_equal(run("ls full.json*").out, "full.json\n");
}

TEST(the_output_file_is_created_or_refused_before_measuring)
{
    run_json(0, PLANTED "-a impl=native --benchmark_out=new/dir/r.json");
    assert_int_equal(row_count(parse_json(read_text("new/dir/r.json"))), 1);
    assert_refused(run(PLANTED "--benchmark_out=new/dir/r.json/x"), 3, "Not a directory");
    assert_refused(run(PLANTED "--benchmark_out=new/dir"), 3, "Is a directory");
}

TEST(replacing_a_file_keeps_its_link_and_mode)
{
    run("echo old >target; chmod 640 target; ln -s target link");
    run_json(0, PLANTED "-a impl=native --benchmark_out=link");
    assert_int_equal(row_count(parse_json(read_text("target"))), 1);
    struct stat info;
    assert_int_equal(stat("target", &info), 0);
    assert_int_equal(info.st_mode & 0777, 0640);
}

TEST(a_device_without_cooperative_launches_gets_the_same_answers)
{
    const char *const programs[] = {"bench_scan -a subalgo=exclusive_sum,by_key", "bench_topk"};
    for (size_t i = 0; i < WG_LENGTH(programs); ++i) {
        const json_t *report = run_json(
            0,
            "WARPGAUGE_COOPERATIVE_LAUNCH=0 WARPGAUGE_WAVE_WIDTH=64 %s -a input_type=int32 "
            "-a elements=40000 --benchmark_dry_run",
            programs[i]);
        assert_true(row_count(report) > 0);
        for (size_t row = 0; row < row_count(report); ++row)
            assert_true(is_verified(row_at(report, row)));
    }
    assert_refused(run("WARPGAUGE_COOPERATIVE_LAUNCH=no bench_scan"), 3, "must be 0 or 1");
}

TEST(lazy_loading_and_blocking_launches_finish)
{
    require_gpu();
    const char *search = "bench_vectorized_search -a elements=2^16 --benchmark_min_time=3x";
    const char *blocking = "CUDA_LAUNCH_BLOCKING=1 AMD_SERIALIZE_KERNEL=3";
    assert_false(has_mark(row_at(run_json(0, "CUDA_MODULE_LOADING=LAZY %s", search), 0), "unheld"));
    assert_true(has_mark(row_at(run_json(0, "%s %s", blocking, search), 0), "unheld"));
}

TEST(a_kernel_that_waits_for_the_device_is_marked)
{
    require_gpu();
    const json_t *report = run_json(0, PLANTED "-a impl=synchronizes,vendor");
    assert_true(has_mark(row_at(report, 0), "unheld"));
    assert_false(has_mark(row_at(report, 1), "unheld"));
}

TEST(another_process_on_the_gpu_is_marked)
{
    require_gpu();
    wg_device other = {0};
    assert_null(wg_linked_backend()->open(0, &other));
    const json_t *report = run_json(0, PLANTED "-a impl=native");
    wg_linked_backend()->close();
    assert_int_equal(has_mark(row_at(report, 0), "shared_gpu"), other.monitor != NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_kernel_fails_without_a_time_and_its_rival_runs),
        cmocka_unit_test(only_a_benchmark_that_asks_gets_a_second_input),
        cmocka_unit_test(outputs_that_change_between_launches_fail_a_benchmark_that_asks),
        cmocka_unit_test(every_sample_of_an_in_place_kernel_starts_from_the_input),
        cmocka_unit_test(what_does_not_fit_is_skipped_and_the_rest_run),
        cmocka_unit_test(a_device_fault_leaves_valid_output_with_the_finished_rows),
        cmocka_unit_test(an_emulator_that_runs_out_of_memory_exits_3),
        cmocka_unit_test(a_missing_device_leaves_the_old_file),
        cmocka_unit_test(a_signal_leaves_valid_output_with_the_finished_rows),
        cmocka_unit_test(a_signal_ends_a_run_whose_stdout_is_blocked),
        cmocka_unit_test(the_output_file_keeps_apart_from_the_standard_streams),
        cmocka_unit_test(a_killed_run_leaves_the_old_file),
        cmocka_unit_test(a_full_disk_exits_3_and_leaves_the_old_file),
        cmocka_unit_test(the_output_file_is_created_or_refused_before_measuring),
        cmocka_unit_test(replacing_a_file_keeps_its_link_and_mode),
        cmocka_unit_test(a_device_without_cooperative_launches_gets_the_same_answers),
        cmocka_unit_test(lazy_loading_and_blocking_launches_finish),
        cmocka_unit_test(a_kernel_that_waits_for_the_device_is_marked),
        cmocka_unit_test(another_process_on_the_gpu_is_marked),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
