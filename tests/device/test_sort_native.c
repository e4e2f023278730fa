/* The native sort against a plain C reference. Small policies take small inputs down every path. */
#include "sort/policy.h"
#include "support/sorted_arrays.h"

static const wg_type value_types[] = {WG_NO_TYPE, WG_UINT32, WG_UINT64};
static const wg_type narrow_types[] = {WG_INT8,   WG_UINT8, WG_INT16,
                                       WG_UINT16, WG_HALF,  WG_BFLOAT16};
static const wg_type wide_types[] = {WG_INT32, WG_UINT32, WG_FLOAT, WG_INT64, WG_UINT64, WG_DOUBLE};

static wg_sort_policy default_policy(void)
{
    return *(const wg_sort_policy *)wg_sort_native()->policy;
}

static wg_sort_policy small_policy(void)
{
    wg_sort_policy policy = default_policy();
    policy.count_threads = 256U << random_below(2);
    policy.min_count_block_keys = 128U << random_below(6);
    policy.max_slice_values = 8192U << random_below(3);
    policy.fill_threads = 256;
    policy.fill_blocks_per_multiprocessor = random_from(1, 8);
    policy.min_fill_keys = 64U << random_below(8);
    policy.max_fill_bytes = 4096U << random_below(6);
    policy.radix_threads = 256U << random_below(2);
    policy.max_radix_blocks = random_from(1, random_below(2) ? 3 : 100);
    policy.min_radix_tile_keys = 128U << random_below(5);
    policy.max_radix_tile_bytes = random_from(18, 64) << 10;
    policy.max_buckets = random_from(8, 40);
    policy.samples_per_bucket = policy.samples_per_roomy_bucket = random_from(4, 32);
    policy.max_sampler_blocks = random_from(1, 8);
    policy.min_bucket_keys = random_from(50, 500);
    policy.bucket_room = random_from(200, 2500);
    policy.min_tile_keys = 128 * random_from(1, 4);
    policy.max_tile_keys = random_from(100, 2500);
    policy.min_threads = 64;
    policy.spread_threads = 64U << random_below(2);
    policy.max_bin_keys = random_from(1, 40);
    policy.min_merge_strip = random_from(0, 33);
    policy.max_rank_comparisons = policy.max_merged_keys = policy.max_merged_pairs = 0;
    policy.max_few_bytes = policy.doubles_for_one_split = 0;
    policy.min_halved_run_keys = random_from(1, 64);
    return policy;
}

static void assert_sorts(const char *path, keys input, wg_type value_type, bool descending,
                         const wg_sort_policy *policy)
{
    const wg_impl row = row_of(wg_sort_native(), input.type, policy);
    assert_row_sorts(path, &row, input, value_type, descending);
}

TEST(few_keys_are_ranked)
{
    const round_range rounds = start_rounds(12, 60);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        wg_sort_policy policy = default_policy();
        policy.max_rank_comparisons = UINT32_MAX;
        policy.max_few_bytes = 0;
        assert_sorts("sort/ranks", some_keys((wg_type)(WG_INT8 + round % 12), random_size(10)),
                     ANY_OF(value_types), random_below(2), &policy);
    }
}

TEST(more_keys_are_merged_by_ranks)
{
    const round_range rounds = start_rounds(16, 60);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        wg_sort_policy policy = small_policy();
        policy.max_merged_keys = policy.max_merged_pairs = 65536;
        policy.merge_tile_keys = 64U << (random_below(2) ? 0 : random_below(5));
        policy.max_merge_ways = 8U << random_below(5);
        assert_sorts("sort/rank merge", some_keys((wg_type)(WG_INT8 + round % 12), random_size(14)),
                     ANY_OF(value_types), random_below(2), &policy);
    }
}

TEST(narrow_keys_are_counted)
{
    const round_range rounds = start_rounds(1, 32);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        const wg_sort_policy policy = small_policy();
        assert_sorts("sort/counting", some_keys(narrow_types[round % 6], random_size(15)),
                     WG_NO_TYPE, random_below(2), &policy);
    }
}

TEST(few_bytes_are_counted_in_one_launch)
{
    const wg_sort_policy policy = default_policy();
    const round_range rounds = start_rounds(17, 24);
    for (uint32_t round = rounds.first; round < rounds.end; ++round)
        assert_sorts(
            "sort/counting in one launch",
            some_keys(round % 2 ? WG_INT8 : WG_UINT8, round < 3 ? 511 + round : random_size(13)),
            WG_NO_TYPE, random_below(2), &policy);
}

TEST(counted_halves_keep_the_order_of_their_zeros)
{
    seed_random(14);
    for (uint32_t round = 0; round < 4; ++round) {
        const wg_sort_policy policy = small_policy();
        const keys input = random_keys(round / 2 ? WG_HALF : WG_BFLOAT16, 9000, SHAPE_UNIFORM);
        plant_nans_and_zeros(input, 9);
        assert_sorts("sort/negative zeros", input, WG_NO_TYPE, round % 2, &policy);
    }
}

