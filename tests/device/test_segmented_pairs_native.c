/* The native segmented sort with values, positions, 16-bit floats and nans_last. */
#include "sort/segmented/policy.h"
#include "support/cuts.h"
#include "support/sorted_segments.h"

/* Its tiles have 2,048 keys. */
static const wg_segmented_sort_policy small_policy = {.threads = 128,
                                                      .merge_blocks_per_multiprocessor = 2,
                                                      .few_max_segments = 100,
                                                      .min_radix_mean_keys = 600,
                                                      .max_merged_mean_keys = 8000};

/* `sort` has the options. */
static void assert_sorts_as(wg_sort_args sort, const char *path, keys input, keys offsets,
                            const wg_segmented_sort_policy *policy)
{
    const bool has_values = sort.value_type != WG_NO_TYPE && !sort.argsort;
    const keys values = has_values ? random_keys(sort.value_type, input.count, SHAPE_UNIFORM)
                                   : new_keys(WG_NO_TYPE, 0);
    sort.type = input.type;
    sort.count = input.count;
    sort.keys = upload(input, random_below(5));
    sort.values = has_values ? upload(values, random_below(5)) : NULL;
    sort.result = device_output(input.type, input.count, random_below(5));
    sort.result_values = device_output(sort.value_type, input.count, random_below(5));
    const wg_segmented_sort_args args = {sort, {upload(offsets, 0), offsets.count - 1}};
    const wg_impl impl = row_of(wg_segmented_sort_native(), input.type, policy);
    run_impl_by(input.count > 0 ? path : NULL, &impl, &args);
    assert_segments_sorted(&args, input, values, offsets);
    free_all();
}

static void assert_sorts(const char *path, keys input, keys offsets,
                         const wg_segmented_sort_policy *policy)
{
    wg_sort_args sort = {0};
    sort.value_type = random_below(3) ? WG_UINT32 : WG_UINT64;
    sort.descending = random_below(2);
    sort.nans_last = random_below(2);
    sort.argsort = random_below(2);
    assert_sorts_as(sort, path, input, offsets, policy);
}

static void assert_random_segments_sort(uint32_t round_count, uint32_t max_bits, bool varies_policy)
{
    const round_range rounds = share_of_rounds(round_count);
    seed_random(rounds.first + max_bits);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        const wg_segmented_sort_policy policy = {
            .threads = 64U << random_below(3),
            .merge_blocks_per_multiprocessor = random_from(1, 3),
            .few_max_segments = random_below(2) ? 0 : 100,
            .min_radix_mean_keys = 1U << random_below(12),
            .max_merged_mean_keys = random_below(2) ? 0 : UINT32_MAX};
        const keys input = random_keys((wg_type)(WG_INT8 + round % 12), random_size(max_bits),
                                       (key_shape)random_below(SHAPE_COUNT));
        if (random_below(2))
            plant_nans_and_zeros(input, 1 + random_size(8));
        assert_sorts(NULL, input, random_offsets(input.count, random_below(3) ? 400 : 4),
                     varies_policy ? &policy : NULL);
    }
}

TEST(segments_of_any_length_sort)
{
    forget_paths();
    assert_random_segments_sort(144, 14, true);
    ASSERT_PATHS_RAN("segmented sort/one launch", "segmented pairs/networks",
                     "segmented pairs/further round", "segmented pairs/two digits",
                     "segmented pairs/merge pass", "segmented pairs/shared segment");
}

TEST(the_default_policy_sorts_segments)
{
    assert_random_segments_sort(24, backend->is_emulated ? 15 : 17, false);
}

TEST(segments_sort_without_a_cooperative_launch)
{
    emulate_cooperative_launch(false);
    assert_random_segments_sort(24, 14, true);
    assert_sorts("segmented sort/a launch for each step",
                 random_keys(WG_INT32, 5000, SHAPE_UNIFORM), KEYS(WG_UINT32, 0, 9, 5000),
                 &small_policy);
    emulate_cooperative_launch(true);
}

/* The first call leaves its long segment in the scratch. In the second, each block takes its own
 * segment. */
