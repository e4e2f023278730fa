/* `warpgauge tune` on bench_tunable, whose times and faults follow from a variant's threads. */
#include <stdio.h>
#include <unistd.h>

#include "support/nights.h"
#include "support/rankings.h"
#include "support/test.h"

#define BRUTE "tune r.yaml --search=brute --top 100"

/* What a copy of the tree's policies, made with these variables, gives the scan of int32 and int64.
 */
static const char *built_policies(const char *variables)
{
    write_text("probe.c", "#include <stdio.h>\n#include <warpgauge/types.h>\n"
                          "#include \"scan/policy.h\"\nint main(void) {\n"
                          "for (wg_type t = WG_INT32; t <= WG_INT64; ++t) printf(\"%u,%u,%u \", "
                          "wg_scan_policy_for(t)->threads, wg_scan_policy_for(t)->tile_bytes, "
                          "wg_scan_policy_for(t)->resident_min_threads); }\n");
    const outcome built = run(
        "o=build/host/obj/kernels/policies.c.o; env -i PATH=\"$PATH\" make -C tree -o libraries "
        "BACKEND=host WERROR=1 %s $o >&2 && cc -Itree/kernels -Itree/kernels/include "
        "probe.c tree/$o -o probe && ./probe",
        variables);
    return built.status == 0 ? built.out : built.err;
}

static void copy_tree(void)
{
    assert_int_equal(
        run("mkdir -p tree/build/host/bin && cp \"$(command -v warpgauge)\" "
            "tree/build/host/bin && "
            "for f in Makefile mk kernels bench_utils; do cp -R \"$REPOSITORY/$f\" tree; done")
            .status,
        0);
}

TEST(the_whole_loop_passes_over_planted_faults_and_ends_in_the_next_build)
{
    copy_tree();
    assert_string_equal(built_policies(""), "256,36864,128 256,53248,128 ");
    write_ranges("100,128,192,256,320,512,768", "49152");
    const json_t *search = search_at(tool_json(0, BRUTE " --timeout 3s"), 0);
    assert_state(search, "failures", 100, "uncompilable", "threads is no multiple of 64");
    assert_state(search, "failures", 128, "wrong", "result[63]");
    assert_state(search, "failures", 192, "crashed", "Killed");
    assert_state(search, "failures", 320, "hung", "timeout of 3 s");
    assert_state(search, "failures", 768, "skipped", "too many threads");
    assert_int_equal(json_array_size(json_object_get(search, "variants")), 3);
    assert_string_equal(text_of(first_of(search), "label"), "tpb_512.tile_49152");
    assert_string_equal(text_of(first_of(search), "state"), "confirmed");
    assert_near(number_of(first_of(search), "score"), 1.32, 1e-6);
    assert_near(number_of(first_of(search), "finals"), 3, 0);

    assert_contains(run("warpgauge tune --top 1").out,
                    "1.320000  confirmed     tpb_512.tile_49152\n");
    assert_int_equal(run("tree/build/host/bin/warpgauge tune --apply").status, 0);
    char architecture[80];
    snprintf(architecture, sizeof architecture, "GPU_ARCH='other %s'",
             text_of(search, "architecture"));
    assert_string_equal(built_policies(architecture), "512,49152,128 256,53248,128 ");
    assert_string_equal(built_policies("GPU_ARCH=other"), "256,36864,128 256,53248,128 ");
}

TEST(a_score_weighs_sizes_by_the_declared_axis)
{
    write_ranges("640,704", "32768");
    const json_t *twice = variant_in(search_at(tool_json(0, BRUTE), 0), "variants", 640);
    assert_near(number_of(twice, "score"), 1.285572, 1e-6);
    assert_near(number_of(twice, "worst"), 1, 1e-6);
    assert_near(number_of(twice, "best"), 2, 1e-6);
    assert_string_equal(text_of(twice, "best_case"), "scan,int32_t,1 << 9,native");
    static const char *const selections[] = {"-a elements=256,512", "-R '<< [89]'"};
    for (size_t i = 0; i < WG_LENGTH(selections); ++i)
        assert_near(
            number_of(
                variant_in(search_at(tool_json(0, BRUTE " %s --db %zu.db", selections[i], i), 0),
                           "variants", 704),
                "score"),
            0.980157, 1e-6);
}

