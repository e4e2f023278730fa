/* --input and --dump, on files that NumPy wrote: see tests/numpy/write_files.py. */
#include <stdio.h>

#include "support/program.h"
#include "support/test.h"

#define ONCE " --benchmark_dry_run -a impl=vendor"
#define INPUT(name, file) " --input " #name "=$REPOSITORY/tests/numpy/" #file ".npy"
/* Writes a.npy. The two texts have one length, so that the header keeps its own. */
#define RESHAPED(file, from, to)                                                                   \
    "LC_ALL=C sed '1s/" from "/" to "/' $REPOSITORY/tests/numpy/" #file ".npy >a.npy; "

static void assert_succeeds(outcome done)
{
    require(done.status == 0, "status %d: %s%s", done.status, done.out, done.err);
}

/* Byte for byte, header included. */
static void assert_dumped(const char *buffer, const char *numpy_file)
{
    assert_succeeds(run("cmp out/%s.npy $REPOSITORY/tests/numpy/%s.npy", buffer, numpy_file));
}

/* Of the one row that the command has. */
static const json_t *axes_of(const char *command)
{
    const json_t *report = run_json(0, "%s" ONCE, command);
    assert_int_equal(row_count(report), 1);
    assert_true(json_is_true(json_object_get(row_at(report, 0), "verified")));
    return json_object_get(row_at(report, 0), "axes");
}

static const char *digest_of(const char *command)
{
    return text_of(axes_of(command), "data");
}

TEST(every_type_comes_back_as_numpy_wrote_and_sorted_it)
{
    static const char *const types[] = {"int8",   "int16",  "int32",  "int64",   "uint8",
                                        "uint16", "uint32", "uint64", "float32", "float64"};
    for (size_t i = 0; i < WG_LENGTH(types); ++i) {
        assert_succeeds(run(
            "bench_sort --input keys=$REPOSITORY/tests/numpy/%s.npy --dump out" ONCE, types[i]));
        char sorted[32];
        snprintf(sorted, sizeof sorted, "%s_sorted", types[i]);
        assert_dumped("keys", types[i]);
        assert_dumped("result", sorted);
    }
}

TEST(each_algorithm_agrees_with_numpy)
{
    static const char *const cases[][3] = {
        {"bench_vectorized_search" INPUT(haystack, int32_sorted) INPUT(needles, int32), "result",
         "found"},
        {"bench_merge" INPUT(lhs, int32_sorted) INPUT(rhs, int32_sorted), "result", "merged"},
        {"bench_sort" INPUT(keys, int32) INPUT(values, positions), "result_values", "order"},
        {"bench_sort -a subalgo=merge_keys" INPUT(keys, float64), "result", "float64_sorted"},
        {"bench_sort -a subalgo=merge_pairs" INPUT(keys, int32) INPUT(values, positions),
         "result_values", "order"},
        {"bench_sort" INPUT(keys, int8) INPUT(values, int8), "result", "int8_sorted"},
        {"bench_sort" INPUT(keys, int32) INPUT(offsets, offsets), "result", "segments_sorted"},
        {"bench_sort" INPUT(keys, batch), "result", "batch_sorted"},
        {"bench_sort" INPUT(keys, batch) INPUT(values, batch), "result", "batch_sorted"},
        {"bench_sort -a subalgo=argsort -a value_type=uint64_t" INPUT(keys, int32), "result_values",
         "order"},
        {"bench_sort -a subalgo=segmented_argsort" INPUT(keys, batch_half), "keys", "batch_half"},
        {"bench_sort" INPUT(keys, batch_bfloat16), "keys", "batch_bfloat16"},
        {"bench_scan" INPUT(values, int32) INPUT(keys, run_keys), "result", "run_sums"},
        {"bench_topk -a k=1" INPUT(keys, batch_by_column), "keys", "batch"},
        {"bench_topk -a k=1" INPUT(keys, batch_half), "keys", "batch_half"},
        {"bench_topk -a k=1" INPUT(keys, batch_bfloat16), "keys", "batch_bfloat16"},
        {"bench_topk -a k=1" INPUT(keys, batch_bfloat16), "result_indices", "batch_best"}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        assert_succeeds(run("rm -rf out; %s --dump out" ONCE, cases[i][0]));
        assert_dumped(cases[i][1], cases[i][2]);
    }
}

