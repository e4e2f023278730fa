/* The sort by a comparison, and the sorts of 128-bit keys and of values of any width, against a
 * plain C reference. Small policies take small inputs through several passes. */
#include "sort/policy.h"
#include "support/sorted_arrays.h"
#include "support/sorted_segments.h"

enum { TYPE_COUNT = WG_UINT128 - WG_INT8 + 1 };

static const wg_type value_types[] = {WG_NO_TYPE, WG_NO_TYPE, WG_UINT8,  WG_UINT16,
                                      WG_UINT32,  WG_UINT64,  WG_UINT128};

static wg_type type_of_round(uint32_t round)
{
    return (wg_type)(WG_INT8 + round % TYPE_COUNT);
}

static wg_sort_policy policy_without_ranks(wg_type type)
{
    wg_sort_policy policy = *wg_sort_policy_for(type);
    policy.max_rank_comparisons = policy.max_compared_by_ranks = 0;
    policy.max_merged_keys = policy.max_merged_pairs = 0;
    return policy;
}

static wg_sort_policy small_policy(wg_type type)
{
    wg_sort_policy policy = policy_without_ranks(type);
    policy.max_first_tile_bytes = random_from(24, 40) << 10;
    policy.max_merged_tile_bytes = random_from(4, 24) << 10;
    policy.max_pass_ways = 2U << random_below(5);
    policy.merged_thread_items = random_from(3, 63);
    policy.merged_tiles_per_multiprocessor = random_from(1, 8);
    policy.min_merged_tile_items = random_from(16, 1000);
    policy.min_first_threads = 32U << random_below(3);
    policy.cut_threads_per_multiprocessor = random_below(3) ? 1U << random_below(11) : 0;
    policy.cut_precision = random_below(3) ? random_from(2, 40) : 65536;
    policy.min_cut_precision = random_below(2) ? random_from(2, 6) : 65536;
    return policy;
}

static void assert_merges(const char *path, keys input, const wg_sort_policy *policy)
{
    const wg_impl row = row_of(wg_merge_sort_native(), input.type, policy);
    assert_row_sorts(path, &row, input, ANY_OF(value_types), random_below(2));
}

TEST(few_keys_are_ranked)
{
    const round_range rounds = start_rounds(1, 4 * TYPE_COUNT);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        wg_sort_policy policy = policy_without_ranks(type_of_round(round));
        const bool merges = random_below(2);
        policy.max_rank_comparisons = merges ? 0 : UINT32_MAX;
        policy.max_compared_by_ranks = 65536;
        assert_merges(merges ? "sort/rank merge" : "sort/ranks",
                      some_keys(type_of_round(round), random_size(merges ? 11 : 9)), &policy);
    }
}

TEST(counts_at_the_edges_of_shares_and_tiles_are_sorted)
{
    /* Threads start with 17 keys, or 9 of 128 bits, and a tile has a power of two of them. */
    const uint32_t shares[] = {0, 1, 32, 128, 256, 512};
    const round_range rounds = start_rounds(2, 6 * WG_LENGTH(shares));
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        const wg_type type = round % 2 ? WG_INT128 : (wg_type)random_from(WG_INT8, WG_BFLOAT16);
        const uint64_t edge = (uint64_t)shares[round / 6] * (round % 2 ? 9 : 17);
        const wg_sort_policy policy = policy_without_ranks(type);
        assert_merges("merge sort/tiles", some_keys(type, (edge ? edge - 1 : 0) + round / 2 % 3),
                      &policy);
    }
}

TEST(any_keys_are_merged_in_passes_of_any_shape)
{
    const round_range rounds = start_rounds(3, 8 * TYPE_COUNT);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        const wg_sort_policy policy = small_policy(type_of_round(round));
        const uint32_t count = random_from(4500, random_below(8) ? 9000 : 50000);
        assert_merges("merge sort/pass", some_keys(type_of_round(round), count), &policy);
    }
    ASSERT_PATHS_RAN("merge sort/median pivot", "merge sort/pivot as if without overlap",
                     "merge sort/cut among ties", "merge sort/lanes share a run",
                     "merge sort/a lane for each run", "merge sort/level in order");
}