TEST(only_a_gain_that_holds_up_is_applied)
{
    write_ranges("384,448,576,832,896", "32768");
    const json_t *search = search_at(tool_json(0, BRUTE " --apply -o t.h"), 0);
    assert_state(search, "failures", 384, "wrong", "scan,int32_t,22,native");
    assert_state(search, "variants", 448, "noise", NULL);
    assert_state(search, "variants", 576, "loses", "scan,int32_t,22,native: 0.200");
    assert_state(search, "variants", 832, "noise", NULL);
    assert_state(search, "variants", 896, "timed", NULL);
    assert_int_not_equal(access("t.h", F_OK), 0);

    write_ranges("512", "32768");
    assert_contains(run("warpgauge " BRUTE " --threshold 25%% --apply -o t.h").err,
                    "nothing is written");
    assert_contains(run("warpgauge " BRUTE " --apply -o t.h").err, "Wrote 1");
}

TEST(a_narrow_search_holds_out_the_other_sizes_and_hides_no_broad_one)
{
    write_ranges("512,896", "32768");
    const json_t *narrow = search_at(tool_json(0, BRUTE " -a elements=512"), 0);
    assert_state(narrow, "variants", 896, "loses", "1 << 6,native: 0.500");
    tool_json(0, BRUTE);
    tool_json(0, BRUTE " -a elements=256,512");
    static const char *const selections[] = {"-a elements=512", "-a elements=256,512",
                                             "-a elements=64", ""};
    static const size_t case_counts[] = {1, 2, 4, 4};
    for (size_t i = 0; i < WG_LENGTH(selections); ++i)
        assert_int_equal(
            json_array_size(json_object_get(
                search_at(tool_json(0, "tune r.yaml --top 1 %s", selections[i]), 0), "cases")),
            case_counts[i]);
    assert_contains(run("warpgauge tune --apply --threshold 50%% -o t.h").err,
                    "nothing is written");
}

TEST(a_variant_that_is_wrong_in_one_search_is_wrong_in_all)
{
    write_ranges("384", "32768");
    run("echo '    guards: {elements: 1024}' >>r.yaml");
    assert_state(search_at(tool_json(0, BRUTE), 0), "variants", 384, "confirmed", NULL);
    run("cp tuning.db before.db; warpgauge " BRUTE " -a elements=100");
    assert_state(search_at(tool_json(0, "tune --top 9"), 0), "failures", 384, "wrong",
                 "100,native");
    run("warpgauge " BRUTE " -a elements=100 --db other.db");
    assert_state(search_at(tool_json(0, "tune --db before.db --merge other.db"), 0), "failures",
                 384, "wrong", "100,native");
}

TEST(types_are_tuned_apart_and_other_lines_of_a_header_stay)
{
    copy_tree();
    write_ranges("512", "32768");
    run("cp " FORMATS "/tuned-1.h t.h");
    assert_string_equal(built_policies("TUNED=../t.h"), "192,24576,64 256,65536,128 ");
    const json_t *ranking = tool_json(0, BRUTE " -a input_type=int32,int8 --apply -o t.h");
    assert_string_equal(text_of(search_at(ranking, 0), "type"), "int32_t");
    assert_string_equal(text_of(search_at(ranking, 1), "type"), "int8_t");
    assert_string_equal(built_policies("TUNED=../t.h"), "512,32768,64 256,65536,128 ");
    const char *once = read_text("t.h");
    assert_contains(once, "WG_TUNED(scan, WG_INT8, threads, 512)\n");
    assert_contains(once, "/* Measured by hand. */");
    assert_contains(run("warpgauge tune --apply -o t.h").err, "further values for scan, WG_INT32");
    assert_string_equal(read_text("t.h"), once);

    write_text("t.h", "WG_TUNED(scan, WG_INT32, threads, 100)\n");
    assert_contains(built_policies("TUNED=../t.h"), "threads is no multiple of 64");
    assert_refused(run("cp \"$REPOSITORY/configs/tuning/scan.yaml\" .; warpgauge " BRUTE
                       " --apply -o scan.yaml"),
                   2, "no tuned header");
}