TEST(reduce_select_and_transform_agree_with_numpy)
{
    static const char *const cases[][3] = {
        {"bench_reduce" INPUT(values, int32), "result", "total"},
        {"bench_reduce -a subalgo=custom" INPUT(values, int32), "result", "largest"},
        {"bench_reduce" INPUT(values, int32) INPUT(keys, run_keys), "result", "run_totals"},
        {"bench_reduce" INPUT(values, int32) INPUT(keys, run_keys), "result_keys", "run_heads"},
        {"bench_reduce" INPUT(values, int32) INPUT(keys, run_keys), "result_count", "run_count"},
        {"bench_select -a selected_ratio=25" INPUT(keys, int32), "result", "lowest_quarter"},
        {"bench_select" INPUT(keys, int32) INPUT(flags, mask), "result", "positive"},
        {"bench_select -a subalgo=unique" INPUT(keys, repeats), "result", "repeats_unique"},
        {"bench_select" INPUT(keys, run_keys) INPUT(values, positions), "result_values",
         "head_positions"},
        {"bench_scan -a subalgo=deterministic" INPUT(values, float32), "result", "exclusive_sums"},
        {"bench_transform -a subalgo=fill -a input_type=float -a elements=24", "result", "filled"},
        {"bench_transform -a subalgo=copy" INPUT(a, float32), "result", "float32"},
        {"bench_transform -a subalgo=mul" INPUT(a, float32), "result", "mul"},
        {"bench_transform -a subalgo=add" INPUT(a, float32) INPUT(b, float32_sorted), "result",
         "add"},
        {"bench_transform -a subalgo=triad" INPUT(a, float32) INPUT(b, float32_sorted), "result",
         "triad"},
        {"bench_transform" INPUT(a, float32) INPUT(b, float32_sorted) INPUT(c, float32), "result",
         "nstream"}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        assert_succeeds(
            run("rm -rf out; %s --dump out --benchmark_dry_run -a impl=native", cases[i][0]));
        assert_dumped(cases[i][1], cases[i][2]);
    }
}

TEST(integers_of_128_bits_agree_with_pythons)
{
    static const char *const cases[][3] = {
        {"bench_vectorized_search -a subalgo=upper_bound" INPUT(haystack, int128_sorted)
             INPUT(needles, int128),
         "result", "int128_found"},
        {"bench_merge" INPUT(lhs, int128_sorted) INPUT(rhs, int128_sorted), "result",
         "int128_merged"},
        {"bench_sort" INPUT(keys, int128), "result", "int128_sorted"},
        {"bench_sort" INPUT(keys, uint128), "result", "uint128_sorted"},
        {"bench_scan -a subalgo=inclusive_sum" INPUT(values, int128), "result", "int128_sums"},
        {"bench_scan -a subalgo=inclusive_max" INPUT(values, int128), "result", "int128_maxima"},
        {"bench_scan" INPUT(values, int128) INPUT(keys, int128_run_keys), "result",
         "int128_run_sums"},
        {"bench_topk -a k=5 -a sorted=yes" INPUT(keys, int128), "result", "int128_best"},
        {"bench_topk -a k=5 -a sorted=yes" INPUT(keys, uint128_raw), "result", "uint128_best"},
        {"bench_topk -a k=1" INPUT(keys, int128_batch), "result_indices", "int128_batch_best"},
        {"bench_topk -a k=1" INPUT(keys, int128_batch), "keys", "int128_batch"},
        {"bench_reduce" INPUT(values, int128), "result", "int128_total"},
        {"bench_reduce -a subalgo=custom" INPUT(values, int128), "result", "int128_largest"},
        {"bench_reduce" INPUT(values, int128) INPUT(keys, int128_run_keys), "result",
         "int128_run_totals"},
        {"bench_select -a selected_ratio=25" INPUT(keys, int128), "result",
         "int128_lowest_quarter"},
        {"bench_select" INPUT(keys, int128) INPUT(flags, mask), "result", "int128_flagged"},
        {"bench_select -a subalgo=unique" INPUT(keys, int128_sorted), "result", "int128_unique"},
        {"bench_select" INPUT(keys, int128_run_keys) INPUT(values, uint128), "result_values",
         "uint128_of_heads"},
        {"bench_transform -a subalgo=triad" INPUT(a, int128) INPUT(b, int128_sorted), "result",
         "int128_triad"}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i) {
        assert_succeeds(
            run("rm -rf out; %s --dump out --benchmark_dry_run -a impl=native", cases[i][0]));
        assert_dumped(cases[i][1], cases[i][2]);
    }
    assert_string_not_equal(digest_of("bench_scan" INPUT(values, int128)),
                            digest_of("bench_scan" INPUT(values, uint128)));
}

