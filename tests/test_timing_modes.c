/* Batches, graphs, fresh inputs, and the other conditions that a user can ask for. */
#include "support/program.h"
#include "support/test.h"

#define SCRIPTED "bench_scripted --benchmark_min_warmup_time=0 -a impl=native "
#define PLANTED "bench_planted --benchmark_min_warmup_time=0 --benchmark_min_time=4x "

static const char *trace_of(const char *settings, const char *options)
{
    const outcome traced = run("TRACE=1 %s " SCRIPTED "%s", settings, options);
    require(traced.status == 0, "%s", traced.err);
    return traced.err;
}

static bool is_verified(const json_t *report, size_t row)
{
    return json_is_true(json_object_get(row_at(report, row), "verified"));
}

TEST(a_batch_runs_back_to_back_and_gives_the_time_of_one_launch)
{
    /* A trial of two launches takes 1 ms, so four fill a batch. */
    assert_string_equal(trace_of("GPU_US=1000", "--launch=batch --benchmark_min_time=2x"),
                        "HRn"
                        "H(nnR)"
                        "n"
                        "H(nnRnn)"
                        "H(nnRnn)");
    const json_t *row =
        row_at(run_json(0, "GPU_US=1000 " SCRIPTED "--launch=batch --benchmark_min_time=2.5ms"), 0);
    assert_near(number_of(row, "gpu_median"), 250, 1e-6);
    assert_near(number_of(row, "iterations"), 3, 0);
    assert_int_equal(count_of(trace_of("GPU_US=0", "--launch=batch --benchmark_min_time=1x"), "n"),
                     4 + 1000);
}

TEST(a_batch_skips_a_case_that_needs_a_reset)
{
    const json_t *report =
        run_json(0, PLANTED "--launch=batch -a impl=native -a subalgo=in_place,out_of_place");
    assert_contains(text_of(row_at(report, 0), "skip_message"), "need a reset between them");
    assert_true(is_verified(report, 1));
}

TEST(a_graph_is_captured_once_and_replayed_after_each_flush)
{
    assert_string_equal(trace_of("", "--launch=graph --benchmark_min_time=2x"), "HRn"
                                                                                "CGn"
                                                                                "FH(Gn)R"
                                                                                "FH(Gn)R");
    const json_t *report = run_json(0, "UNCAPTURABLE=1 " SCRIPTED "--launch=graph");
    assert_string_equal(text_of(row_at(report, 0), "skip_message"),
                        "cannot be captured in a graph: it waits for the device");
}

TEST(fresh_inputs_catch_a_cached_result)
{
    static const char *const launches[] = {"graph", "batch", "single"};
    for (size_t i = 0; i < WG_LENGTH(launches); ++i) {
        const char *command = PLANTED "-a impl=reuses_scratch,remembers_by_address,native";
        const json_t *same = run_json(0, "%s --launch=%s", command, launches[i]);
        assert_true(is_verified(same, 0) && is_verified(same, 1));
        const json_t *fresh = run_json(1, "%s --launch=%s --inputs=fresh", command, launches[i]);
        assert_contains(text_of(row_at(fresh, 0), "error_message"), "on rotating input 2 of ");
        assert_contains(text_of(row_at(fresh, 1), "error_message"), "launches on another input");
        assert_true(is_verified(fresh, 2));
    }
}

TEST(graphs_outlive_another_rows_wrong_result)
{
    const json_t *report =
        run_json(1, PLANTED "--launch=graph --inputs=fresh -a impl=native,modifies_input,vendor "
                            "-a subalgo=in_place --benchmark_repetitions=2 "
                            "--benchmark_report_aggregates_only");
    assert_true(is_verified(report, 0) && !is_verified(report, 4) && is_verified(report, 5));
}

TEST(every_benchmark_is_right_in_every_mode)
{
    static const char *const programs[] = {
        "bench_sort -a subalgo=pairs,segmented -a segments=uniform:1:64 -a entropy=1",
        "bench_scan -a impl=all,copy", "bench_merge -a entropy=1"};
    static const char *const modes[] = {"--launch=graph --inputs=fresh --check_streams --reset_l2",
                                        "--launch=batch --inputs=fresh --breakdown"};
    for (size_t i = 0; i < WG_LENGTH(programs) * WG_LENGTH(modes); ++i) {
        const json_t *report =
            run_json(0, "%s %s -a input_type=int32 -a elements=300 --benchmark_dry_run",
                     programs[i / WG_LENGTH(modes)], modes[i % WG_LENGTH(modes)]);
        assert_true(is_verified(report, 0));
    }
}

