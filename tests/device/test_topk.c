#include "backends/paths.h"
#include "support/device.h"
#include "support/test.h"
#include "topk/policy.h"

static wg_topk_args topk_args(keys input, uint64_t k, bool smallest, bool with_indices)
{
    return (wg_topk_args){.type = input.type,
                          .smallest = smallest,
                          .with_indices = with_indices,
                          .keys = upload(input, random_below(17)),
                          .count = input.count,
                          .k = k,
                          .result = device_output(input.type, k, random_below(3)),
                          .result_indices = device_output(WG_UINT32, k, 0)};
}

static void hold_call_to_reference(const char *path, wg_impl impl, keys input, wg_topk_args args)
{
    const uint64_t k = args.k;
    const bool smallest = args.smallest;
    run_impl_by(path, &impl, &args);
    keys result = download(args.result, input.type, k);
    if (args.nans_last) {
        input = with_one_nan(input);
        result = with_one_nan(result);
    }
    const keys ranked = args.sorted ? result : gather(result, sorted_order(result, !smallest));
    const keys expected = gather(input, sorted_order(input, !smallest));
    for (uint64_t i = 0; i < k; ++i)
        assert_true(is_same_key(ranked, i, expected, i));
    if (args.with_indices) {
        const keys indices = download(args.result_indices, WG_UINT32, k);
        const keys ascending = sorted(indices);
        assert_in_range(bits_at(ascending, k - 1), 0, input.count - 1);
        for (uint64_t i = 1; i < k; ++i)
            assert_int_not_equal(bits_at(ascending, i), bits_at(ascending, i - 1));
        assert_same_keys(gather(input, indices), result);
    }
    assert_string_equal(verdict_of(wg_topk_check, &args), "");
}

static void hold_to_reference(const char *path, wg_impl impl, keys input, uint64_t k, bool smallest,
                              bool with_indices)
{
    hold_call_to_reference(path, impl, input, topk_args(input, k, smallest, with_indices));
}

static void test_table(const wg_impl *table)
{
    seed_random(1);
    hold_to_reference(NULL, row_of(table, WG_INT32, NULL), KEYS(WG_INT32, 5, 7, 7, 7, 1), 2, false,
                      true);
    hold_to_reference(NULL, row_of(table, WG_FLOAT, NULL), KEYS(WG_FLOAT, -0., +0., -1, +0., -0.),
                      3, false, true);
    for (wg_type type = WG_INT8; type <= WG_UINT128; ++type) {
        for (key_shape shape = 0; shape < SHAPE_COUNT; ++shape) {
            const keys input = random_keys(type, 1 + random_below(6000), shape);
            const uint64_t ks[] = {1, input.count, 1 + random_below(input.count)};
            if (shape % 2)
                plant_nans_and_zeros(input, 20);
            wg_topk_args args =
                topk_args(input, ks[random_below(3)], random_below(2), random_below(2));
            args.sorted = random_below(2);
            args.nans_last = random_below(2);
            args.has_wide_offsets =
                input.count % 2 && (!args.with_indices || wg_type_size(type) == 4);
            hold_call_to_reference(NULL, row_of(table, type, NULL), input, args);
            free_all();
        }
    }
}

TEST(the_vendor_matches_the_reference)
{
    test_table(wg_topk_vendor());
}

TEST(sort_then_take_matches_the_reference)
{
    assert_true(wg_topk_sort_then_take()->is_stand_in);
    test_table(wg_topk_sort_then_take());
}

TEST(the_default_policy_matches_the_reference)
{
    forget_paths();
    test_table(wg_topk_native());
    ASSERT_PATHS_RAN("top-k/sort across tiles");
}

typedef enum pattern {
    RANDOM,
    ASCENDING,
    DESCENDING,
    PERIODIC,
    MOSTLY_LOWEST,
    PATTERN_COUNT
} pattern;

