#include "search/policy.h"
#include "support/device.h"
#include "support/test.h"

typedef enum strategy {
    DEFAULT,
    K_ARY,
    SAMPLED,
    INDEXED,
    RESIDENT,
    TABLE,
    PARTITION,
    DIRECT
} strategy;

static const char *const paths[] = {[K_ARY] = "search/k-ary",
                                    [SAMPLED] = "search/sampled",
                                    [INDEXED] = "search/sampled with an index",
                                    [RESIDENT] = "search/resident",
                                    [TABLE] = "search/table",
                                    [PARTITION] = "search/partition",
                                    [DIRECT] = "search/direct"};

static const wg_search_mode modes[] = {WG_LOWER_BOUND, WG_UPPER_BOUND, WG_BINARY_SEARCH};

/* Takes one strategy at every size, with tiles so small that modest inputs have many. */
static wg_search_policy policy_for(strategy chosen)
{
    wg_search_policy policy = *(const wg_search_policy *)wg_search_native()->policy;
    if (chosen == DEFAULT)
        return policy;
    policy.table_min_needles = chosen == TABLE ? 0 : UINT64_MAX;
    policy.table_copy_min_needles = random_below(2) ? 0 : UINT32_MAX;
    policy.partition_min_needles = chosen == PARTITION ? 0 : UINT64_MAX;
    policy.partition_max_bytes_per_needle = UINT64_MAX;
    policy.slice_levels = random_from(1, 9);
    policy.max_slices = random_from(1, 1500);
    policy.slice_keys_per_thread = 1U << random_from(1, 5);
    policy.max_tile_needles = 128 * random_from(12, 40);
    policy.team_threads_per_multiprocessor = 1U << random_from(4, 16);
    policy.team_min_lanes = chosen == K_ARY ? 0 : UINT32_MAX;
    policy.min_threads = policy.max_threads = 64 * random_from(1, 4);
    policy.blocks_per_multiprocessor = random_from(1, 50);
    policy.max_own_samples = 1U << random_from(0, 12);
    policy.shared_tree_min_needles = random_below(2) ? 0 : UINT64_MAX;
    policy.shared_tree_bytes = 1U << random_from(3, 17);
    policy.guesses = random_from(0, 6);
    policy.index_min_needles = chosen == INDEXED ? 0 : UINT64_MAX;
    policy.index_needles_per_entry = random_from(1, 20);
    policy.index_min_stride = 1;
    policy.resident_min_needles = chosen == RESIDENT ? 0 : UINT64_MAX;
    policy.resident_small_keys = UINT16_MAX;
    policy.min_slices = random_from(1, 40);
    policy.max_slices_of_whole_keys = random_below(2) ? 0 : 1500;
    policy.max_short_run = 1U << random_from(0, 8);
    policy.helpers_per_multiprocessor = random_from(1, 8);
    policy.region_bits = random_from(0, 8);
    policy.min_region_bits = random_from(0, 8);
    policy.max_regions = random_below(3) ? random_from(0, 6) : 32;
    policy.window_bytes = 1U << random_from(6, 16);
    policy.local_blocks_per_multiprocessor = random_from(1, 3);
    policy.direct_max_keys = UINT16_MAX;
    policy.unindexed_direct_max_keys = 0;
    policy.direct_max_needles = chosen == DIRECT ? UINT32_MAX : 0;
    policy.team_samples = random_below(4) ? random_from(1, 256) : 0;
    return policy;
}

static keys search_by(const char *path, const wg_impl *impl, wg_search_args args, keys needles,
                      uint64_t shift)
{
    args.needles = upload(needles, shift);
    args.needle_count = needles.count;
    args.result = device_output(wg_search_result_type(&args), needles.count, shift);
    run_impl_by(path, impl, &args);
    assert_string_equal(verdict_of(wg_search_check, &args), "");
    return download(args.result, wg_search_result_type(&args), needles.count);
}

static keys search(const wg_impl *impl, wg_search_args args, keys needles, uint64_t shift)
{
    return search_by(NULL, impl, args, needles, shift);
}