TEST(work_on_another_stream_fails_the_row_on_request)
{
    const char *command = SCRIPTED "--benchmark_min_time=2x";
    assert_true(is_verified(run_json(0, "%s --check_streams", command), 0));
    assert_true(is_verified(run_json(0, "%s --check_streams -a subalgo=in_place", command), 0));
    assert_true(is_verified(run_json(0, "STRAYS=late %s", command), 0));
    assert_contains(
        text_of(row_at(run_json(1, "STRAYS=late %s --check_streams", command), 0), "error_message"),
        "left work running on another stream");
    assert_true(is_verified(run_json(0, "STRAYS=early %s", command), 0));
    assert_contains(text_of(row_at(run_json(1, "STRAYS=early %s --check_streams", command), 0),
                            "error_message"),
                    "on another stream");
}

TEST(persisting_lines_are_reset_before_each_flush)
{
    assert_string_equal(trace_of("", "--reset_l2 --benchmark_min_time=2x"), "HRn"
                                                                            "PFH(n)R"
                                                                            "PFH(n)R");
}

TEST(a_case_waits_until_the_temperature_is_steady)
{
    const char *options = "--steady_temperature --benchmark_min_time=1x";
    assert_string_equal(trace_of("CELSIUS=70,60,50,49,50,49,49", options), "HRTTTTTTnFH(n)R");
    const char *restless = trace_of("CELSIUS=70,60 SENSOR_SECONDS=20", options);
    assert_contains(restless, "HRTTTnFH(n)R");
    assert_contains(restless, "still changed after 60 s");
    assert_contains(trace_of("", options), "temperature cannot be read");
}

TEST(options_that_contradict_each_other_are_refused)
{
    assert_refused(run(SCRIPTED "--launch=batch --l2=cold"), 2, "no flush between");
    assert_refused(run(SCRIPTED "--launch=batch --reset_l2"), 2, "needs a cold L2");
    assert_refused(run(SCRIPTED "--launch=batch --profile"), 2, "marks one launch");
    assert_refused(run(SCRIPTED "--inputs=fresh --input=items=a.npy"), 2, "cannot go with --input");
    assert_refused(run(SCRIPTED "--inputs=fresh --dump=here"), 2, "--dump writes one input");
    assert_refused(run(SCRIPTED "--launch=stream"), 2, "single, batch");
}

TEST(each_mode_has_its_own_name_and_history)
{
    static const char *const modes[][2] = {
        {"--launch=single --inputs=same --check-streams", "cold_l2,held_stream"},
        {"--launch=batch", "warm_l2,held_stream,batch_launch"},
        {"--launch=graph", "cold_l2,held_stream,graph_launch"},
        {"--inputs=fresh", "cold_l2,held_stream,fresh_inputs"},
        {"--launch=graph --inputs=fresh --reset-l2 --steady-temperature",
         "cold_l2,held_stream,graph_launch,fresh_inputs,reset_l2,steady_temperature"}};
    write_text("suite.yaml", "benchmark_min_time: 3x\nbenchmarks: [scripted]\n");
    for (size_t i = 0; i < WG_LENGTH(modes); ++i) {
        /* Each is slower than the one before, which a shared history would not let pass. */
        const outcome ran =
            run("GPU_US=%zu warpgauge run suite.yaml --db modes.db --out %zu.json %s",
                (size_t)1000 << 3 * i, i, modes[i][0]);
        require(ran.status == 0, "%s%s", ran.out, ran.err);
        assert_contains(ran.out, "2 new");
        const json_t *stored = parse_json(run("cat %zu.json", i).out);
        assert_string_equal(text_of(context_of(stored), "timing_mode"), modes[i][1]);
    }
    assert_refused(run("warpgauge compare 0.json 2.json"), 2, "timing mode");
    assert_contains(run(SCRIPTED "--launch=graph --inputs=fresh --benchmark_dry_run").out,
                    "cold L2, graph_launch, fresh_inputs, ");

    write_text("suite.yaml", "launch: graph\ninputs: fresh\nreset_l2: true\ncheck_streams: true\n"
                             "steady_temperature: true\nbenchmark_min_time: 3x\n"
                             "benchmarks: [scripted]\n");
    assert_int_equal(run("GPU_US=9e7 warpgauge run suite.yaml --db modes.db").status, 1);
    assert_contains(run("warpgauge explain --db modes.db").out,
                    "--launch=graph --inputs=fresh --reset_l2 --steady_temperature");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_runs_back_to_back_and_gives_the_time_of_one_launch),
        cmocka_unit_test(a_batch_skips_a_case_that_needs_a_reset),
        cmocka_unit_test(a_graph_is_captured_once_and_replayed_after_each_flush),
        cmocka_unit_test(fresh_inputs_catch_a_cached_result),
        cmocka_unit_test(graphs_outlive_another_rows_wrong_result),
        cmocka_unit_test(every_benchmark_is_right_in_every_mode),
        cmocka_unit_test(work_on_another_stream_fails_the_row_on_request),
        cmocka_unit_test(persisting_lines_are_reset_before_each_flush),
        cmocka_unit_test(a_case_waits_until_the_temperature_is_steady),
        cmocka_unit_test(options_that_contradict_each_other_are_refused),
        cmocka_unit_test(each_mode_has_its_own_name_and_history),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