static keys patterned_keys(wg_type type, uint64_t count, key_shape shape, pattern chosen)
{
    const keys input = random_keys(type, count, shape);
    const uint64_t period = UINT64_C(1) << random_from(1, 8);
    for (uint64_t i = 0; i < count; ++i) {
        if (chosen == PERIODIC)
            set_bits(input, i, wide_bits_at(input, i % period));
        if (chosen == MOSTLY_LOWEST && random_below(500))
            set_value(input, i, is_float(type) ? -INFINITY : 0);
        if (is_float(type) && shape == SHAPE_EXTREMES && !random_below(300))
            set_value(input, i, random_below(2) ? NAN : -NAN);
    }
    const bool is_sorted = chosen == ASCENDING || chosen == DESCENDING;
    return is_sorted ? gather(input, sorted_order(input, chosen == DESCENDING)) : input;
}

static wg_topk_policy random_policy(bool filters)
{
    return (wg_topk_policy){.filter_min_count = filters ? 0 : UINT64_MAX,
                            .max_candidates = filters ? 100000 : 1U << random_from(0, 12),
                            .keys_per_sample = 1U << random_from(3, 7),
                            .min_group_samples = 1,
                            /* Without any, the threshold is often too high. */
                            .safety = 4 * random_from(0, 1),
                            .filter_threads = 64 * random_from(1, 3),
                            .filter_blocks_per_multiprocessor = random_from(1, 3),
                            .staged_candidates = 1U << random_from(0, 8),
                            .select_threads = 64U << random_below(3),
                            .max_chunk_bytes = 1U << random_from(8, 16),
                            .min_block_keys = 1U << random_from(0, 11),
                            .one_block_max_keys = random_below(2) ? 0 : 3000,
                            .keys_per_candidate = UINT32_MAX};
}

static void test_patterns(bool filters, bool in_steps)
{
    seed_random(filters);
    for (wg_type type = WG_INT8; type <= WG_UINT128; ++type) {
        for (uint32_t round = 0; round < (in_steps ? 1 : 2) * SHAPE_COUNT; ++round) {
            wg_topk_policy policy = random_policy(filters);
            /* Only blocks that share the keys, and cannot hold them, compact them in a step. */
            if (in_steps && round % 2) {
                policy.max_chunk_bytes = 256;
                policy.min_block_keys = policy.one_block_max_keys = 16;
                policy.select_threads = 64;
                policy.max_candidates = filters ? 100000 : 4096;
            }
            const keys input = patterned_keys(
                type, filters || in_steps ? 3000 + random_below(9000) : 1 + random_size(13),
                (key_shape)(round % SHAPE_COUNT), (pattern)((round + type) % PATTERN_COUNT));
            const uint64_t ks[] = {1, 1 + random_below(input.count / (filters ? 20 : 1)),
                                   input.count};
            wg_topk_args args = topk_args(input, ks[random_from(1, filters ? 3 : 4) / 2],
                                          random_below(2), random_below(3));
            args.nans_last = random_below(2);
            hold_call_to_reference(filters ? "top-k/filter" : NULL,
                                   row_of(wg_topk_native(), type, &policy), input, args);
            free_all();
        }
    }
}

TEST(the_radix_select_matches_the_reference)
{
    forget_paths();
    test_patterns(false, false);
    ASSERT_PATHS_RAN("top-k/select in one block", "top-k/select in the grid",
                     "top-k/select, several chunks", "top-k/select, compacted",
                     "top-k/select, skipped bits");
}

TEST(without_a_cooperative_launch_the_grid_selects_in_steps)
{
    emulate_cooperative_launch(false);
    forget_paths();
    test_patterns(false, true);
    ASSERT_PATHS_RAN("top-k/select, step of the grid", "top-k/select, compacted in a step",
                     "top-k/select, several chunks", "top-k/select, skipped bits");
    forget_paths();
    test_patterns(true, true);
    ASSERT_PATHS_RAN("top-k/select, step of the grid", "top-k/candidates",
                     "top-k/too few candidates");
    emulate_cooperative_launch(true);
}