TEST(the_sort_takes_128_bit_keys_and_values_of_any_width)
{
    const wg_type other_values[] = {WG_UINT8, WG_UINT16, WG_UINT128};
    const round_range rounds = start_rounds(4, 2 * TYPE_COUNT);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        const wg_type type = type_of_round(round);
        const wg_type value_type =
            wg_is_128_bit(type) ? ANY_OF(value_types) : other_values[round % 3];
        const wg_sort_policy policy = policy_without_ranks(type);
        const wg_impl row = row_of(wg_sort_native(), type, &policy);
        assert_row_sorts(wg_is_128_bit(type)         ? "merge sort/tiles"
                         : wg_is_128_bit(value_type) ? "sort/gathered values"
                                                     : "sort/widened values",
                         &row, some_keys(type, random_size(13)), value_type, random_below(2));
    }
}

static void assert_sorts_segments(const wg_impl *row, keys input, wg_type value_type, bool argsort)
{
    const keys offsets = offsets_of_lengths(
        input.count, LENGTHS(random_from(1, 40), 0, 1, (double)random_size(13), 3));
    const keys values = random_keys(value_type ? value_type : WG_UINT8, input.count, SHAPE_UNIFORM);
    const wg_segmented_sort_args args = {
        .sort = {.type = input.type,
                 .value_type = value_type,
                 .descending = random_below(2),
                 .keys = upload(input, random_below(3)),
                 .values = argsort ? NULL : upload(values, random_below(3)),
                 .count = input.count,
                 .result = device_output(input.type, input.count, random_below(3)),
                 .result_values = device_output(value_type, input.count, random_below(3)),
                 .nans_last = true,
                 .argsort = argsort},
        .segments = {upload(offsets, 0), offsets.count - 1}};
    run_impl(row, &args);
    assert_segments_sorted(&args, input, values, offsets);
    free_all();
}

TEST(segments_take_128_bit_keys_and_values_of_any_width)
{
    const wg_type cases[][2] = {{WG_INT128, WG_NO_TYPE}, {WG_UINT128, WG_UINT32},
                                {WG_INT8, WG_UINT128},   {WG_INT128, WG_UINT64},
                                {WG_HALF, WG_UINT8},     {WG_DOUBLE, WG_UINT16},
                                {WG_UINT128, WG_UINT128}};
    const round_range rounds = start_rounds(5, 4 * WG_LENGTH(cases));
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        const wg_type type = cases[round % WG_LENGTH(cases)][0];
        const wg_type value_type = cases[round % WG_LENGTH(cases)][1];
        const bool is_native = round % 4 != 0;
        const wg_impl *row = is_native ? wg_find_impl(wg_segmented_sort_native(), "native", type)
                                       : wg_find_impl(wg_segmented_sort_vendor(), "vendor", type);
        if (!is_native && wg_is_128_bit(type) && strstr(row->label, "rocPRIM"))
            continue;
        const bool holds_positions = value_type == WG_UINT32 || value_type == WG_UINT64;
        assert_sorts_segments(row, some_keys(type, random_from(1, 6000)), value_type,
                              holds_positions && round / WG_LENGTH(cases) % 2);
    }
    ASSERT_PATHS_RAN("segmented sort/by positions");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_keys_are_ranked),
        cmocka_unit_test(counts_at_the_edges_of_shares_and_tiles_are_sorted),
        cmocka_unit_test(any_keys_are_merged_in_passes_of_any_shape),
        cmocka_unit_test(the_sort_takes_128_bit_keys_and_values_of_any_width),
        cmocka_unit_test(segments_take_128_bit_keys_and_values_of_any_width),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
