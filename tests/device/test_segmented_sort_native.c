#include "sort/segmented/policy.h"
#include "support/cuts.h"
#include "support/device.h"
#include "support/sorted_segments.h"
#include "support/test.h"

/* Its tiles have 2,048 keys. */
static const wg_segmented_sort_policy small_policy = {.threads = 128,
                                                      .merge_blocks_per_multiprocessor = 2,
                                                      .few_max_segments = 100,
                                                      .max_merged_keys = 512};

static void assert_sorts(const char *path, keys input, keys offsets,
                         const wg_segmented_sort_policy *policy)
{
    const wg_segmented_sort_args args = {
        {.type = input.type,
         .descending = random_below(2),
         .keys = upload(input, random_below(5)),
         .count = input.count,
         .result = device_output(input.type, input.count, random_below(5))},
        {upload(offsets, 0), offsets.count - 1}};
    const wg_impl impl = row_of(wg_segmented_sort_native(), input.type, policy);
    run_impl_by(input.count > 0 ? path : NULL, &impl, &args);
    assert_segments_sorted(&args, input, new_keys(WG_NO_TYPE, 0), offsets);
    free_all();
}

static void assert_random_segments_sort(uint32_t round_count, uint32_t max_bits, bool varies_policy)
{
    const round_range rounds = share_of_rounds(round_count);
    seed_random(rounds.first + max_bits);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        const wg_segmented_sort_policy policy = {.threads = 64U << random_below(3),
                                                 .merge_blocks_per_multiprocessor =
                                                     random_from(1, 3),
                                                 .few_max_segments = random_below(2) ? 0 : 100};
        const keys input = random_keys((wg_type)(WG_INT8 + round % 10), random_size(max_bits),
                                       (key_shape)random_below(SHAPE_COUNT));
        assert_sorts(NULL, input, random_offsets(input.count, round % 3 ? 400 : 4),
                     varies_policy ? &policy : NULL);
    }
}

TEST(segments_of_any_length_sort)
{
    forget_paths();
    assert_random_segments_sort(260, 14, true);
    ASSERT_PATHS_RAN("segmented sort/one launch", "segmented sort/merge pass",
                     "segmented sort/negative zero", "segmented sort/own segment",
                     "segmented sort/bins", "segmented sort/overfull bin");
}

TEST(the_default_policy_sorts_segments)
{
    assert_random_segments_sort(30, 16, false);
}

TEST(segments_sort_without_a_cooperative_launch)
{
    emulate_cooperative_launch(false);
    forget_paths();
    assert_random_segments_sort(40, 15, true);
    assert_sorts("segmented sort/a launch for each step",
                 random_keys(WG_INT32, 5000, SHAPE_UNIFORM), KEYS(WG_UINT32, 0, 9, 5000),
                 &small_policy);
    emulate_cooperative_launch(true);
}

static void assert_lengths_sort(const char *path, wg_type type, uint64_t count, keys lengths)
{
    assert_sorts(path, random_keys(type, count, SHAPE_UNIFORM), offsets_of_lengths(count, lengths),
                 &small_policy);
}

TEST(each_length_takes_its_path)
{
    assert_lengths_sort("segmented sort/tiny run", WG_INT64, 6000, LENGTHS(1, 2, 3, 4));
    assert_lengths_sort("segmented sort/network", WG_INT16, 6000, LENGTHS(16, 32, 64, 256, 512));
    assert_lengths_sort("segmented sort/network of fewer keys", WG_UINT64, 6000,
                        LENGTHS(11, 22, 44, 88, 176, 352));
    assert_lengths_sort("segmented sort/merge round", WG_DOUBLE, 9000, LENGTHS(513, 1025, 2048));
    assert_lengths_sort("segmented sort/no barrier", WG_INT32, 12000, LENGTHS(2048));
    assert_lengths_sort("segmented sort/counted window", WG_INT8, 9000, LENGTHS(513, 7, 1024));
    assert_lengths_sort("segmented sort/counted piece", WG_UINT8, 9000, LENGTHS(1025, 3));
    assert_lengths_sort("segmented sort/further codes", WG_INT16, 26000, LENGTHS(9000, 2049));
    assert_lengths_sort("segmented sort/merge pass", WG_FLOAT, 20000, LENGTHS(2049, 1, 4097));
    assert_lengths_sort("segmented sort/merge pass", WG_INT8, 20000, LENGTHS(19000));
}