/* Every pass removes only its 11 bits, and the keys in range fit the room only before the last. */
TEST(the_steps_suffice_for_keys_that_need_every_pass_and_a_compaction)
{
    emulate_cooperative_launch(false);
    wg_topk_policy policy = random_policy(false);
    policy.max_candidates = 600;
    policy.max_chunk_bytes = 256;
    policy.select_threads = 64;
    policy.min_block_keys = 1;
    policy.one_block_max_keys = 0;
    const keys input = random_keys(WG_UINT64, 9000, SHAPE_UNIFORM);
    for (uint64_t i = 0; i < input.count; ++i)
        set_bits(input, i,
                 bits_at(input, i) >> (i < 500 ? 55 : 11 * (i % 5)) | (i < 500 ? 0 : 512));
    forget_paths();
    hold_to_reference("top-k/select, compacted in a step",
                      row_of(wg_topk_native(), WG_UINT64, &policy), input, 250, true, true);
    assert_true(!backend->is_emulated || wg_emulated_path_count("top-k/select, pass") == 6);
    emulate_cooperative_launch(true);
}

TEST(the_filter_matches_the_reference)
{
    forget_paths();
    test_patterns(true, false);
    ASSERT_PATHS_RAN("top-k/candidates", "top-k/filter, full shared memory",
                     "top-k/select in one block", "top-k/select in the grid");
}

/* Without a margin, the threshold lies within the stride of descending keys that ends just past the
 * k-th.
 */
TEST(a_threshold_that_too_few_keys_pass_loses_nothing)
{
    seed_random(3);
    wg_topk_policy policy = random_policy(true);
    policy.keys_per_sample = 100;
    policy.safety = 0;
    const keys input =
        gather(counting(WG_INT32, 12800), sorted_order(counting(WG_INT32, 12800), true));
    for (uint64_t k = 99; k < 500; k += 100)
        hold_to_reference("top-k/too few candidates", row_of(wg_topk_native(), WG_INT32, &policy),
                          input, k, false, true);
}

/* The strides leave the last keys unsampled, so the threshold is set as if they were not there. */
TEST(candidates_that_overflow_their_room_are_not_lost)
{
    seed_random(2);
    wg_topk_policy policy = random_policy(true);
    policy.keys_per_sample = 1;
    policy.safety = 4;
    policy.max_candidates = 40;
    const keys input = counting(WG_INT32, 128 * 20 + 127);
    for (int with_indices = 0; with_indices < 2; ++with_indices)
        hold_to_reference("top-k/too many candidates", row_of(wg_topk_native(), WG_INT32, &policy),
                          input, 2, false, with_indices);
}

/* A policy whose blocks hold only a part of a few thousand keys at a time. */
static wg_topk_policy streaming_policy(bool filters)
{
    wg_topk_policy policy = *wg_topk_policy_for(WG_INT32);
    policy.filter_min_count = filters ? 0 : UINT64_MAX;
    policy.max_candidates = 300;
    policy.keys_per_candidate = 32;
    policy.keys_per_sample = 8;
    policy.min_group_samples = 1;
    policy.filter_threads = policy.select_threads = 64;
    policy.staged_candidates = 16;
    policy.max_chunk_bytes = 256;
    policy.one_block_max_keys = 0;
    return policy;
}

/* Returns the passes of the select, which are 0 on a GPU. */
static uint64_t passes_for(const char *path, bool filters, keys input, uint64_t k)
{
    const wg_topk_policy policy = streaming_policy(filters);
    forget_paths();
    hold_to_reference(path, row_of(wg_topk_native(), input.type, &policy), input, k, false, true);
    return wg_emulated_path_count("top-k/select, pass");
}