static wg_search_args args_for(wg_search_mode mode, keys haystack, uint64_t shift)
{
    return (wg_search_args){.mode = mode,
                            .type = haystack.type,
                            .haystack = upload(haystack, shift),
                            .count = haystack.count,
                            .has_wide_offsets = haystack.count % 2};
}

static keys reference(wg_search_mode mode, keys haystack, keys needles)
{
    const keys answers = new_keys(mode == WG_BINARY_SEARCH ? WG_UINT8 : WG_UINT32, needles.count);
    for (uint64_t i = 0; i < needles.count; ++i) {
        uint64_t low = 0;
        for (uint64_t high = haystack.count; low < high;) {
            const uint64_t middle = (low + high) / 2;
            if (mode == WG_UPPER_BOUND ? !is_less(needles, i, haystack, middle)
                                       : is_less(haystack, middle, needles, i))
                low = middle + 1;
            else
                high = middle;
        }
        const bool is_found = low < haystack.count && !is_less(needles, i, haystack, low);
        set_bits(answers, i, mode == WG_BINARY_SEARCH ? is_found : low);
    }
    return answers;
}

/* Strangers, keys of the haystack, their neighbours, and the odd NaN. */
static keys needles_for(keys haystack, uint64_t count, key_shape shape)
{
    const keys needles =
        random_keys(haystack.type, count, random_below(4) ? shape : SHAPE_EXTREMES);
    for (uint64_t i = 0; i < count && haystack.count > 0; ++i)
        if (random_below(2))
            set_bits(needles, i,
                     wide_bits_at(haystack, random_below(haystack.count)) + random_below(3) - 1);
    if (count > 0 && is_float(haystack.type))
        set_value(needles, random_below(count), random_below(2) ? NAN : -NAN);
    if (random_below(3))
        return needles;
    /* In order, up or down: all, all but a few, or only the first half. */
    const keys ordered = gather(needles, sorted_order(needles, random_below(2)));
    const uint64_t kind = random_below(3);
    for (uint64_t i = 0; i < count; ++i)
        if (kind == 1 ? random_below(300) == 0 : kind == 2 && i > count / 2)
            set_bits(ordered, i, wide_bits_at(needles, i));
    return ordered;
}

static void hold_to_reference(const char *path, const wg_impl *impl, uint64_t count,
                              uint64_t needle_count, key_shape shape)
{
    const keys haystack = sorted(random_keys(impl->type, count, shape));
    const keys needles = needles_for(haystack, needle_count, shape);
    for (size_t i = 0; i < WG_LENGTH(modes); ++i) {
        const wg_search_args args = args_for(modes[i], haystack, random_below(9));
        assert_same_keys(search_by(path, impl, args, needles, random_below(2) * random_below(4)),
                         reference(modes[i], haystack, needles));
    }
    free_all();
}

static void test_strategy(strategy chosen, uint64_t min_key_bytes, uint64_t max_key_bytes,
                          uint32_t needle_bits, uint32_t rounds)
{
    seed_random(chosen);
    forget_paths();
    for (wg_type type = WG_INT8; type <= WG_UINT128; type = next_arithmetic_type(type)) {
        if (wg_type_size(type) < min_key_bytes || wg_type_size(type) > max_key_bytes)
            continue;
        for (uint32_t round = 0; round < rounds * SHAPE_COUNT; ++round) {
            wg_search_policy policy = policy_for(chosen);
            const wg_impl impl = row_of(wg_search_native(), type, &policy);
            const uint64_t count =
                random_size(chosen == RESIDENT ? 13 : 14) + (chosen == INDEXED ? 3 : 0);
            /* There is an index only if it would hold at most every other key. */
            if (chosen == INDEXED)
                policy.index_max_bytes = (count - 1) / 2 * wg_type_size(type);
            /* Shared memory holds anything from all keys to as few as leaves allow. */
            const uint64_t least_bytes[] = {[1] = 6, [2] = 6, [4] = 1, [8] = 3, [16] = 0};
            policy.resident_max_bytes =
                (uint32_t)(128 + count * least_bytes[wg_type_size(type)] * 3 / 4)
                << random_below(4);
            const uint64_t needle_count = random_size(needle_bits);
            hold_to_reference(count > 0 && needle_count > 0 ? paths[chosen] : NULL, &impl, count,
                              needle_count, (key_shape)(round % SHAPE_COUNT));
        }
    }
}

