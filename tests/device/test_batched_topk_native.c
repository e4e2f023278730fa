#include "backends/paths.h"
#include "support/cuts.h"
#include "support/device.h"
#include "support/test.h"
#include "topk/batched_policy.h"

enum { TYPES = WG_UINT128 - WG_INT8 + 1 };

typedef struct batch {
    keys input;
    keys offsets;
    uint64_t k;
    bool smallest;
    bool sorted;
    bool nans_last;
    bool knows_longest_row;
} batch;

static wg_type type_of_round(uint32_t round)
{
    return (wg_type)(WG_INT8 + round % TYPES);
}

static uint64_t longest_row(const batch *b)
{
    uint64_t longest = 0;
    for (uint64_t row = 0; row + 1 < b->offsets.count; ++row) {
        const uint64_t length = segment_of(b->input, b->offsets, row).count;
        longest = length > longest ? length : longest;
    }
    return longest;
}

static void assert_best_of_row(const batch *b, keys row, keys result, keys indices)
{
    if (b->nans_last) {
        row = with_one_nan(row);
        result = with_one_nan(result);
    }
    const uint64_t found = row.count < result.count ? row.count : result.count;
    const keys best = gather(row, sorted_order(row, !b->smallest));
    const keys own = part_of(result, 0, found);
    const keys ours = b->sorted ? own : gather(own, sorted_order(own, !b->smallest));
    for (uint64_t i = 0; i < found; ++i)
        assert_true(is_same_key(ours, i, best, i));
    assert_same_keys(own, gather(row, part_of(indices, 0, found)));
    for (uint64_t i = found; i < result.count; ++i)
        assert_true(wide_bits_at(result, i) == 0 && bits_at(indices, i) == UINT32_MAX);
}

static void assert_row_selects(const char *path, wg_impl impl, batch b)
{
    const wg_type type = b.input.type;
    const uint64_t rows = b.offsets.count - 1;
    const wg_batched_topk_args args = {.type = type,
                                       .smallest = b.smallest,
                                       .keys =
                                           upload(b.input, random_below(2) ? 0 : random_below(17)),
                                       .count = b.input.count,
                                       .rows = {upload(b.offsets, 0), rows},
                                       .k = b.k,
                                       .result = device_output(type, rows * b.k, random_below(3)),
                                       .result_indices = device_output(WG_UINT32, rows * b.k, 0),
                                       .sorted = b.sorted,
                                       .nans_last = b.nans_last,
                                       .max_row_length = b.knows_longest_row ? longest_row(&b) : 0};
    run_impl_by(path, &impl, &args);
    assert_string_equal(verdict_of(wg_batched_topk_check, &args), "");
    const keys result = download(args.result, type, rows * b.k);
    const keys indices = download(args.result_indices, WG_UINT32, rows * b.k);
    for (uint64_t row = 0; row < rows; ++row)
        assert_best_of_row(&b, segment_of(b.input, b.offsets, row), part_of(result, row * b.k, b.k),
                           part_of(indices, row * b.k, b.k));
    free_all();
}

static void assert_selects(const char *path, const wg_batched_topk_policy *policy, batch b)
{
    assert_row_selects(path, row_of(wg_batched_topk_native(), b.input.type, policy), b);
}

/* Keys of any shape: as they come, sorted, or mostly masked by the worst value. */
static batch random_batch(wg_type type, keys offsets, uint64_t k)
{
    const uint64_t count = bits_at(offsets, offsets.count - 1);
    batch b = {.input = random_keys(type, count, (key_shape)random_below(SHAPE_COUNT)),
               .offsets = offsets,
               .k = k,
               .smallest = random_below(2),
               .sorted = random_below(2),
               .nans_last = random_below(2),
               .knows_longest_row = random_below(2)};
    const uint64_t pattern = random_below(6);
    if (pattern == 0 && is_float(type))
        plant_nans_and_zeros(b.input, random_from(2, 500));
    if (pattern == 1)
        b.input = sorted(b.input);
    if (pattern == 2 && count > 0) {
        const wg_uint128 worst =
            wide_bits_at(b.input, bits_at(sorted_order(b.input, b.smallest), 0));
        for (uint64_t i = 0; i < count; ++i)
            if (random_below(300))
                set_bits(b.input, i, worst);
    }
    return b;
}

