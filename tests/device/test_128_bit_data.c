/* Generated 128-bit integers use both of their halves, and the checkers read both. */
#include "bench_utils/data/sort.h"
#include "support/device.h"
#include "support/test.h"

enum { COUNT = 5001 };

static const wg_uint128 high_unit = (wg_uint128)1 << 64;

static keys draw(wg_distribution distribution, wg_type type, wg_data data)
{
    void *items = device_output(type, COUNT, 1);
    assert_null(wg_generate_from(distribution, items, type, COUNT, &data, (wg_source){7, 1},
                                 device.stream));
    return download(items, type, COUNT);
}

/* Of neighbours in the array. */
typedef struct steps {
    uint64_t in_low_alone;
    uint64_t in_high_alone;
    uint64_t in_both;
} steps;

static steps steps_of(keys array)
{
    steps found = {0};
    for (uint64_t i = 1; i < array.count; ++i) {
        const wg_uint128 change = wide_bits_at(array, i) ^ wide_bits_at(array, i - 1);
        const bool in_low = change % high_unit != 0;
        const bool in_high = change >= high_unit;
        found.in_low_alone += in_low && !in_high;
        found.in_high_alone += in_high && !in_low;
        found.in_both += in_low && in_high;
    }
    return found;
}

TEST(each_entropy_halves_the_share_of_every_bit)
{
    for (wg_entropy entropy = WG_ENTROPY_1_000; entropy <= WG_ENTROPY_0_201; ++entropy) {
        const keys array = draw(WG_UNIFORM, WG_INT128, (wg_data){.entropy = entropy});
        const double share = ldexp(1, -(int)entropy);
        for (uint32_t bit = 0; bit < 128; ++bit) {
            uint64_t set = 0;
            for (uint64_t i = 0; i < COUNT; ++i)
                set += (uint64_t)(wide_bits_at(array, i) >> bit & 1);
            assert_near((double)set / COUNT, share, 5 * sqrt(share / COUNT));
        }
    }
    const keys same = draw(WG_UNIFORM, WG_UINT128, (wg_data){.entropy = WG_ENTROPY_0_000});
    assert_same_keys(part_of(same, 1, COUNT - 1), part_of(same, 0, COUNT - 1));
    free_all();
}

TEST(the_distributions_differ_in_either_half_and_in_both)
{
    const wg_data data = {0};
    assert_int_equal(steps_of(draw(WG_UNIFORM, WG_UINT128, data)).in_both, COUNT - 1);
    assert_int_equal(steps_of(draw(WG_SAWTOOTH, WG_INT128, data)).in_low_alone, COUNT - 1);
    assert_int_equal(steps_of(draw(WG_NEARLY_SORTED, WG_INT128, data)).in_high_alone, COUNT - 1);
    const steps few = steps_of(draw(WG_FEW_DISTINCT, WG_INT128, data));
    assert_true(few.in_low_alone > 100 && few.in_high_alone > 100 && few.in_both > 100);
    const steps ids = steps_of(sorted(draw(WG_CLUSTERED, WG_INT128, data)));
    assert_true(ids.in_low_alone > COUNT / 2 && ids.in_both > 100);
    const keys times = sorted(draw(WG_TIMESTAMPS, WG_INT128, data));
    assert_true(wide_bits_at(times, COUNT - 1) - wide_bits_at(times, 0) > high_unit);
    assert_true(steps_of(times).in_low_alone > 100);
    free_all();
}

TEST(normal_keys_centre_on_their_range_and_missing_ones_are_the_largest)
{
    for (wg_type type = WG_INT128; type <= WG_UINT128; ++type) {
        const keys normal = sorted(draw(WG_NORMAL, type, (wg_data){0}));
        const double centre = type == WG_UINT128 ? 8 : 0;
        assert_near(ldexp((double)value_at(normal, COUNT / 2), -124), centre, 0.1);
        assert_near(ldexp((double)value_at(normal, COUNT * 84 / 100), -124), centre + 1, 0.1);
        const keys missing = sorted(draw(WG_WITH_NANS, type, (wg_data){0}));
        assert_true(wide_bits_at(missing, COUNT * 9 / 10) == ~(wg_uint128)0 >> (type == WG_INT128));
    }
    free_all();
}

TEST(ranges_are_kept_and_reached_and_counting_carries)
{
    const keys narrow =
        sorted(draw(WG_UNIFORM, WG_INT128, (wg_data){.has_range = true, .min = -3, .max = 9}));
    assert_true(value_at(narrow, 0) == -3 && value_at(narrow, COUNT - 1) == 9);
    const keys wide = sorted(
        draw(WG_UNIFORM, WG_INT128, (wg_data){.has_range = true, .min = -0x1p127, .max = 0x1p100}));
    assert_near(ldexp((double)value_at(wide, 0), -127), -0.995, 0.005);
    assert_near(ldexp((double)value_at(wide, COUNT - 1), -127), -0.005, 0.0051);
    const keys counted =
        draw(WG_UNIFORM, WG_UINT128, (wg_data){.counting = true, .first = UINT64_MAX});
    assert_true(wide_bits_at(counted, 1) == high_unit);
    free_all();
}