TEST(narrow_pairs_take_radix_passes)
{
    const round_range rounds = start_rounds(2, 40);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        const wg_sort_policy policy = small_policy();
        assert_sorts("sort/radix", some_keys(narrow_types[round % 6], random_size(14)),
                     value_types[1 + random_below(2)], random_below(2), &policy);
    }
    ASSERT_PATHS_RAN("sort/radix, several tiles in a chunk");
    const wg_sort_policy policy = small_policy();
    assert_sorts("sort/radix, one digit", random_keys(WG_INT16, 5000, SHAPE_FEW_VALUES), WG_UINT64,
                 false, &policy);
}

TEST(too_many_wide_keys_take_radix_passes)
{
    const round_range rounds = start_rounds(3, 18);
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        wg_sort_policy policy = small_policy();
        policy.max_buckets = 1;
        policy.bucket_room = 200;
        assert_sorts("sort/radix", some_keys(wide_types[round % 6], random_from(201, 3000)),
                     value_types[(round + round / 6) % 3], random_below(2), &policy);
    }
}

/* The count is from `least` to `most` times the policy's bucket_room. */
static void assert_wide_keys_sort(const char *path, round_range rounds, uint32_t least,
                                  uint32_t most, void (*adjust)(wg_sort_policy *policy))
{
    for (uint32_t round = rounds.first; round < rounds.end; ++round) {
        wg_sort_policy policy = small_policy();
        adjust(&policy);
        const uint64_t count = random_from(least * policy.bucket_room, most * policy.bucket_room);
        assert_sorts(path, some_keys(wide_types[round % 6], count), ANY_OF(value_types),
                     random_below(2), &policy);
    }
}

static void allow_many_buckets(wg_sort_policy *policy)
{
    policy->max_buckets = 512;
}

static void allow_few_buckets(wg_sort_policy *policy)
{
    policy->max_buckets = random_from(10, 16);
    policy->bucket_room = random_from(100, 500);
    if (random_below(3) == 0)
        policy->max_tile_keys = random_from(16, 40);
}

static void sample_poorly(wg_sort_policy *policy)
{
    allow_few_buckets(policy);
    policy->samples_per_bucket = 1;
    policy->bucket_fill_percent = 150;
}

TEST(one_block_sorts_few_wide_keys)
{
    /* Not in every round: an argsort and nans_last need a split. */
    assert_wide_keys_sort(NULL, start_rounds(4, 90), 0, 1, allow_many_buckets);
    ASSERT_PATHS_RAN("sort/one block", "sort/bins", "sort/block radix sort",
                     "sort/block merge sort");
}

TEST(wide_keys_are_split_once)
{
    assert_wide_keys_sort("sort/one split", start_rounds(5, 120), 1, 6, allow_many_buckets);
    ASSERT_PATHS_RAN("sort/linear map", "sort/splitters", "sort/equality bucket", "sort/bins",
                     "sort/block radix sort", "sort/block merge sort", "sort/negative zeros");
}

TEST(wide_keys_are_split_twice)
{
    assert_wide_keys_sort("sort/two splits", start_rounds(6, 120), 9, 50, allow_few_buckets);
    ASSERT_PATHS_RAN("sort/linear map", "sort/splitters", "sort/equality bucket", "sort/bins",
                     "sort/block radix sort", "sort/block merge sort", "sort/negative zeros",
                     "sort/enlarged buckets");
}

TEST(larger_buckets_save_the_second_split)
{
    seed_random(13);
    for (size_t i = 0; i < WG_LENGTH(wide_types); ++i) {
        wg_sort_policy policy = small_policy();
        policy.doubles_for_one_split = 1;
        policy.max_buckets = 10;
        policy.bucket_room = 400;
        assert_sorts("sort/one split", some_keys(wide_types[i], random_from(2001, 4000)),
                     value_types[i % 3], random_below(2), &policy);
    }
}

/* A bucket then spans fewer codes than it has bins. */
TEST(dense_keys_need_only_their_bins)
{
    seed_random(9);
    for (size_t i = 0; i < WG_LENGTH(wide_types); ++i) {
        wg_sort_policy policy = small_policy();
        policy.max_buckets = 16;
        policy.bucket_room = 400;
        const keys input = new_keys(wide_types[i], i % 2 ? 2000 : 8000);
        for (uint64_t j = 0; j < input.count; ++j)
            set_bits(input, j, 5000 + random_below(input.count / 3));
        assert_sorts("sort/bins of one code", input, WG_NO_TYPE, random_below(2), &policy);
    }
}

TEST(buckets_may_overflow)
{
    /* Not in every round: frequent keys go to equality buckets, which cannot overflow. */
    assert_wide_keys_sort(NULL, start_rounds(7, 48), 2, 40, sample_poorly);
    ASSERT_PATHS_RAN("sort/overflowing bucket");
}

static void overfill_buckets(wg_sort_policy *policy)
{
    allow_few_buckets(policy);
    policy->max_buckets = 8;
    policy->min_bucket_keys = UINT32_MAX;
    policy->bucket_fill_percent = 600;
}