static keys equal_rows(uint64_t rows, uint64_t length)
{
    const keys offsets = new_keys(WG_UINT32, rows + 1);
    for (uint64_t row = 0; row <= rows; ++row)
        set_bits(offsets, row, row * length);
    return offsets;
}

static wg_batched_topk_policy small_policy(void)
{
    return (wg_batched_topk_policy){.threads = 64U << random_below(2),
                                    .few_block_threads = 128,
                                    .candidates = random_from(128, 600),
                                    .blocks_per_multiprocessor = random_from(1, 4),
                                    .min_part_keys = random_from(1, 500),
                                    .min_part_multiple = random_from(0, 4),
                                    .max_unshared_keys = UINT32_MAX,
                                    .max_team_keys = 0,
                                    .min_grouped_keys = random_below(2) ? 0 : UINT32_MAX,
                                    .group_scale = 1U << random_below(7),
                                    .packs_per_thread = random_from(1, 8),
                                    .few_packs_per_thread = random_from(1, 8),
                                    .many_min_grouped_keys = UINT32_MAX,
                                    .min_unlisted_percent = UINT32_MAX,
                                    .unlisted_thread_keys = random_from(1, 16)};
}

TEST(blocks_select_from_rows_and_from_their_maxima)
{
    forget_paths();
    seed_random(1);
    for (uint32_t round = 0; round < 15 * TYPES; ++round) {
        const wg_batched_topk_policy policy = small_policy();
        const keys offsets = random_offsets(1 + random_size(15), random_below(2) ? 2 : 12);
        const uint64_t k = random_from(1, random_below(3) ? policy.candidates / 2 : 5);
        assert_selects(NULL, &policy, random_batch(type_of_round(round), offsets, k));
    }
    ASSERT_PATHS_RAN("batched top-k/blocks", "batched top-k/maxima of all rows",
                     "batched top-k/row with maxima", "batched top-k/floor raised",
                     "batched top-k/ties at the floor", "batched top-k/select without a list",
                     "batched top-k/common floor");
}

/* The high keys all fall to one thread's columns, so the floor comes from the low ones. */
TEST(keys_that_crowd_a_few_columns_are_selected_without_a_list)
{
    seed_random(8);
    wg_batched_topk_policy policy = small_policy();
    policy.few_block_threads = 64;
    policy.candidates = 128;
    policy.min_grouped_keys = UINT32_MAX;
    const keys input = new_keys(WG_INT32, 40000);
    for (uint64_t i = 0; i < input.count; ++i)
        set_bits(input, i, i % 256 < 8 ? 1000 + i : random_below(1000));
    assert_selects("batched top-k/select without a list", &policy,
                   (batch){.input = input, .offsets = equal_rows(1, input.count), .k = 30});
}

TEST(teams_select_from_short_rows)
{
    forget_paths();
    seed_random(6);
    for (uint32_t round = 0; round < 8 * TYPES; ++round) {
        const uint64_t rows = random_from(1, 40);
        const uint64_t length = random_below(2) ? 8U << random_below(7) : random_from(1, 512);
        const keys offsets =
            random_below(2) ? equal_rows(rows, length) : random_offsets(rows * length / 8, rows);
        const uint64_t mean = bits_at(offsets, offsets.count - 1) / (offsets.count - 1);
        const uint64_t k = random_from(1, random_below(2) ? 4 : 32);
        wg_batched_topk_policy policy = *wg_batched_topk_policy_for(type_of_round(round));
        policy.min_register_k = UINT32_MAX;
        assert_selects(mean <= 512 && !wg_is_128_bit(type_of_round(round)) ? "batched top-k/teams"
                                                                           : NULL,
                       &policy, random_batch(type_of_round(round), offsets, k));
    }
    ASSERT_PATHS_RAN("batched top-k/teams, several turns", "batched top-k/blocks");
}