TEST(the_direct_search_matches_the_reference)
{
    test_strategy(DIRECT, 1, 16, 11, 1);
}

TEST(the_k_ary_search_matches_the_reference)
{
    test_strategy(K_ARY, 1, 16, 9, 2);
    ASSERT_PATHS_RAN("search/k-ary, a sample");
}

TEST(sampling_matches_the_reference)
{
    test_strategy(SAMPLED, 1, 16, 12, 3);
    ASSERT_PATHS_RAN("search/sampled, own tree", "search/sampled, shared tree",
                     "search/sampled, interpolation", "search/sampled, bisection",
                     "search/sampled, several bisections");
}

TEST(the_index_matches_the_reference)
{
    test_strategy(INDEXED, 4, 16, 12, 3);
    ASSERT_PATHS_RAN("search/sampled, interpolation", "search/sampled, bisection");
}

TEST(the_resident_search_matches_the_reference)
{
    test_strategy(RESIDENT, 1, 8, 13, 2);
    ASSERT_PATHS_RAN("search/resident, every key", "search/resident, a sample",
                     "search/resident, bisection");
}

TEST(the_table_matches_the_reference)
{
    test_strategy(TABLE, 1, 2, 16, 1);
    ASSERT_PATHS_RAN("search/table in shared memory", "search/table in caches",
                     "search/table, packs", "search/table, items");
}

TEST(partitioning_matches_the_reference)
{
    test_strategy(PARTITION, 4, 8, 14, 2);
    ASSERT_PATHS_RAN("search/partition, grouping", "search/partition, long runs",
                     "search/partition, helper", "search/partition, tie",
                     "search/partition, 32-bit words", "search/partition, 64-bit words",
                     "search/local needles, window", "search/local needles, no window",
                     "search/local needles, stray");
}

static wg_search_policy always_partitioning(void)
{
    wg_search_policy policy = *wg_search_policy_for(WG_INT64);
    policy.partition_min_needles = 0;
    policy.partition_max_bytes_per_needle = UINT64_MAX;
    return policy;
}

static void assert_lower_bounds_by(const char *path, const wg_search_policy *policy, keys haystack,
                                   keys needles)
{
    const wg_impl impl = row_of(wg_search_native(), haystack.type, policy);
    assert_same_keys(search_by(path, &impl, args_for(WG_LOWER_BOUND, haystack, 0), needles, 0),
                     reference(WG_LOWER_BOUND, haystack, needles));
}

TEST(needles_of_a_few_values_are_not_grouped)
{
    seed_random(7);
    const wg_search_policy policy = always_partitioning();
    const keys haystack = counting(WG_INT64, 100000);
    const keys needles = new_keys(WG_INT64, 5000);
    for (uint64_t i = 0; i < needles.count; ++i)
        set_bits(needles, i, 14000 * random_from(0, 6));
    assert_lower_bounds_by("search/local needles, no window", &policy, haystack, needles);
    free_all();
}

TEST(dense_needles_are_local_in_shuffled_bursts_and_not_in_steep_ramps)
{
    seed_random(10);
    wg_search_policy policy = always_partitioning();
    policy.resident_min_needles = UINT64_MAX;
    policy.region_bits = 10;
    policy.min_region_bits = 7;
    const keys haystack = counting(WG_INT64, 32768);
    const keys needles = new_keys(WG_INT64, 4 * haystack.count);
    for (int has_bursts = 0; has_bursts < 2; ++has_bursts) {
        for (uint64_t i = 0; i < needles.count; ++i)
            set_bits(needles, i,
                     has_bursts ? i / 8192 * 2048 + random_below(2048) : i * 64 % haystack.count);
        assert_lower_bounds_by(has_bursts ? "search/local needles, window"
                                          : "search/partition, grouping",
                               &policy, haystack, needles);
    }
    free_all();
}