/* Buckets of six times the capacity are what a fooled sample leaves, wherever its places are. */
TEST(a_misled_sort_starts_over)
{
    /* Not in every round: some inputs are already sorted. */
    assert_wide_keys_sort(NULL, start_rounds(10, 18), 6, 60, overfill_buckets);
    ASSERT_PATHS_RAN("sort/fallback", "sort/gives up on a bucket",
                     "sort/gives up on an equality bucket");
}

TEST(presorted_keys_make_long_runs)
{
    seed_random(11);
    forget_paths();
    for (size_t i = 0; i < WG_LENGTH(wide_types); ++i) {
        wg_sort_policy policy = small_policy();
        policy.max_buckets = 12;
        policy.samples_per_bucket = 32;
        policy.bucket_room = policy.max_tile_keys = 2000;
        const keys input = random_keys(wide_types[i], 50000, SHAPE_UNIFORM);
        assert_sorts("sort/long run", gather(input, sorted_order(input, i % 2)), value_types[i % 3],
                     i % 2 == 0, &policy);
    }
    ASSERT_PATHS_RAN("sort/samples in long runs");
}

TEST(sorted_keys_are_copied_unless_one_is_out_of_place)
{
    seed_random(15);
    for (uint32_t round = 0; round < 36; ++round) {
        wg_sort_policy policy = small_policy();
        allow_few_buckets(&policy);
        const bool descending = random_below(2);
        const keys input = new_keys(wide_types[round % 6], 64 * random_from(10, 100) + 7);
        for (uint64_t i = 0; i < input.count; ++i)
            set_value(input, i, (double)(descending ? input.count - i : i));
        /* The probes are the first two keys from multiples of count / 64. */
        const uint64_t places[] = {2, input.count / 64 * random_below(64) + 3, input.count - 2};
        const bool is_sorted = round < 18;
        if (!is_sorted) {
            const uint64_t place = places[round / 6 % 3];
            const uint64_t swapped = bits_at(input, place);
            set_bits(input, place, bits_at(input, place + 1));
            set_bits(input, place + 1, swapped);
        }
        assert_sorts(is_sorted ? "sort/presorted" : "sort/not presorted after all", input,
                     ANY_OF(value_types), descending, &policy);
    }
}

TEST(the_default_policy_sorts_every_type)
{
    seed_random(8);
    for (wg_type type = WG_INT8; type <= WG_BFLOAT16; ++type)
        for (size_t i = 0; i < WG_LENGTH(value_types); ++i) {
            assert_sorts(NULL, some_keys(type, random_below(3)), value_types[i], random_below(2),
                         NULL);
            assert_sorts(NULL, some_keys(type, random_below(40000)), value_types[i],
                         random_below(2), NULL);
        }
}

TEST(zeros_tie_and_keep_their_signs)
{
    const keys input = KEYS(WG_FLOAT, +0., -0., +0., -1);
    const wg_sort_args args = {.type = WG_FLOAT,
                               .value_type = WG_UINT32,
                               .keys = upload(input, 0),
                               .values = upload(counting(WG_UINT32, 4), 0),
                               .count = 4,
                               .result = device_output(WG_FLOAT, 4, 0),
                               .result_values = device_output(WG_UINT32, 4, 0)};
    run_impl(wg_find_impl(wg_sort_native(), "native", WG_FLOAT), &args);
    assert_same_keys(download(args.result, WG_FLOAT, 4), KEYS(WG_FLOAT, -1, +0., -0., +0.));
    assert_same_keys(download(args.result_values, WG_UINT32, 4), KEYS(WG_UINT32, 3, 0, 1, 2));
    assert_sorts(NULL, input, WG_NO_TYPE, true, NULL);
}

TEST(values_of_another_type_are_refused)
{
    const wg_sort_args args = {.type = WG_INT32, .value_type = WG_INT16, .count = 1};
    const wg_impl impl = row_of(wg_sort_native(), WG_INT32, NULL);
    assert_contains(impl.launch(&(wg_call){.args = &args, .policy = impl.policy}), "value_type");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_keys_are_ranked),
        cmocka_unit_test(more_keys_are_merged_by_ranks),
        cmocka_unit_test(narrow_keys_are_counted),
        cmocka_unit_test(few_bytes_are_counted_in_one_launch),
        cmocka_unit_test(counted_halves_keep_the_order_of_their_zeros),
        cmocka_unit_test(narrow_pairs_take_radix_passes),
        cmocka_unit_test(too_many_wide_keys_take_radix_passes),
        cmocka_unit_test(one_block_sorts_few_wide_keys),
        cmocka_unit_test(wide_keys_are_split_once),
        cmocka_unit_test(wide_keys_are_split_twice),
        cmocka_unit_test(larger_buckets_save_the_second_split),
        cmocka_unit_test(dense_keys_need_only_their_bins),
        cmocka_unit_test(buckets_may_overflow),
        cmocka_unit_test(a_misled_sort_starts_over),
        cmocka_unit_test(presorted_keys_make_long_runs),
        cmocka_unit_test(sorted_keys_are_copied_unless_one_is_out_of_place),
        cmocka_unit_test(the_default_policy_sorts_every_type),
        cmocka_unit_test(zeros_tie_and_keep_their_signs),
        cmocka_unit_test(values_of_another_type_are_refused),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