TEST(blocks_keep_short_rows_in_their_registers)
{
    seed_random(12);
    for (uint32_t round = 0; round < 6 * TYPES; ++round) {
        const wg_type type = type_of_round(round);
        const uint32_t length = random_below(2) ? 64U << random_below(7) : random_from(40, 2000);
        const keys offsets = equal_rows(random_from(1, 3), length);
        /* A first row of any length shifts the others. */
        set_bits(offsets, 1, offsets.count > 3 ? random_below(length) : length);
        wg_batched_topk_policy policy = *wg_batched_topk_policy_for(type);
        policy.max_team_keys = 0;
        policy.max_register_keys = 4096;
        policy.max_register_share = UINT32_MAX;
        assert_selects(
            wg_is_128_bit(type) || offsets.count > 3 ? NULL : "batched top-k/row in registers",
            &policy,
            random_batch(type, offsets, random_from(2, length < 2000 ? length - 1 : 2000)));
    }
}

/* Among rows for teams, and among rows for blocks. More rows than lanes make the search for the
 * long one take several steps. */
TEST(the_device_shares_a_dominant_row)
{
    seed_random(7);
    for (uint32_t round = 0; round < 2 * TYPES; ++round) {
        wg_batched_topk_policy policy = small_policy();
        policy.max_team_keys = round < TYPES ? 512 : 0;
        policy.min_grouped_keys = 2000;
        policy.group_scale = 1;
        const keys offsets = equal_rows(random_from(70, 100), random_from(0, 20));
        const uint64_t added = random_from(20000, 30000);
        for (uint64_t row = random_from(1, 70); row < offsets.count; ++row)
            set_bits(offsets, row, bits_at(offsets, row) + added);
        forget_paths();
        assert_selects("batched top-k/maxima of outliers", &policy,
                       random_batch(type_of_round(round), offsets, random_from(1, 30)));
        ASSERT_PATHS_RAN("batched top-k/row with maxima");
    }
}

TEST(a_large_k_is_selected_from_memory)
{
    seed_random(2);
    for (uint32_t round = 0; round < TYPES; ++round) {
        const wg_batched_topk_policy policy = small_policy();
        assert_selects("batched top-k/large k", &policy,
                       random_batch(type_of_round(round), random_offsets(random_size(13), 4),
                                    random_from(301, 1000)));
    }
}

TEST(a_large_share_of_a_row_is_selected_without_a_list)
{
    seed_random(13);
    for (uint32_t round = 0; round < TYPES; ++round) {
        const wg_type type = type_of_round(round);
        wg_batched_topk_policy policy = *wg_batched_topk_policy_for(type);
        policy.max_team_keys = policy.max_register_keys = 0;
        batch b = random_batch(type, equal_rows(random_from(1, 30), 300), random_from(60, 299));
        b.sorted = false;
        b.knows_longest_row = true;
        assert_selects(wg_is_128_bit(type) ? NULL : "batched top-k/large k", &policy, b);
    }
}

TEST(many_blocks_share_a_long_row)
{
    forget_paths();
    seed_random(5);
    for (uint32_t round = 0; round < 2 * TYPES; ++round) {
        wg_batched_topk_policy policy = small_policy();
        policy.blocks_per_multiprocessor = 8;
        policy.min_part_keys = round % 2 ? 1 : 100;
        policy.max_unshared_keys = 0;
        assert_selects("batched top-k/passes", &policy,
                       random_batch(type_of_round(round / 2),
                                    random_offsets(random_from(3000, 20000), 3),
                                    random_from(301, round % 3 ? 1000 : 10000)));
    }
    ASSERT_PATHS_RAN("top-k/sort across tiles");
}

TEST(passes_take_a_single_long_row_with_a_k_that_a_list_could_serve)
{
    seed_random(10);
    assert_selects("batched top-k/passes", NULL,
                   random_batch(WG_BFLOAT16, equal_rows(1, 1 << 17), 2048));
}

TEST(the_default_policy_selects)
{
    seed_random(3);
    static const uint64_t ks[] = {1, 50, 2048, 4096, 700};
    for (uint32_t round = 0; round < TYPES; ++round)
        assert_selects(NULL, NULL,
                       random_batch(type_of_round(round), random_offsets(70000, 2),
                                    ks[round % WG_LENGTH(ks)]));
}

TEST(the_vendor_selects)
{
    seed_random(9);
    for (uint32_t round = 0; round < 24; ++round) {
        const wg_type type = (const wg_type[]){WG_FLOAT, WG_HALF, WG_BFLOAT16}[round % 3];
        const uint64_t length = 1 + random_size(13);
        const keys offsets = round % 2 ? equal_rows(3, length) : random_offsets(2 * length, 4);
        assert_row_selects(NULL, row_of(wg_batched_topk_vendor(), type, NULL),
                           random_batch(type, offsets, 1 + random_size(11)));
    }
}