TEST(few_segments_get_a_block_each)
{
    assert_lengths_sort("segmented sort/own segment", WG_INT32, 2100, LENGTHS(2048, 0, 52));
    assert_lengths_sort("segmented sort/counted piece", WG_INT8, 3000, LENGTHS(9, 0, 1, 300, 2500));
    assert_lengths_sort("segmented sort/ranked piece", WG_FLOAT, 200, LENGTHS(128, 1, 71));
    assert_lengths_sort("segmented sort/bins", WG_INT64, 2177, LENGTHS(129, 2048));
    assert_lengths_sort("segmented sort/bins of one code", WG_INT8, 1300, LENGTHS(1024));
    assert_lengths_sort("segmented sort/merge pass", WG_INT16, 9000, LENGTHS(0, 8900, 50));
}

TEST(a_few_more_segments_of_bytes_get_a_block_each_whatever_their_lengths)
{
    const uint32_t blocks = device.multiprocessors;
    for (uint32_t round = 0; round < 12; ++round) {
        const uint32_t segments = random_from(blocks + 1, 4 * blocks);
        const uint64_t dominant = random_below(segments);
        const keys offsets = new_keys(WG_UINT32, segments + 1);
        set_bits(offsets, 0, 0);
        for (uint32_t i = 0; i < segments; ++i)
            set_bits(offsets, i + 1,
                     bits_at(offsets, i) + (i == dominant ? 1700 * segments : random_below(300)));
        assert_sorts("segmented sort/a block for each segment",
                     random_keys(round % 2 ? WG_INT8 : WG_UINT8, bits_at(offsets, segments),
                                 (key_shape)random_below(SHAPE_COUNT)),
                     offsets, NULL);
    }
}

TEST(a_few_more_segments_get_a_team_each)
{
    const uint32_t blocks = device.multiprocessors;
    for (uint32_t round = 0; round < 30; ++round) {
        const uint32_t least = 2 * blocks + 1;
        const uint32_t segments = random_from(least, blocks < 128   ? 4 * blocks
                                                     : blocks < 256 ? 512
                                                                    : least);
        const keys offsets = new_keys(WG_UINT32, segments + 1);
        const bool has_long_segment = round % 3 == 0;
        set_bits(offsets, 0, 0);
        for (uint32_t i = 0; i < segments; ++i)
            set_bits(offsets, i + 1,
                     bits_at(offsets, i) + (has_long_segment && i == 1 ? 129 : random_below(65)));
        const wg_type type = (wg_type)(WG_INT8 + round / 3);
        assert_sorts(
            wg_type_size(type) == 1 ? "segmented sort/ranked piece"
            : has_long_segment      ? "segmented sort/network of fewer keys"
                                    : "segmented sort/teams",
            random_keys(type, bits_at(offsets, segments), (key_shape)random_below(SHAPE_COUNT)),
            offsets, NULL);
    }
}

/* The default, but a few segments still get a block each. */
static wg_segmented_sort_policy unranked_policy(void)
{
    wg_segmented_sort_policy policy = *wg_segmented_sort_policy_for(WG_INT32);
    policy.max_ranked_keys = 0;
    return policy;
}

static keys mostly_equal_keys(wg_type type, uint64_t count)
{
    const keys input = random_keys(type, count, SHAPE_CONSTANT);
    for (uint64_t i = 0; i < count; i += 3)
        set_bits(input, i, random_word());
    return input;
}

TEST(bins_give_up_on_ties)
{
    const wg_segmented_sort_policy unranked = unranked_policy();
    assert_sorts("segmented sort/digits", mostly_equal_keys(WG_UINT16, 5500),
                 KEYS(WG_UINT32, 0, 4608, 4800, 5500), &unranked);
    assert_sorts("segmented sort/code table", mostly_equal_keys(WG_INT16, 5000),
                 KEYS(WG_UINT32, 0, 5000), &unranked);
    assert_sorts("segmented sort/merge round", mostly_equal_keys(WG_INT32, 5000),
                 KEYS(WG_UINT32, 0, 5000), &unranked);
    assert_sorts("segmented sort/overfull bin", mostly_equal_keys(WG_INT64, 1000),
                 KEYS(WG_UINT32, 0, 1000), &unranked);
    assert_sorts("segmented sort/crowded sample", mostly_equal_keys(WG_INT64, 2000),
                 KEYS(WG_UINT32, 0, 2000), &unranked);
}