TEST(scattered_needles_among_padding_are_grouped)
{
    seed_random(8);
    wg_search_policy policy = always_partitioning();
    policy.region_bits = 6;
    const keys haystack = counting(WG_INT64, 100000);
    const keys needles = new_keys(WG_INT64, 5000);
    for (uint64_t i = 0; i < needles.count; ++i)
        set_bits(needles, i, i % 6 ? 0 : random_below(haystack.count));
    assert_lower_bounds_by("search/partition, grouping", &policy, haystack, needles);
    free_all();
}

TEST(the_default_policy_matches_the_reference)
{
    test_strategy(DEFAULT, 1, 16, backend->is_emulated ? 11 : 17, 1);
}

TEST(fewer_wide_needles_are_searched_directly_in_more_keys)
{
    seed_random(9);
    wg_search_policy policy = policy_for(SAMPLED);
    policy.index_min_needles = 1000;
    policy.unindexed_direct_max_keys = 500;
    const wg_impl impl = row_of(wg_search_native(), WG_INT128, &policy);
    hold_to_reference(paths[DIRECT], &impl, 1000, 500, SHAPE_UNIFORM);
    hold_to_reference(paths[SAMPLED], &impl, 1000, 501, SHAPE_UNIFORM);
}

TEST(the_vendor_matches_the_reference)
{
    seed_random(1);
    for (wg_type type = WG_INT8; type <= WG_UINT128; type = next_arithmetic_type(type))
        for (key_shape shape = 0; shape < SHAPE_COUNT; ++shape)
            hold_to_reference(NULL, wg_find_impl(wg_search_vendor(), "vendor", type),
                              random_size(12), random_size(10), shape);
}

TEST(cubs_device_find_gives_both_bounds_and_refuses_binary_search)
{
    if (!wg_find_impl(wg_search_vendor(), "vendor_find", WG_INT32))
        skip();
    seed_random(6);
    for (wg_type type = WG_INT8; type <= WG_UINT128; type = next_arithmetic_type(type)) {
        const wg_impl *row = wg_find_impl(wg_search_vendor(), "vendor_find", type);
        assert_true(row->is_opt_in && row->role == WG_ROLE_BASELINE);
        const keys haystack = sorted(random_keys(type, random_size(12), SHAPE_UNIFORM));
        const keys needles = needles_for(haystack, random_size(10), SHAPE_UNIFORM);
        /* On Hopper, CCCL 3.6 misreads 128-bit needles that do not start a cache line. */
        const uint64_t shift = wg_is_128_bit(type) ? 0 : 1;
        for (wg_search_mode mode = WG_LOWER_BOUND; mode <= WG_UPPER_BOUND; ++mode)
            assert_same_keys(search(row, args_for(mode, haystack, 1), needles, shift),
                             reference(mode, haystack, needles));
        const wg_search_args args = args_for(WG_BINARY_SEARCH, haystack, 0);
        assert_contains(row->launch(&(wg_call){.args = &args}), "unsupported");
        free_all();
    }
}

TEST(empty_and_tiny_inputs_work_in_every_strategy)
{
    static const wg_type types[] = {WG_INT8, WG_UINT32, WG_DOUBLE, WG_INT128};
    seed_random(2);
    for (strategy chosen = DEFAULT; chosen <= DIRECT; ++chosen) {
        for (uint64_t i = 0; i < 4 * WG_LENGTH(types); ++i) {
            const wg_search_policy policy = policy_for(chosen);
            const wg_impl impl = row_of(wg_search_native(), types[i / 4], &policy);
            hold_to_reference(NULL, &impl, i % 4, 70, SHAPE_EXTREMES);
            hold_to_reference(NULL, &impl, i % 4, 0, SHAPE_UNIFORM);
        }
    }
}