TEST(a_guided_search_drops_losers_and_finds_what_brute_force_does)
{
    write_ranges("64,256,512,960,1024", "16384:81920:16384");
    const json_t *search = search_at(tool_json(0, "tune r.yaml"), 0);
    assert_string_equal(text_of(first_of(search), "label"), "tpb_512.tile_49152");
    assert_int_equal(total_of(search), 25);
    assert_true(count_in(search, "dropped") >= 5);
    const json_t *whole = search_at(tool_json(0, BRUTE), 0);
    assert_int_equal(count_in(whole, "dropped"), 0);
    assert_string_equal(text_of(first_of(whole), "label"), "tpb_512.tile_49152");
}

TEST(the_budget_ends_a_search_of_any_size)
{
    write_ranges("256,512,960,1024", "1024:1047552:1024");
    run("for d in resident_min_threads resident_max_bytes; do "
        "echo \"      - {definition: $d, label: $d, range: '64:1087:1'}\"; done >>r.yaml");
    assert_contains(run("warpgauge tune -l r.yaml").out, "int32_t: 4290772992 variants");
    assert_int_equal(run("timeout 100 warpgauge tune r.yaml --budget 2s").status, 0);
    assert_contains(run("warpgauge tune r.yaml --budget 1us").err, "did not reach 1 of 1");
}

TEST(an_interrupted_search_goes_on_without_repeats)
{
    write_ranges("64,256", "1024:40960:1024");
    assert_resumes_after_a_kill(BRUTE, 45);
    assert_contains(run("warpgauge " BRUTE " --seed 5").err, ": 0 variants in");
    assert_int_equal(total_of(search_at(tool_json(0, "tune --top 1"), 0)), 80);
}

TEST(shards_and_devices_add_up_to_the_whole)
{
    write_ranges("64,128,512", "32768:49152:8192");
    size_t tried = 0;
    for (int shard = 0; shard < 2; ++shard)
        tried +=
            total_of(search_at(
                tool_json(0, BRUTE " --num-shards 2 --run_shard %d --db %d.db", shard, shard), 0)) -
            1;
    assert_int_equal(tried, 9);
    const json_t *wholes[] = {tool_json(0, "tune --merge 0.db --merge 1.db"),
                              tool_json(0, "tune --merge 1.db --merge tuning.db"),
                              tool_json(0, BRUTE " --devices 0,1,2 --db devices.db")};
    for (size_t i = 0; i < WG_LENGTH(wholes); ++i) {
        const json_t *search = search_at(wholes[i], 0);
        assert_int_equal(total_of(search), 10);
        assert_int_equal(count_in(search, "wrong"), 3);
        assert_string_equal(text_of(first_of(search), "label"), "tpb_512.tile_49152");
    }
}

TEST(our_policies_need_no_compiler)
{
    write_ranges("100,512", "32768,49152");
    assert_contains(run("CC=none FAULTY_BASE=1 warpgauge tune r.yaml --compile-only").out,
                    "2 compiled and 2 uncompilable, of 4");
    assert_int_not_equal(access("tuning.db", F_OK), 0);
    assert_contains(run("CC=none warpgauge " BRUTE).out, "2 uncompilable, 1 confirmed");
    assert_int_not_equal(access("tuning.work", F_OK), 0);
}

TEST(a_users_policy_header_needs_one_only_once)
{
    write_ranges("100,512", "32768,49152");
    run("cp \"$REPOSITORY/kernels/scan/policy.h\" own.h && sed -i 's|scan/policy|own|' r.yaml");
    assert_refused(run("CC=none warpgauge " BRUTE), 2, "none: not found");
    assert_contains(run("warpgauge tune r.yaml --compile-only").out, "2 compiled and 2 unc");
    const json_t *search =
        search_at(parse_json(run("CC=none warpgauge " BRUTE " --format=json").out), 0);
    assert_string_equal(text_of(first_of(search), "label"), "tpb_512.tile_49152");
    assert_state(search, "failures", 100, "uncompilable", "threads is no multiple of 64");
    assert_refused(run("sed -i s/tile_bytes/tile_items/ r.yaml; warpgauge " BRUTE), 2,
                   "tile_items");
}