/* The sample's 1,024 strides of 8 keys leave out the last 1,000 keys, which all pass. */
TEST(the_filter_stops_when_scratch_is_full)
{
    seed_random(4);
    passes_for("top-k/filter, stopped early", true, counting(WG_INT32, 128 * 8 * 8 + 1000), 2);
    ASSERT_PATHS_RAN("top-k/too many candidates", "top-k/select, compacted");
}

/* The sample is the first half of the keys. In the second, those of the first block are high. They
 * would fit the scratch, but not that block's share of it. */
TEST(the_filter_gives_up_on_a_crowded_block)
{
    seed_random(8);
    wg_topk_policy policy = streaming_policy(true);
    policy.min_group_samples = 64;
    policy.filter_blocks_per_multiprocessor = 4;
    policy.max_candidates = 1100;
    const uint64_t blocks = UINT64_C(4) * device.multiprocessors - 1;
    const uint64_t piece = UINT64_C(4) * device.wave_width;
    const keys input = new_keys(WG_INT32, 2 * 64 * 128 - 1);
    for (uint64_t i = 0; i < input.count; ++i)
        set_bits(input, i, i > input.count / 2 && i / piece % blocks == 0 ? i : 0);
    forget_paths();
    hold_to_reference("top-k/filter, crowded block", row_of(wg_topk_native(), WG_INT32, &policy),
                      input, 2, false, true);
    ASSERT_PATHS_RAN("top-k/too many candidates");
}

TEST(the_filter_stops_when_no_key_can_beat_the_threshold)
{
    seed_random(5);
    const keys input = random_keys(WG_UINT8, 9000, SHAPE_UNIFORM);
    for (uint64_t i = 0; i < input.count; i += 2)
        set_bits(input, i, UINT8_MAX);
    passes_for("top-k/filter, highest code", true, input, 2);
    ASSERT_PATHS_RAN("top-k/candidates");
}

/* One key for each bit keeps the select from skipping any, and the ties are too many to compact. */
TEST(the_worst_keys_take_one_pass_for_each_digit)
{
    seed_random(6);
    const keys input = new_keys(WG_UINT64, 3000);
    for (uint64_t i = 0; i < input.count; ++i)
        set_bits(input, i, i % 40 == 0 && i / 40 < 64 ? UINT64_C(1) << i / 40 : 0);
    assert_in_range(passes_for("top-k/select, several chunks", false, input, 100), 0, 6);
}

TEST(the_worst_128_bit_keys_take_twelve_passes_also_in_steps)
{
    seed_random(9);
    for (int has_it = 0; has_it < 2; ++has_it) {
        emulate_cooperative_launch(has_it);
        const keys input = new_keys(WG_UINT128, 3000);
        for (uint64_t i = 0; i < input.count; ++i)
            set_bits(input, i, i % 20 == 0 && i / 20 < 128 ? (wg_uint128)1 << i / 20 : 0);
        const uint64_t passes = passes_for(NULL, false, input, 200);
        assert_int_equal(passes, backend->is_emulated ? 12 : 0);
    }
}

TEST(bits_that_all_keys_share_take_no_passes)
{
    seed_random(7);
    const keys input = new_keys(WG_INT64, 3000);
    for (uint64_t i = 0; i < input.count; ++i)
        set_bits(input, i, random_below(4) << 60 | UINT64_C(0xABCDEF) << 20 | random_below(500));
    assert_in_range(passes_for("top-k/select, skipped bits", false, input, 100), 0, 2);
}

static const char *verdict(keys input, keys result, keys indices)
{
    const wg_topk_args args = topk_args(input, result.count, false, indices.count > 0);
    upload_to(args.result, result);
    upload_to(args.result_indices, indices);
    return verdict_of(wg_topk_check, &args);
}