TEST(files_decide_their_axes_and_drop_those_of_the_generators)
{
    const json_t *axes = axes_of("bench_sort" INPUT(keys, uint16));
    assert_string_equal(text_of(axes, "input_type"), "uint16_t");
    assert_near(number_of(axes, "elements"), 24, 0);
    assert_null(json_object_get(axes, "entropy"));

    axes = axes_of("bench_topk -a k=2" INPUT(keys, batch_half));
    assert_string_equal(text_of(axes, "subalgo"), "batched");
    assert_string_equal(text_of(axes, "input_type"), "half");
    assert_near(number_of(axes, "rows"), 3, 0);
    assert_near(number_of(axes, "row_length"), 8, 0);
    assert_null(json_object_get(axes, "distribution"));

    axes = axes_of("bench_sort -a input_type=float" INPUT(offsets, offsets));
    assert_near(number_of(axes, "elements"), 24, 0);
    assert_string_equal(text_of(axes, "entropy"), "1.000");
    assert_null(json_object_get(axes, "segments"));

    /* Fixed segments drop none of a file's items. */
    axes_of("bench_sort -a subalgo=segmented -a segments=fixed:7" INPUT(keys, int32));
    axes_of("bench_sort" INPUT(keys, empty));
}

TEST(flat_16_bit_logits_are_a_batch_of_one_row)
{
    const json_t *axes = axes_of(
        RESHAPED(batch_half, "(3, 8), }", "(24,), } ") "bench_topk -a k=2 --input keys=a.npy");
    assert_string_equal(text_of(axes, "subalgo"), "batched");
    assert_near(number_of(axes, "rows"), 1, 0);
    assert_near(number_of(axes, "row_length"), 24, 0);
    assert_string_equal(
        text_of(axes_of("bench_topk -a subalgo=keys -a k=2 --input keys=a.npy"), "input_type"),
        "half");
    assert_string_equal(text_of(axes_of("bench_topk -a k=2" INPUT(keys, float32)), "subalgo"),
                        "keys");
}

TEST(empty_batches_are_skipped_as_such)
{
    static const char *const cases[][2] = {
        {RESHAPED(empty, "(0,), }  ", "(3, 0), }") "bench_topk --input keys=a.npy",
         "keys is an empty batch, of shape (3, 0)"},
        {RESHAPED(empty, "(0,), }  ", "(0, 9), }") "bench_sort --input keys=a.npy",
         "keys is an empty batch, of shape (0, 9)"},
        {"bench_scan --input values=a.npy", "values is an empty batch"},
        {"bench_topk -a subalgo=batched" INPUT(keys, empty), "the input keys is empty"},
        {RESHAPED(offsets, "(6,)",
                  "(2,)") "head -c 144 a.npy | bench_sort --input offsets=/dev/stdin",
         "no segment has an item"}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i)
        assert_contains(text_of(row_at(run_json(0, "%s" ONCE, cases[i][0]), 0), "skip_message"),
                        cases[i][1]);
}

TEST(the_digest_follows_the_data_and_nothing_else)
{
    /* Stored reports hold this one. */
    const char *digest = digest_of("bench_sort --seed=1" INPUT(keys, int32));
    assert_string_equal(digest, "23f2cb8f11fc7fe2");
    assert_string_equal(digest_of("bench_sort --seed=2" INPUT(keys, version_2)), digest);
    assert_string_equal(
        digest_of("cat $REPOSITORY/tests/numpy/version_3.npy | bench_sort --input keys=/dev/stdin"),
        digest);
    assert_string_not_equal(digest_of("bench_sort" INPUT(keys, int32_sorted)), digest);
    assert_string_equal(digest_of("bench_sort" INPUT(keys, batch)),
                        digest_of("bench_sort" INPUT(keys, batch_by_column)));
    assert_string_equal(digest_of("bench_sort" INPUT(keys, int32) INPUT(offsets, offsets)),
                        digest_of("bench_sort" INPUT(offsets, offsets) INPUT(keys, int32)));

    assert_succeeds(run("cp $REPOSITORY/tests/numpy/int32.npy 'a=b, c.npy'"));
    write_text("own.yaml", "input:\n  keys: a=b, c.npy\naxes:\n  input_type: float\n");
    assert_string_equal(digest_of("bench_sort --config own.yaml"), digest);
    assert_string_equal(digest_of("bench_sort --input 'keys=a=b, c.npy'"), digest);
    assert_string_not_equal(digest_of("bench_sort --config own.yaml" INPUT(keys, int8)), digest);
}