/* A window has room for three tables. The default policy merges the shorter of its segments. */
TEST(pieces_of_16_bit_keys_are_counted_with_tables)
{
    for (key_shape shape = 0; shape < SHAPE_COUNT; ++shape)
        assert_sorts("segmented sort/code table", random_keys(WG_INT16, 7000, shape),
                     offsets_of_lengths(7000, LENGTHS(5, 513, 700, 1, 600)), &small_policy);
    assert_sorts("segmented sort/code table", random_keys(WG_UINT16, 14000, SHAPE_SKEWED),
                 offsets_of_lengths(14000, LENGTHS(5, 4097, 600, 1, 2, 8192)), NULL);
}

/* The shortest runs of a class fill its list the most. */
TEST(the_lists_hold_a_tile_of_their_shortest_runs)
{
    const double shortest[] = {5, 12, 17, 23, 33, 45, 65, 89, 129, 177, 257, 353, 513};
    for (size_t i = 0; i < WG_LENGTH(shortest); ++i)
        assert_lengths_sort(NULL, WG_INT32, 9000, LENGTHS(shortest[i]));
}

TEST(empty_segments_can_fill_whole_ranges)
{
    const keys offsets = new_keys(WG_UINT32, 9001);
    for (uint64_t i = 0; i < offsets.count; ++i)
        set_bits(offsets, i, i < 3000 ? 0 : i < 6000 ? 40 : 2500);
    assert_sorts("segmented sort/merge pass", random_keys(WG_UINT32, 2500, SHAPE_UNIFORM), offsets,
                 &small_policy);
}

TEST(zeros_keep_their_order_across_pieces)
{
    const keys input = random_keys(WG_FLOAT, 12000, SHAPE_UNIFORM);
    for (uint64_t i = 0; i < input.count; ++i)
        if (random_below(4))
            set_value(input, i, random_below(2) ? -0. : +0.);
    assert_sorts("segmented sort/negative zero", input,
                 offsets_of_lengths(input.count, LENGTHS(3, 40, 700, 9000)), &small_policy);
}

TEST(zeros_keep_their_order_in_each_segment)
{
    assert_sorts("segmented sort/ranked piece", KEYS(WG_FLOAT, +0., -0., -1, -0., 1, +0., NAN),
                 KEYS(WG_UINT32, 0, 0, 3, 7, 7), NULL);
    const wg_segmented_sort_policy unranked = unranked_policy();
    /* Too few zeros to overfill a bin. */
    const keys input = random_keys(WG_DOUBLE, 1000, SHAPE_UNIFORM);
    for (uint64_t i = 0; i < 6; ++i)
        set_value(input, 150 * i, i % 2 ? -0. : +0.);
    assert_sorts("segmented sort/negative zero", input, KEYS(WG_UINT32, 0, 1000), &unranked);
    assert_sorts("segmented sort/digits", random_keys(WG_FLOAT, 1000, SHAPE_EXTREMES),
                 KEYS(WG_UINT32, 0, 1000), &unranked);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(segments_of_any_length_sort),
        cmocka_unit_test(the_default_policy_sorts_segments),
        cmocka_unit_test(segments_sort_without_a_cooperative_launch),
        cmocka_unit_test(each_length_takes_its_path),
        cmocka_unit_test(few_segments_get_a_block_each),
        cmocka_unit_test(a_few_more_segments_of_bytes_get_a_block_each_whatever_their_lengths),
        cmocka_unit_test(a_few_more_segments_get_a_team_each),
        cmocka_unit_test(bins_give_up_on_ties),
        cmocka_unit_test(pieces_of_16_bit_keys_are_counted_with_tables),
        cmocka_unit_test(the_lists_hold_a_tile_of_their_shortest_runs),
        cmocka_unit_test(empty_segments_can_fill_whole_ranges),
        cmocka_unit_test(zeros_keep_their_order_across_pieces),
        cmocka_unit_test(zeros_keep_their_order_in_each_segment),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