TEST(a_users_policy_may_have_floating_fields_in_a_header_that_it_includes)
{
    write_ranges("512", "49152");
    run("sed -i 's/name: scan/name: own/; s|scan/policy|own|; s/tunable/floating_policy/' r.yaml");
    write_text("own.h",
               "#include \"rules.h\"\n#include \"fields.h\"\n#define WG_RULES_OF_own(n)\n");
    write_text("fields.h", "typedef struct { int threads; double tile_bytes; } wg_own_policy;\n");
    assert_state(search_at(tool_json(0, BRUTE), 0), "failures", 512, "unlaunchable",
                 "other values");
    run("sed -i s/int/float/ fields.h; rm tuning.db");
    const json_t *search = search_at(tool_json(0, BRUTE), 0);
    assert_true(number_of(variant_in(search, "variants", 512), "score") > 0);
    assert_near(number_of(json_object_get(search, "base"), "threads"), 256, 0);
    assert_near(number_of(json_object_get(search, "base"), "tile_bytes"), 32768, 0);
    assert_refused(run("sed -i 's/float/char */' fields.h; warpgauge " BRUTE), 2, "such numbers");
}

TEST(a_benchmark_with_an_earlier_harness_is_tuned_without_relinking)
{
    write_ranges("128,192,512", "49152");
    run("sed -i s/tunable/earlier_harness/ r.yaml");
    const json_t *search = search_at(tool_json(0, BRUTE), 0);
    assert_state(search, "failures", 128, "wrong", "result[63]");
    assert_state(search, "failures", 192, "crashed", "Killed");
    assert_state(search, "variants", 512, "confirmed", NULL);
    assert_near(number_of(first_of(search), "score"), 1.32, 1e-6);
    assert_near(number_of(json_object_get(search, "base"), "threads"), 256, 0);
}

TEST(finals_that_were_cut_short_decide_nothing)
{
    /* The first is found to be noise in the first round, and the tuner ends in the second. */
    write_ranges("448,512", "32768");
    run("KILLS_TUNER_AT=17 warpgauge " BRUTE);
    const json_t *search = search_at(tool_json(0, "tune --top 9"), 0);
    assert_state(search, "variants", 448, "noise", NULL);
    assert_string_equal(text_of(search, "verdict"), "undecided");
    assert_string_equal(text_of(search_at(tool_json(0, BRUTE), 0), "verdict"), "confirmed");
}

TEST(failures_expire_with_a_users_program)
{
    write_ranges("128", "32768");
    run("cp \"$(command -v bench_tunable)\" mine && sed -i 's|: tunable|: ./mine|' r.yaml");
    assert_contains(run("warpgauge " BRUTE).err, ": 1 variants in");
    assert_contains(run("warpgauge " BRUTE).err, ": 0 variants in");
    assert_contains(run("echo >>mine; warpgauge " BRUTE).err, ": 1 variants in");
}

TEST(variants_that_were_dropped_for_a_false_leader_get_another_turn)
{
    /* This one leads until it meets the held-out cases. The tuner ends as its finals begin. */
    write_ranges("576", "32768");
    run("KILLS_TUNER_AT=5 warpgauge tune r.yaml");
    assert_string_equal(text_of(search_at(tool_json(0, "tune --top 1"), 0), "verdict"),
                        "undecided");
    write_ranges("512", "16384:81920:16384");
    const json_t *search = search_at(tool_json(0, "tune r.yaml --top 9 --budget 9m"), 0);
    assert_state(search, "variants", 576, "loses", NULL);
    assert_string_equal(text_of(first_of(search), "label"), "tpb_512.tile_49152");
}

TEST(a_wrong_base_ends_the_search)
{
    write_ranges("512", "32768");
    assert_refused(run("FAULTY_BASE=1 warpgauge " BRUTE), 1, "base fails on scan,int32_t,1 << 6");
}

TEST(a_benchmark_without_a_check_is_not_tuned)
{
    write_ranges("512", "32768");
    assert_refused(run("NO_CHECK=1 warpgauge " BRUTE), 3, "the benchmark has no check");
}