TEST(the_halves_take_turns_to_number_segments)
{
    const keys offsets = counting(WG_UINT32, 101);
    void *numbers = device_output(WG_INT128, 100, 1);
    assert_null(
        wg_number_segments(numbers, WG_INT128, 100, upload(offsets, 1), 100, device.stream));
    const steps found = steps_of(download(numbers, WG_INT128, 100));
    assert_true(found.in_low_alone == 50 && found.in_high_alone == 49);
    free_all();
}

TEST(inputs_are_sorted_by_both_halves)
{
    for (key_shape shape = 0; shape < SHAPE_COUNT; ++shape) {
        const wg_type type = shape % 2 ? WG_INT128 : WG_UINT128;
        const keys array = random_keys(type, 1023 + 513 * (uint64_t)shape, shape);
        const bool descending = shape % 3 == 0;
        void *result = device_output(type, array.count, 0);
        assert_null(
            wg_sort_items(result, upload(array, 0), type, array.count, descending, device.stream));
        assert_same_keys(download(result, type, array.count),
                         gather(array, sorted_order(array, descending)));
        free_all();
    }
}

/* Flips one bit of the middle item. */
static void *spoiled(keys array, uint32_t bit)
{
    const keys copy = copy_of(array);
    set_bits(copy, copy.count / 2, wide_bits_at(copy, copy.count / 2) ^ (wg_uint128)1 << bit);
    return upload(copy, 0);
}

TEST(the_checkers_see_a_wrong_bit_in_either_half)
{
    for (wg_type type = WG_INT128; type <= WG_UINT128; ++type) {
        const keys input = random_keys(type, 300, SHAPE_EXTREMES);
        const keys values = counting(WG_UINT128, input.count);
        const keys order = sorted_order(input, false);
        const wg_sort_args sort = {.type = type,
                                   .value_type = values.type,
                                   .keys = upload(input, 0),
                                   .values = upload(values, 0),
                                   .count = input.count,
                                   .result = upload(gather(input, order), 0),
                                   .result_values = upload(gather(values, order), 0)};
        const wg_topk_args topk = {.type = type,
                                   .smallest = true,
                                   .keys = sort.keys,
                                   .count = input.count,
                                   .k = 200,
                                   .result = sort.result};
        assert_string_equal(verdict_of(wg_sort_check, &sort), "");
        assert_string_equal(verdict_of(wg_topk_check, &topk), "");
        for (uint32_t bit = 10; bit < 128; bit += 64) {
            wg_sort_args wrong_key = sort;
            wg_sort_args wrong_value = sort;
            wg_topk_args wrong_best = topk;
            wrong_best.result = wrong_key.result = spoiled(gather(input, order), bit);
            wrong_value.result_values = spoiled(gather(values, order), bit);
            assert_string_not_equal(verdict_of(wg_sort_check, &wrong_key), "");
            assert_string_not_equal(verdict_of(wg_sort_check, &wrong_value), "");
            assert_string_not_equal(verdict_of(wg_topk_check, &wrong_best), "");
        }
        free_all();
    }
}

static uint64_t hash_of(keys array)
{
    uint64_t hash = 0;
    for (uint64_t i = 0; i < array.count; ++i)
        hash = (hash * 31 + bits_at(array, i)) * 31 + (uint64_t)(wide_bits_at(array, i) >> 64);
    return hash;
}

/* Recorded on the emulator. Stored results depend on this. */
TEST(every_back_end_draws_alike)
{
    uint64_t hash = 0;
    for (wg_distribution distribution = WG_UNIFORM; distribution <= WG_WITH_NANS; ++distribution)
        hash = hash * 31 + hash_of(draw(distribution, WG_INT128, (wg_data){0}));
    assert_int_equal(hash, UINT64_C(0x38BBA65A9C01B95C));
    free_all();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_entropy_halves_the_share_of_every_bit),
        cmocka_unit_test(the_distributions_differ_in_either_half_and_in_both),
        cmocka_unit_test(normal_keys_centre_on_their_range_and_missing_ones_are_the_largest),
        cmocka_unit_test(ranges_are_kept_and_reached_and_counting_carries),
        cmocka_unit_test(the_halves_take_turns_to_number_segments),
        cmocka_unit_test(inputs_are_sorted_by_both_halves),
        cmocka_unit_test(the_checkers_see_a_wrong_bit_in_either_half),
        cmocka_unit_test(every_back_end_draws_alike),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