TEST(results_are_compared_only_on_the_same_data)
{
    run_json(0, "bench_sort --benchmark_out=a.json" ONCE INPUT(keys, int32));
    run_json(0, "bench_sort --benchmark_out=b.json" ONCE INPUT(keys, version_2));
    run_json(0, "bench_sort --benchmark_out=c.json" ONCE INPUT(keys, int32_sorted));
    assert_contains(run("warpgauge compare a.json b.json").out, "1 matched row");
    assert_refused(run("warpgauge compare a.json c.json"), 2, "no row of c.json matches");
}

TEST(bad_files_are_refused_with_the_cause)
{
    static const char *const cases[][2] = {
        {"bench_sort --input keys", "is not NAME=FILE.npy"},
        {"bench_sort --input keys=missing.npy", "missing.npy: cannot read it"},
        {"bench_sort --input keys=.", "Is a directory"},
        {"bench_sort --input keys=/dev/zero", "not a .npy file"},
        {"echo PK > a.npz; bench_sort --input keys=a.npz", "zip archive"},
        {"head -c 150 $REPOSITORY/tests/numpy/int32.npy > a; bench_sort --input keys=a",
         "truncated"},
        {"bench_sort" INPUT(keys, bad_big_endian), "byte order"},
        {"bench_select" INPUT(keys, int32) INPUT(flags, int32), "but flags must be uint8_t"},
        {"bench_select" INPUT(keys, repeats) INPUT(flags, mask), "24 items, but flags must have 8"},
        {"bench_transform" INPUT(a, int32) INPUT(b, float32), "but b must be int32_t"},
        {"bench_reduce" INPUT(values, bad_nan), "values[2] is not finite"},
        {"bench_sort" INPUT(keys, bad_complex), "dtype '<c8'"},
        {"bench_sort" INPUT(keys, bad_object), "dtype '|O'"},
        {"bench_sort" INPUT(keys, bad_structured), "structured"},
        {"bench_scan" INPUT(values, bad_halves), "[('low', '<u8'), ('high', '<i8')]"},
        {"bench_vectorized_search" INPUT(haystack, bad_int128_order), "haystack[1]"},
        {"bench_topk" INPUT(keys, int32) INPUT(offsets, int128), "integers of up to 64 bits"},
        {"bench_sort" INPUT(keys, bad_cube), "2 dimensions"},
        {"bench_scan" INPUT(values, batch_half), "holds half"},
        {"bench_sort -a subalgo=segmented_pairs" INPUT(keys, int32) INPUT(values, batch),
         "has 3 rows, so a file must give keys as many"},
        {"bench_sort -a subalgo=argsort" INPUT(keys, int32) INPUT(values, positions),
         "no input 'values' here"},
        {"bench_sort" INPUT(key, int32), "no input 'key' here, only: keys"},
        {"bench_transform -a subalgo=fill" INPUT(a, int32), "no input 'a' here, nor any other"},
        {"bench_sort" INPUT(keys, int32) INPUT(keys, int8), "duplicate input"},
        {"bench_sort -a subalgo=keys" INPUT(keys, batch), "a batch"},
        {"bench_sort -a input_type=float" INPUT(keys, int32), "makes input_type int32_t"},
        {"bench_sort" INPUT(keys, int32) INPUT(values, offsets),
         "6 items, but values must have 24"},
        {"bench_scan" INPUT(values, batch_half), "holds half, which input_type cannot be"},
        {"bench_sort" INPUT(keys, int32) INPUT(offsets, bad_offsets_descend),
         "offsets[2] is below"},
        {"bench_sort" INPUT(keys, int32) INPUT(offsets, bad_offsets_short), "24, not with 23"},
        {"bench_sort" INPUT(keys, int32) INPUT(offsets, int32_sorted), "start with 0"},
        {"bench_sort" INPUT(keys, int32) INPUT(offsets, empty), "start with 0"},
        {"bench_topk" INPUT(keys, int32) INPUT(offsets, float32), "must be integers"},
        {"bench_vectorized_search" INPUT(haystack, int32), "not sorted"},
        {"bench_vectorized_search" INPUT(haystack, bad_nan), "haystack[2] is NaN"},
        {"bench_vectorized_search" INPUT(haystack, int32_sorted) INPUT(needles, int64),
         "must be int32_t"},
        {"bench_merge" INPUT(lhs, int32_sorted), "both"},
        {"bench_merge" INPUT(lhs, int32_sorted) INPUT(rhs, int32), "not sorted"},
        {"bench_scan" INPUT(values, bad_nan), "values[2] is not finite"},
        {"bench_sort" INPUT(keys, int32) INPUT(offsets, batch), "offsets must be integers"},
        {RESHAPED(offsets, "(6,), }  ", "(1, 6), }") "bench_topk --input offsets=a.npy",
         "but offsets is flat here"},
        {"bench_scan" INPUT(values, batch_half), "int128_t, uint128_t\n"},
        {"bench_scan" INPUT(keys, float32), "holds float, but keys must be integers"}};
    for (size_t i = 0; i < WG_LENGTH(cases); ++i)
        assert_refused(run("%s" ONCE, cases[i][0]), 2, cases[i][1]);
}