TEST(lower_bound_of_fractions)
{
    const wg_impl impl = row_of(wg_search_native(), WG_FLOAT, NULL);
    const wg_search_args args = args_for(WG_LOWER_BOUND, KEYS(WG_FLOAT, .1, .2, .4, .6, .8, 1), 0);
    assert_same_keys(search(&impl, args, KEYS(WG_FLOAT, 0, .1, .2, .3, .4, .5), 0),
                     KEYS(WG_UINT32, 0, 0, 1, 2, 2, 3));
}

TEST(positions_in_an_int8_haystack_do_not_wrap)
{
    const wg_impl impl = row_of(wg_search_native(), WG_INT8, NULL);
    const keys haystack = new_keys(WG_INT8, 1000);
    for (uint64_t i = 0; i < haystack.count; ++i)
        set_bits(haystack, i, i / 10);
    assert_same_keys(
        search(&impl, args_for(WG_LOWER_BOUND, haystack, 0), KEYS(WG_INT8, 13, 99, 127), 0),
        KEYS(WG_UINT32, 130, 990, 1000));
}

static wg_search_args zeros_then(wg_search_mode mode, uint64_t zeros, keys tail)
{
    const uint64_t size = wg_type_size(tail.type);
    unsigned char *haystack = device_zeros((zeros + tail.count) * size);
    upload_to(haystack + zeros * size, tail);
    return (wg_search_args){
        .mode = mode, .type = tail.type, .haystack = haystack, .count = zeros + tail.count};
}

TEST(positions_pass_2_to_the_31)
{
    const wg_impl impl = row_of(wg_search_native(), WG_UINT8, NULL);
    const wg_search_args args = zeros_then(WG_LOWER_BOUND, UINT64_C(1) << 31, KEYS(WG_UINT8, 1));
    assert_same_keys(search(&impl, args, KEYS(WG_UINT8, 0, 1, 2), 0),
                     KEYS(WG_UINT32, 0, 0x1p31, 0x1p31 + 1));
    free_all();
}

static void search_after_zeros(wg_type type, uint64_t count)
{
    const keys tail = new_keys(type, 200);
    const keys needles = new_keys(type, tail.count + 2);
    const keys expected = new_keys(wg_position_type(count), needles.count);
    for (uint64_t i = 0; i < needles.count; ++i) {
        set_bits(needles, i, i);
        set_bits(expected, i, count - (i < tail.count ? tail.count - i : 0));
        if (i < tail.count)
            set_bits(tail, i, i + 1);
    }
    const wg_search_args args = zeros_then(WG_UPPER_BOUND, count - tail.count, tail);
    for (strategy chosen = DEFAULT; chosen <= DIRECT; ++chosen) {
        const wg_search_policy policy = policy_for(chosen);
        const wg_impl impl = row_of(wg_search_native(), type, &policy);
        assert_same_keys(search(&impl, args, needles, 0), expected);
    }
    assert_same_keys(search(wg_find_impl(wg_search_vendor(), "vendor", type), args, needles, 0),
                     expected);
    free_all();
}

TEST(positions_widen_at_2_to_the_32)
{
    static const wg_type types[] = {WG_UINT8, WG_INT16, WG_UINT32};
    seed_random(3);
    for (size_t i = 0; i < WG_LENGTH(types); ++i) {
        search_after_zeros(types[i], UINT32_MAX);
        search_after_zeros(types[i], (UINT64_C(1) << 32) + 100);
    }
}

TEST(an_unsorted_haystack_does_no_harm)
{
    seed_random(4);
    for (strategy chosen = K_ARY; chosen <= DIRECT; ++chosen) {
        const wg_search_policy policy = policy_for(chosen);
        const wg_impl impl =
            row_of(wg_search_native(), chosen == TABLE ? WG_INT8 : WG_INT64, &policy);
        wg_search_args args =
            args_for(WG_LOWER_BOUND, random_keys(impl.type, 5000, SHAPE_UNIFORM), 1);
        args.needle_count = 1000;
        args.needles = upload(random_keys(impl.type, args.needle_count, SHAPE_UNIFORM), 0);
        args.result = device_output(WG_UINT32, args.needle_count, 0);
        run_impl_by(paths[chosen], &impl, &args);
        const keys positions = download(args.result, WG_UINT32, args.needle_count);
        for (uint64_t i = 0; i < positions.count; ++i)
            assert_in_range(bits_at(positions, i), 0, args.count);
        free_all();
    }
}