TEST(the_shipped_ranges_are_listed_and_run)
{
    const char *all = run("warpgauge tune -l").out;
    assert_int_equal(count_of(all, ", in benchmark "), 12);
    assert_contains(all, "  tpb        threads                            128:1024:64\n");
    assert_contains(all, "int32_t: 38880 variants of tpb.tile.res.rmin.rmax, on 4 cases");
    assert_int_equal(count_of(run("warpgauge tune -l --P0").out, " variants of "), 18);
    assert_int_equal(
        count_of(run("warpgauge tune -l scan -a subalgo=by_key -R float").out, " variants of "), 1);
    assert_int_not_equal(access("tuning.work", F_OK), 0);
    const json_t *search =
        search_at(tool_json(0, "tune merge -a input_type=int16 -a elements=3000 --budget 4s"), 0);
    assert_string_equal(text_of(search, "kernel"), "merge");
    assert_int_equal(json_array_size(json_object_get(search, "failures")), 0);
}

TEST(bad_ranges_and_options_name_their_cause)
{
    static const char *const ranges[][2] = {{"512:128:64", "r.yaml:6: range: in lo:hi:step"},
                                            {"128:512:0", "in lo:hi:step"},
                                            {"128:512", "needs a step"},
                                            {"-64", "'-64'"},
                                            {"many", "'many'"},
                                            {"0:2^62:1", "limit of 1024 values"}};
    for (size_t i = 0; i < WG_LENGTH(ranges); ++i) {
        write_ranges(ranges[i][0], "32768");
        assert_refused(run("warpgauge tune r.yaml"), 2, ranges[i][1]);
    }
    static const char *const edits[][2] = {
        {"s/tile_bytes/tile_items/", "unknown parameter 'tile_items'"},
        {"s/tile_bytes/\"x; exit(1)\"/", "is not a letter and then"},
        {"s/label: tile/label: tpb/", "label of another parameter"},
        {"s/, label: tile//", "needs a 'definition', a 'label'"},
        {"s/name: scan/name: other/", "gives no wg_other_policy"},
        {"s|scan/policy|none|", "there is no none.h"},
        {"s/header/heading/", "heading"},
        {"$a\\    guards: {colour: red}", "colour"},
        {"1iwarpgauge_tuning: 2", "update warpgauge"}};
    write_ranges("512", "32768");
    for (size_t i = 0; i < WG_LENGTH(edits); ++i) {
        assert_int_equal(setenv("EDIT", edits[i][0], 1), 0);
        assert_refused(run("sed \"$EDIT\" r.yaml >bad.yaml; warpgauge tune bad.yaml"), 2,
                       edits[i][1]);
        assert_refused(run("warpgauge tune -l bad.yaml"), 2, edits[i][1]);
    }
    static const char *const options[][2] = {
        {"--num-shards 2 --run-shard 2", "must be below --num-shards=2"},
        {"--num-shards 2", "needs --run-shard"},
        {"-R zzz", "selects nothing"},
        {"-a colour=red", "selects nothing"},
        {"-a impl=copy", "only impl=native"},
        {"--budget 0", "above zero"},
        {"--top 0", "--top"},
        {"--top 3", "cannot read tuning.db"},
        {"search", "no file, and no benchmark"},
        {"--search=luck", "guided"},
        {"-o t.h", "--apply"},
        {"--merge none.db", "cannot read none.db"}};
    for (size_t i = 0; i < WG_LENGTH(options); ++i)
        assert_refused(run("warpgauge tune r.yaml %s", options[i][0]), 2, options[i][1]);
}

TEST(a_history_of_schema_1_gains_the_tables_and_keeps_its_runs)
{
    execute_sql("h.db", run("cat " FORMATS "/history-1.sql").out);
    const char *before =
        run("warpgauge history --db h.db --format=csv; warpgauge history --db h.db").out;
    assert_refused(run("cp h.db old.db; warpgauge tune --top 1 --db h.db"), 2, "no tuning results");
    assert_int_equal(run("cmp h.db old.db").status, 0);
    assert_int_equal(
        count_in(search_at(tool_json(0, "tune " FORMATS "/tuning-1.yaml --db h.db"), 0),
                 "confirmed"),
        1);
    assert_string_equal(
        run("warpgauge history --db h.db --format=csv; warpgauge history --db h.db").out, before);
}