TEST(a_dump_takes_one_row_and_a_folder_that_can_be_written)
{
    assert_refused(run("bench_planted -a impl=native,vendor --dump none"), 2, "2 are selected");
    assert_refused(run("bench_planted -a impl=copy --dump none"), 2, "floor");
    assert_refused(run("bench_planted -a impl=native --dump ''"), 2, "empty");
    assert_succeeds(run("test ! -e none"));
    const outcome blocked = run("touch file; bench_planted --dump file/out" ONCE);
    assert_int_equal(blocked.status, 3);
    assert_contains(blocked.err, "cannot write file/out/items.npy");
}

TEST(a_failure_is_dumped_as_it_happened_and_can_be_replayed)
{
    assert_succeeds(run("bench_planted --seed=1 --dump new/right" ONCE));
    assert_int_equal(run("bench_planted --seed=1 -a impl=modifies_input --dump spoilt").status, 1);
    assert_succeeds(run("cmp spoilt/items.npy new/right/items.npy"));
    assert_int_equal(run("bench_planted --seed=1 -a impl=skips_last_tile --dump wrong").status, 1);
    assert_contains(run("cmp wrong/result.npy new/right/result.npy").out, " 3201,");
    assert_int_equal(run("bench_planted --seed=2 -a impl=skips_last_tile --input "
                         "items=wrong/items.npy --dump again")
                         .status,
                     1);
    assert_succeeds(run("diff -r wrong again"));

    assert_succeeds(run("bench_topk -a subalgo=batched -a input_type=bf16 -a rows=3 -a "
                        "row_length=99 -a layout=ragged -a k=5 --dump made" ONCE));
    assert_succeeds(run("bench_topk --input keys=made/keys.npy --input offsets=made/offsets.npy -a "
                        "k=5 --dump replayed" ONCE));
    assert_succeeds(run("diff -r made replayed"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_comes_back_as_numpy_wrote_and_sorted_it),
        cmocka_unit_test(each_algorithm_agrees_with_numpy),
        cmocka_unit_test(reduce_select_and_transform_agree_with_numpy),
        cmocka_unit_test(integers_of_128_bits_agree_with_pythons),
        cmocka_unit_test(files_decide_their_axes_and_drop_those_of_the_generators),
        cmocka_unit_test(flat_16_bit_logits_are_a_batch_of_one_row),
        cmocka_unit_test(empty_batches_are_skipped_as_such),
        cmocka_unit_test(the_digest_follows_the_data_and_nothing_else),
        cmocka_unit_test(results_are_compared_only_on_the_same_data),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
        cmocka_unit_test(a_dump_takes_one_row_and_a_folder_that_can_be_written),
        cmocka_unit_test(a_failure_is_dumped_as_it_happened_and_can_be_replayed),
    };
    return cmocka_run_group_tests(tests, open_test_folder, close_test_folder);
}