TEST(the_checker_rejects_planted_results)
{
    const keys input = KEYS(WG_INT32, 5, 7, 9, 7, 1, 8);
    const keys none = new_keys(WG_UINT32, 0);
    assert_string_equal(verdict(input, KEYS(WG_INT32, 7, 9, 8), KEYS(WG_UINT32, 3, 2, 5)), "");
    assert_contains(verdict(input, KEYS(WG_INT32, 7, 9, 7), none), "beat the result's worst");
    assert_contains(verdict(input, KEYS(WG_INT32, 7, 9, 9), none), "more often");
    assert_contains(verdict(input, KEYS(WG_INT32, 9, 9), none), "more often");
    assert_contains(verdict(input, KEYS(WG_INT32, 10), none), "more often");
    assert_contains(verdict(input, KEYS(WG_INT32, 9, 8), KEYS(WG_UINT32, 5, 2)), "not where");
    assert_contains(verdict(input, KEYS(WG_INT32, 9, 8), KEYS(WG_UINT32, 2, 6)), "not where");
    assert_contains(verdict(input, KEYS(WG_INT32, 9, 8, 7, 7), KEYS(WG_UINT32, 2, 5, 1, 1)),
                    "twice");

    const keys zeros = KEYS(WG_FLOAT, -0., +0., -1, NAN, -0.);
    assert_string_equal(verdict(zeros, KEYS(WG_FLOAT, -0., NAN, -0.), none), "");
    assert_contains(verdict(zeros, KEYS(WG_FLOAT, +0., NAN, +0.), none), "more often");
    assert_contains(verdict(zeros, KEYS(WG_FLOAT, +0., -0.), none), "beat the result's worst");
}

/* Of the two largest, sorted and with NaNs last. */
static const char *ordered_verdict(keys input, keys result, keys indices)
{
    wg_topk_args args = topk_args(input, 2, false, true);
    args.sorted = args.nans_last = true;
    upload_to(args.result, result);
    upload_to(args.result_indices, indices);
    return verdict_of(wg_topk_check, &args);
}

TEST(the_checker_holds_results_to_their_order_and_to_nans_last)
{
    const keys input = KEYS(WG_FLOAT, 1, -NAN, INFINITY, 3);
    assert_string_equal(
        ordered_verdict(input, KEYS(WG_FLOAT, NAN, INFINITY), KEYS(WG_UINT32, 1, 2)), "");
    assert_contains(ordered_verdict(input, KEYS(WG_FLOAT, INFINITY, -NAN), KEYS(WG_UINT32, 2, 1)),
                    "result[1] is better");
    assert_contains(ordered_verdict(input, KEYS(WG_FLOAT, INFINITY, 3), KEYS(WG_UINT32, 2, 3)),
                    "beat the result's worst");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vendor_matches_the_reference),
        cmocka_unit_test(sort_then_take_matches_the_reference),
        cmocka_unit_test(the_default_policy_matches_the_reference),
        cmocka_unit_test(the_radix_select_matches_the_reference),
        cmocka_unit_test(without_a_cooperative_launch_the_grid_selects_in_steps),
        cmocka_unit_test(the_steps_suffice_for_keys_that_need_every_pass_and_a_compaction),
        cmocka_unit_test(the_filter_matches_the_reference),
        cmocka_unit_test(a_threshold_that_too_few_keys_pass_loses_nothing),
        cmocka_unit_test(candidates_that_overflow_their_room_are_not_lost),
        cmocka_unit_test(the_filter_stops_when_scratch_is_full),
        cmocka_unit_test(the_filter_gives_up_on_a_crowded_block),
        cmocka_unit_test(the_filter_stops_when_no_key_can_beat_the_threshold),
        cmocka_unit_test(the_worst_keys_take_one_pass_for_each_digit),
        cmocka_unit_test(the_worst_128_bit_keys_take_twelve_passes_also_in_steps),
        cmocka_unit_test(bits_that_all_keys_share_take_no_passes),
        cmocka_unit_test(the_checker_rejects_planted_results),
        cmocka_unit_test(the_checker_holds_results_to_their_order_and_to_nans_last),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