TEST(a_store_of_schema_2_still_opens_and_its_text_stays_text)
{
    execute_sql("h.db", run("cat " FORMATS "/history-1.sql " FORMATS "/tuning-2.sql").out);
    execute_sql("h.db", "INSERT INTO searches SELECT 2, 'twin', architecture, toolkit, revision, "
                        "timing_mode, kernel, type, base, cases, date, 1 FROM searches;"
                        "INSERT INTO variants VALUES (2, 'threads=64', 'tpb_64', 'confirmed', "
                        "NULL, 2, 2, '[2,2]', 3)");
    assert_refused(run("warpgauge tune --db h.db --apply -o t.h >/dev/null"), 2,
                   "choose one with --device-name");
    assert_contains(run("warpgauge tune --db h.db --apply -o t.h --device-name twin").err,
                    "searched at revision r1");
    assert_contains(read_text("t.h"), "threads, 64)");
    execute_sql("h.db", "DELETE FROM searches WHERE id = 2");
    assert_int_equal(run("warpgauge tune --db h.db --apply -o t.h").status, 0);
    assert_contains(read_text("t.h"), "1.050 (1.000 to 1.100) in 2 cases on GPU ____error */\n"
                                      "WG_TUNED(scan, WG_INT32, threads, 512)\n");
    execute_sql("h.db", "UPDATE variants SET policy = 'x) y(=1' WHERE state = 'confirmed'");
    assert_refused(run("warpgauge tune --db h.db --apply -o u.h >/dev/null"), 2, "corrupt");
    assert_int_not_equal(access("u.h", F_OK), 0);
}

#define STORED FORMATS "/tuning-1.2"

TEST(a_store_of_release_1_2_ranks_applies_merges_and_goes_on)
{
    execute_sql("old.db", run("cat " STORED "/store.sql").out);
    json_t *old = parse_json(run("cat " STORED "/ranking.json").out);
    run("cp old.db before.db");
    assert_true(covers(tool_json(0, "tune --db old.db --top 20 --apply -o t.h"), old));
    assert_true(covers(tool_json(0, "tune --merge old.db --top 20"), old));
    assert_int_equal(run("cmp old.db before.db && cmp t.h " STORED "/tuned.h").status, 0);
    const json_t *search = search_at(tool_json(0, "tune " STORED "/r.yaml --db old.db"), 0);
    assert_int_equal(json_array_size(json_object_get(first_of(search), "interval")), 2);
    assert_true(covers(search_at(tool_json(0, "tune --db old.db --top 20"), 0), search_at(old, 1)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FRESH(the_whole_loop_passes_over_planted_faults_and_ends_in_the_next_build),
        FRESH(a_score_weighs_sizes_by_the_declared_axis),
        FRESH(only_a_gain_that_holds_up_is_applied),
        FRESH(a_narrow_search_holds_out_the_other_sizes_and_hides_no_broad_one),
        FRESH(a_variant_that_is_wrong_in_one_search_is_wrong_in_all),
        FRESH(types_are_tuned_apart_and_other_lines_of_a_header_stay),
        FRESH(a_guided_search_drops_losers_and_finds_what_brute_force_does),
        FRESH(the_budget_ends_a_search_of_any_size),
        FRESH(an_interrupted_search_goes_on_without_repeats),
        FRESH(shards_and_devices_add_up_to_the_whole),
        FRESH(our_policies_need_no_compiler),
        FRESH(a_users_policy_header_needs_one_only_once),
        FRESH(a_users_policy_may_have_floating_fields_in_a_header_that_it_includes),
        FRESH(a_benchmark_with_an_earlier_harness_is_tuned_without_relinking),
        FRESH(finals_that_were_cut_short_decide_nothing),
        FRESH(failures_expire_with_a_users_program),
        FRESH(variants_that_were_dropped_for_a_false_leader_get_another_turn),
        FRESH(a_store_of_release_1_2_ranks_applies_merges_and_goes_on),
        FRESH(a_wrong_base_ends_the_search),
        FRESH(a_benchmark_without_a_check_is_not_tuned),
        FRESH(the_shipped_ranges_are_listed_and_run),
        FRESH(bad_ranges_and_options_name_their_cause),
        FRESH(a_history_of_schema_1_gains_the_tables_and_keeps_its_runs),
        FRESH(a_store_of_schema_2_still_opens_and_its_text_stays_text),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