/* Of the two largest of the rows {1, -NaN, 3} and {5}, sorted and with NaNs last. */
static const char *ordered_verdict(keys result, keys indices)
{
    const wg_batched_topk_args args = {.type = WG_FLOAT,
                                       .keys = upload(KEYS(WG_FLOAT, 1, -NAN, 3, 5), 0),
                                       .count = 4,
                                       .rows = {upload(KEYS(WG_UINT32, 0, 3, 4), 0), 2},
                                       .k = 2,
                                       .result = upload(result, 0),
                                       .result_indices = upload(indices, 0),
                                       .sorted = true,
                                       .nans_last = true};
    return verdict_of(wg_batched_topk_check, &args);
}

TEST(the_checker_holds_rows_to_their_order_and_to_nans_last)
{
    assert_string_equal(
        ordered_verdict(KEYS(WG_FLOAT, NAN, 3, 5, 0), KEYS(WG_UINT32, 1, 2, 0, UINT32_MAX)), "");
    assert_contains(
        ordered_verdict(KEYS(WG_FLOAT, 3, NAN, 5, 0), KEYS(WG_UINT32, 2, 1, 0, UINT32_MAX)),
        "result[1] is better");
    assert_contains(
        ordered_verdict(KEYS(WG_FLOAT, NAN, 3, 0, 5), KEYS(WG_UINT32, 1, 2, UINT32_MAX, 0)),
        "result[3] is better");
    assert_contains(
        ordered_verdict(KEYS(WG_FLOAT, 3, 1, 5, 0), KEYS(WG_UINT32, 2, 0, 0, UINT32_MAX)),
        "keys[1] is missing");
}

TEST(a_bound_below_the_mean_length_is_refused)
{
    wg_batched_topk_args args = {
        .type = WG_FLOAT, .count = 7, .rows = {NULL, 2}, .k = 1, .max_row_length = 3};
    assert_contains(wg_batched_topk_args_error(&args), "max_row_length");
    args.max_row_length = 4;
    assert_true(wg_is_null_buffer_error(wg_batched_topk_args_error(&args)));
}

/* The bound rules out maxima, so there are none for the long row to read. */
TEST(a_row_beyond_the_bound_stays_within_the_buffers)
{
    seed_random(11);
    const keys offsets = equal_rows(100, 200);
    set_bits(offsets, 100, 70000);
    const wg_batched_topk_args args = {.type = WG_FLOAT,
                                       .keys =
                                           upload(random_keys(WG_FLOAT, 70000, SHAPE_UNIFORM), 0),
                                       .count = 70000,
                                       .rows = {upload(offsets, 0), 100},
                                       .k = 1,
                                       .result = device_output(WG_FLOAT, 100, 0),
                                       .result_indices = device_output(WG_UINT32, 100, 0),
                                       .max_row_length = 1000};
    const wg_impl impl = row_of(wg_batched_topk_native(), WG_FLOAT, NULL);
    run_impl_by("batched top-k/blocks", &impl, &args);
    free_all();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_select_from_rows_and_from_their_maxima),
        cmocka_unit_test(keys_that_crowd_a_few_columns_are_selected_without_a_list),
        cmocka_unit_test(teams_select_from_short_rows),
        cmocka_unit_test(blocks_keep_short_rows_in_their_registers),
        cmocka_unit_test(the_device_shares_a_dominant_row),
        cmocka_unit_test(a_large_k_is_selected_from_memory),
        cmocka_unit_test(a_large_share_of_a_row_is_selected_without_a_list),
        cmocka_unit_test(many_blocks_share_a_long_row),
        cmocka_unit_test(passes_take_a_single_long_row_with_a_k_that_a_list_could_serve),
        cmocka_unit_test(the_default_policy_selects),
        cmocka_unit_test(the_vendor_selects),
        cmocka_unit_test(the_checker_holds_rows_to_their_order_and_to_nans_last),
        cmocka_unit_test(a_bound_below_the_mean_length_is_refused),
        cmocka_unit_test(a_row_beyond_the_bound_stays_within_the_buffers),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