TEST(separate_launches_ignore_the_long_segments_of_an_earlier_call)
{
    emulate_cooperative_launch(false);
    const keys input = random_keys(WG_INT64, 4000, SHAPE_UNIFORM);
    const keys cuts[] = {KEYS(WG_UINT32, 0, 3999, 4000), KEYS(WG_UINT32, 0, 2000, 4000)};
    wg_segmented_sort_args args = {{.type = input.type,
                                    .value_type = WG_UINT32,
                                    .keys = upload(input, 0),
                                    .count = input.count,
                                    .result = device_output(input.type, input.count, 0),
                                    .result_values = device_output(WG_UINT32, input.count, 0),
                                    .argsort = true},
                                   {upload(cuts[0], 0), 2}};
    const wg_impl impl = row_of(wg_segmented_sort_native(), input.type, &small_policy);
    wg_call call = {.args = &args, .policy = impl.policy, .stream = device.stream};
    call.scratch_bytes = impl.scratch_bytes(&call);
    call.scratch = device_array(WG_UINT8, call.scratch_bytes, 0);
    for (size_t i = 0; i < WG_LENGTH(cuts); ++i) {
        args.segments.offsets = upload(cuts[i], 0);
        assert_null(impl.launch(&call));
        assert_null(backend->synchronize());
        assert_segments_sorted(&args, input, new_keys(WG_NO_TYPE, 0), cuts[i]);
    }
    free_all();
    emulate_cooperative_launch(true);
}

static void assert_lengths_sort(const char *path, wg_type type, uint64_t count, keys lengths)
{
    assert_sorts(path, random_keys(type, count, SHAPE_UNIFORM), offsets_of_lengths(count, lengths),
                 &small_policy);
}

TEST(each_length_takes_its_path)
{
    assert_lengths_sort("segmented sort/tiny run", WG_INT64, 6000, LENGTHS(1, 2, 0, 3, 4));
    assert_lengths_sort("segmented sort/network", WG_HALF, 6000, LENGTHS(16, 32, 64, 256, 512));
    assert_lengths_sort("segmented sort/merge round", WG_DOUBLE, 9000, LENGTHS(513, 9, 9, 9, 1025));
    assert_lengths_sort("segmented pairs/one digit", WG_INT8, 9000, LENGTHS(1024));
    assert_lengths_sort("segmented pairs/two digits", WG_FLOAT, 9000, LENGTHS(600, 700, 740));
    assert_lengths_sort("segmented pairs/no barrier", WG_INT32, 12000, LENGTHS(2048));
    assert_lengths_sort("segmented pairs/whole long segment", WG_INT16, 40000, LENGTHS(2049, 0, 3));
    assert_lengths_sort("segmented pairs/shared segment", WG_UINT8, 20000, LENGTHS(1, 19000));
    assert_lengths_sort("segmented pairs/shared segment", WG_FLOAT, 20480, LENGTHS(4096, 16384));
    assert_lengths_sort("segmented pairs/merge pass", WG_FLOAT, 12288, LENGTHS(4096, 8192));
    assert_lengths_sort("segmented pairs/merge pass", WG_INT64, 20000, LENGTHS(2049, 1, 17000));
}

/* They are moved as 32 bits, and only the last pass widens them. */
TEST(positions_of_64_bits_pass_through_long_segments)
{
    const wg_sort_args sort = {.value_type = WG_UINT64, .argsort = true};
    const wg_type types[] = {WG_INT8, WG_BFLOAT16, WG_INT32, WG_DOUBLE};
    for (size_t i = 0; i < WG_LENGTH(types); ++i)
        assert_sorts_as(sort, NULL, random_keys(types[i], 12000, SHAPE_SKEWED),
                        offsets_of_lengths(12000, LENGTHS(70, 2100, 5, 9000)), &small_policy);
    assert_sorts_as(sort, "segmented pairs/shared segment",
                    random_keys(WG_FLOAT, 17000, SHAPE_SKEWED), KEYS(WG_UINT32, 0, 70, 17000),
                    &small_policy);
}

/* Each of a few bits, far apart, splits the parts that the higher ones have left. */
TEST(keys_that_tie_in_every_round_sort)
{
    const double lengths[] = {3, 40, 550, 2048};
    for (size_t i = 0; i < WG_LENGTH(lengths); ++i) {
        const keys input = new_keys(WG_UINT64, 4096);
        for (uint64_t j = 0; j < input.count; ++j)
            set_bits(input, j, random_word() & 0x8000020000080001);
        assert_sorts("segmented pairs/further round", input,
                     offsets_of_lengths(input.count, LENGTHS(lengths[i])), &small_policy);
    }
}