TEST(scratch_stays_within_its_bound_and_too_little_is_refused)
{
    seed_random(5);
    /* Never touched, because no launch gets past its checks. */
    void *buffer = device_array(WG_UINT64, 1, 0);
    for (int round = 0; round < 20000; ++round) {
        const wg_search_args args = {.mode = modes[random_below(3)],
                                     .type = (wg_type)random_from(WG_INT8, WG_DOUBLE),
                                     .count = random_size(36),
                                     .needle_count = random_size(34),
                                     .haystack = buffer,
                                     .needles = buffer,
                                     .result = buffer};
        const wg_impl impl = row_of(wg_search_native(), args.type, NULL);
        wg_call call = {.args = &args, .policy = impl.policy};
        const uint64_t bytes = impl.scratch_bytes(&call);
        const uint64_t per_needle =
            2 * wg_type_size(args.type) + wg_type_size(wg_search_result_type(&args));
        assert_in_range(bytes, 0, args.needle_count * per_needle + (64 << 20));
        call.scratch_bytes = bytes - 1;
        if (bytes > 0)
            assert_contains(impl.launch(&call), "scratch");
    }
}

TEST(the_checker_rejects_each_wrong_answer)
{
    const keys haystack = KEYS(WG_INT32, 1, 3, 3, 3, 7);
    const keys needles = KEYS(WG_INT32, 0, 3, 4, 7, 9);
    for (size_t mode = 0; mode < WG_LENGTH(modes); ++mode) {
        for (uint64_t planted = 0; planted < 8 * needles.count; ++planted) {
            const keys right = reference(modes[mode], haystack, needles);
            const keys wrong = copy_of(right);
            set_bits(wrong, planted / 8, planted % 8);
            wg_search_args args = args_for(modes[mode], haystack, 0);
            args.needles = upload(needles, 0);
            args.needle_count = needles.count;
            args.result = upload(wrong, 0);
            const char *verdict = verdict_of(wg_search_check, &args);
            assert_int_equal(verdict[0] == '\0', bits_at(right, planted / 8) == planted % 8);
            free_all_on_device();
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_direct_search_matches_the_reference),
        cmocka_unit_test(the_k_ary_search_matches_the_reference),
        cmocka_unit_test(sampling_matches_the_reference),
        cmocka_unit_test(the_index_matches_the_reference),
        cmocka_unit_test(the_resident_search_matches_the_reference),
        cmocka_unit_test(the_table_matches_the_reference),
        cmocka_unit_test(partitioning_matches_the_reference),
        cmocka_unit_test(needles_of_a_few_values_are_not_grouped),
        cmocka_unit_test(dense_needles_are_local_in_shuffled_bursts_and_not_in_steep_ramps),
        cmocka_unit_test(scattered_needles_among_padding_are_grouped),
        cmocka_unit_test(the_default_policy_matches_the_reference),
        cmocka_unit_test(fewer_wide_needles_are_searched_directly_in_more_keys),
        cmocka_unit_test(the_vendor_matches_the_reference),
        cmocka_unit_test(cubs_device_find_gives_both_bounds_and_refuses_binary_search),
        cmocka_unit_test(empty_and_tiny_inputs_work_in_every_strategy),
        cmocka_unit_test(lower_bound_of_fractions),
        cmocka_unit_test(positions_in_an_int8_haystack_do_not_wrap),
        cmocka_unit_test(positions_pass_2_to_the_31),
        cmocka_unit_test(positions_widen_at_2_to_the_32),
        cmocka_unit_test(an_unsorted_haystack_does_no_harm),
        cmocka_unit_test(scratch_stays_within_its_bound_and_too_little_is_refused),
        cmocka_unit_test(the_checker_rejects_each_wrong_answer),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