TEST(empty_segments_can_fill_whole_ranges_and_windows)
{
    const keys offsets = new_keys(WG_UINT32, 9001);
    for (uint64_t i = 0; i < offsets.count; ++i)
        set_bits(offsets, i, i < 3000 ? 0 : i < 6000 ? 2100 : i < 8000 ? 2140 : 4500);
    assert_sorts(NULL, random_keys(WG_UINT32, 4500, SHAPE_UNIFORM), offsets, &small_policy);
}

TEST(keys_alone_keep_their_zeros_in_order_and_place_their_nans)
{
    for (wg_type type = WG_FLOAT; type <= WG_BFLOAT16; ++type) {
        for (int round = 0; round < 4; ++round) {
            const wg_sort_args sort = {.descending = round % 2, .nans_last = round / 2};
            const keys input = random_keys(type, 4000, SHAPE_UNIFORM);
            plant_nans_and_zeros(input, 2);
            assert_sorts_as(sort, NULL, input,
                            offsets_of_lengths(input.count, LENGTHS(3, 40, 2100, 1500)),
                            &small_policy);
        }
    }
}

TEST(few_segments_of_any_width_are_merged_by_ranks)
{
    const wg_type value_types[] = {WG_NO_TYPE, WG_UINT8,   WG_UINT16, WG_UINT32,
                                   WG_UINT64,  WG_UINT128, WG_UINT32};
    const round_range rounds = share_of_rounds(84);
    seed_random(rounds.first);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        wg_segmented_sort_policy policy = small_policy;
        policy.max_ranked_keys = 16384;
        policy.max_ranked_segments = policy.max_ranked_key_segments = 4096;
        wg_sort_args sort = {.value_type = value_types[random_below(WG_LENGTH(value_types))],
                             .descending = random_below(2),
                             .nans_last = random_below(2)};
        sort.argsort =
            (sort.value_type == WG_UINT32 || sort.value_type == WG_UINT64) && random_below(2);
        const uint64_t count = round % 5 ? 1 + random_size(12) : 255 + random_below(3);
        const keys input = random_keys((wg_type)(WG_INT8 + round % (WG_UINT128 - WG_INT8 + 1)),
                                       count, (key_shape)random_below(SHAPE_COUNT));
        if (is_float(input.type) && random_below(2))
            plant_nans_and_zeros(input, 1 + random_size(8));
        const keys offsets = random_offsets(count, random_below(4) ? 4 : 300);
        assert_sorts_as(sort, "segmented sort/rank merge", input, offsets, &policy);
    }
}

TEST(the_guess_that_wide_keys_have_short_segments_may_fail)
{
    const wg_type value_types[] = {WG_NO_TYPE, WG_UINT8, WG_UINT32, WG_UINT64, WG_UINT128};
    wg_segmented_sort_policy policy = small_policy;
    policy.max_short_mean_keys = UINT32_MAX;
    seed_random(9);
    for (uint32_t round = 0; round < 4 * WG_LENGTH(value_types); ++round) {
        wg_sort_args sort = {.value_type = value_types[round / 4], .descending = random_below(2)};
        sort.argsort =
            (sort.value_type == WG_UINT32 || sort.value_type == WG_UINT64) && round % 4 < 2;
        /* The longest short segment has 96 keys. */
        const uint32_t longest = 96 + round % 2;
        const keys input = random_keys(random_below(2) ? WG_INT128 : WG_UINT128, longest + 45,
                                       (key_shape)random_below(SHAPE_COUNT));
        assert_sorts_as(
            sort, round % 2 ? "segmented pairs/no barrier" : "segmented pairs/not needed", input,
            offsets_of_lengths(input.count, LENGTHS(3, 0, 40, longest, 1, 1)), &policy);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(segments_of_any_length_sort),
        cmocka_unit_test(the_default_policy_sorts_segments),
        cmocka_unit_test(segments_sort_without_a_cooperative_launch),
        cmocka_unit_test(separate_launches_ignore_the_long_segments_of_an_earlier_call),
        cmocka_unit_test(each_length_takes_its_path),
        cmocka_unit_test(positions_of_64_bits_pass_through_long_segments),
        cmocka_unit_test(keys_that_tie_in_every_round_sort),
        cmocka_unit_test(empty_segments_can_fill_whole_ranges_and_windows),
        cmocka_unit_test(keys_alone_keep_their_zeros_in_order_and_place_their_nans),
        cmocka_unit_test(few_segments_of_any_width_are_merged_by_ranks),
        cmocka_unit_test(the_guess_that_wide_keys_have_short_segments_may_fail),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
